// A lesson's slide: the player, held at a step until its question is answered. "Forward" steps,
// shows the answer and turns the page in turn, so that one button of a clicker gives the class.
import { Chart } from "../chart.js";
import { clamp, el, icon, phrase } from "../dom.js";
import { Player } from "../player/player.js";
import { typesetLesson } from "../symbols.js";

const ANSWER_PLAYS_MS = 6000;

export class Lesson extends Player {
  constructor(host, send) {
    super(host, send);
    const part = (name, tag = "div") => (this[name] = el(tag, { class: `cm-${name}` }));
    const quiz = ["intro", "question", "choices", "point"].map((name) => part(name));
    this.node.prepend(part("contents", "nav"), el("div", { class: "cm-quiz" }, quiz));
    // On a phone, the answer ends far below the other buttons.
    const onclick = () => this.turnTo(this.lesson.at + 1);
    this.onward = el("button", { class: "cm-button cm-primary cm-onward", onclick });
    this.node.append(part("exhibit"), this.onward);
    this.node.classList.add("cm-lesson");
    this.choices.ariaLive = this.point.ariaLive = "polite";
  }

  get lesson() {
    return this.spec.lesson;
  }

  get usualPosition() {
    return { step: String(this.lesson.opens), view: this.position.view };
  }

  get interval() {
    return clamp(ANSWER_PLAYS_MS / (this.lesson.end - this.lesson.hold), 150, 900) / this.speed;
  }

  async update(spec) {
    while (this.drawing) await this.drawing;
    const turned = spec.lesson.at !== this.spec?.lesson.at;
    if (turned) {
      // Slides may share a run, and each still opens at its own step with its own view.
      this.spec &&= { ...this.spec, id: null };
      const answered = spec.lesson.choices.length === 0 || spec.step > spec.lesson.hold;
      Object.assign(this, { answered, guess: null, asked: null, chosen: null });
      this.node.scrollTop = 0;
    }
    await super.update({ ...spec, autoplay: !turned && spec.movable });
    this.showContents();
    if (turned) this.contents.scrollIntoView({ block: "nearest" });
  }

  arrange() {
    const { opens, hold, end } = this.lesson;
    const { step } = this;
    const last = this.answered ? end : hold;
    this.ticks = Array.from({ length: last - opens + 1 }, (_, index) => opens + index);
    this.tick = this.tickOf(step);
    this.node.toggleAttribute("data-answered", this.answered);
    this.curve.node.dataset.waiting = this.lesson.words.curve_later;
    this.showQuiz();
    this.showExhibit(this.answered ? this.lesson.proof : null);
    super.arrange();
  }

  async draw() {
    await super.draw();
    const { at, lessons, words, choices } = this.lesson;
    const { next, onward, backward } = this.controls;
    const following = lessons[at + 1];
    const turn = following === lessons[at] ? words.next_part : following && words.next_lesson;
    const deed = this.answered ? turn : words.reveal;
    if (this.ended && deed) {
      next.textContent = deed;
      onward[0].ariaDisabled = false;
    }
    this.onward.textContent = turn ?? "";
    if (at > 0 || this.answered) backward[1].ariaDisabled = false;
    this.point.hidden = !(choices.length ? this.answered : this.ended);
    this.node.dataset.slide = at;
  }

  forward() {
    if (this.playing && this.answered) this.last();
    else if (!this.ended) super.forward();
    else if (this.answered) this.turnTo(this.lesson.at + 1);
    else this.answer(null);
  }

  back() {
    const { at, hold, choices } = this.lesson;
    if (this.answered && choices.length && this.step <= hold + 1 && this.step >= hold)
      this.askAgain();
    else if (this.tick > 0) super.back();
    else this.turnTo(at - 1);
  }

  turnTo(slide) {
    if (slide in this.lesson.lessons) this.send({ kind: "turn", slide });
  }

  /** `guess` is the index of the user's choice, or null if the answer was only asked for. */
  async answer(guess) {
    const { hold, plays } = this.lesson;
    await this.rearrange(() => Object.assign(this, { answered: true, guess, asked: guess }));
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    await this.jump(plays && calm ? Infinity : hold + 1);
    if (plays && !this.ended) this.resume();
    if (this.point.parentNode.scrollHeight > this.point.parentNode.clientHeight)
      this.point.scrollIntoView({ block: "nearest", behavior: calm ? "instant" : "smooth" });
  }

  /** Play on from this step, which stays for its full time. */
  resume() {
    this.playing = true;
    this.advance(this.tick);
  }

  askAgain() {
    this.pause();
    this.rearrange(() => Object.assign(this, { answered: false, guess: null, seen: 0 }));
  }

  showQuiz() {
    const { heading, lead, question, point, choices } = this.lesson;
    this.intro.replaceChildren(
      el("h2", {}, typesetLesson(heading)),
      el("p", {}, typesetLesson(lead)),
    );
    this.question.replaceChildren(...typesetLesson(question));
    this.point.replaceChildren(...typesetLesson(point));
    this.point.hidden = true;
    const focused = this.choices.querySelector(":focus")?.dataset.choice;
    this.choices.replaceChildren(...choices.map((choice, index) => this.choice(choice, index)));
    this.choices.querySelector(`[data-choice="${focused}"]`)?.focus({ preventScroll: true });
  }

  /** After the answer, the right choice explains itself, and so does the one last tapped. */
  choice({ text, why, right }, index) {
    const { answered, guess, asked } = this;
    const { words } = this.lesson;
    const state = !answered ? null : right ? "right" : index === guess ? "wrong" : "other";
    const open = answered && (right || index === asked);
    const onclick = () => {
      if (!answered) return this.answer(index);
      this.rearrange(() => (this.asked = open ? null : index));
    };
    const mark = { right: "✓", wrong: "✗" }[state] ?? "ABC"[index];
    return el(
      "button",
      { class: "cm-choice", "data-choice": index, "data-state": state, onclick },
      el("b", words[state] ? { role: "img", "aria-label": words[state] } : {}, mark),
      el("span", {}, typesetLesson(text)),
      open && el("span", { class: "cm-why" }, typesetLesson(why)),
    );
  }

  showContents() {
    const { at, lessons, titles, words } = this.lesson;
    const turner = (name, slide) => {
      const attributes = {
        class: "cm-button",
        "data-action": name,
        "aria-label": words[name],
        "aria-disabled": String(!(slide in lessons)),
        onclick: () => this.turnTo(slide),
      };
      const label = el("span", {}, words[name]);
      const parts = slide < at ? [icon("back"), label] : [label, icon("forward")];
      return el("button", attributes, parts);
    };
    const onchange = (event) => this.turnTo(lessons.indexOf(event.target.selectedIndex));
    const menu = el(
      "select",
      { class: "cm-button", "aria-label": words.lesson, onchange },
      titles.map((title, n) => el("option", { selected: n === lessons[at] }, `${n} · ${title}`)),
    );
    const parts = [...lessons.keys()].filter((slide) => lessons[slide] === lessons[at]);
    const dots = parts.map((slide, index) => {
      const attributes = {
        class: "cm-chip",
        "aria-label": phrase(words.part, { number: index + 1 }),
        "aria-pressed": String(slide === at),
        onclick: () => this.turnTo(slide),
      };
      return el("button", attributes, index + 1);
    });
    const focused = this.contents.querySelector(":focus-visible")?.dataset.action;
    this.contents.replaceChildren(
      turner("previous", at - 1),
      menu,
      el("div", { class: "cm-parts" }, dots),
      el("small", {}, `${parts.indexOf(at) + 1}/${parts.length}`),
      turner("next", at + 1),
    );
    this.contents.querySelector(`[data-action=${focused}]`)?.focus();
  }

  showExhibit(spec) {
    this.node.toggleAttribute("data-exhibit", this.lesson.proof !== null);
    if (spec === this.exhibited) return;
    this.exhibited = spec;
    this.figure?.destroy();
    this.figure = null;
    this.exhibit.replaceChildren();
    if (!spec) return;
    this.exhibit.append(el("div", { class: "cm-chartTitle" }, typesetLesson(spec.label)));
    if (spec.kind === "table") return this.exhibit.append(lessonTable(spec));
    this.figure = new Chart(this.exhibit);
    this.figure.update(spec);
  }

  destroy() {
    this.figure?.destroy();
    super.destroy();
  }
}

function lessonTable({ head, rows }) {
  const cells = (tag, texts, attributes) =>
    texts.map((text) => el(tag, attributes, typesetLesson(text)));
  const row = ([first, ...rest]) =>
    el("tr", {}, cells("th", [first], { scope: "row" }), cells("td", rest, {}));
  const top = el("thead", {}, el("tr", {}, cells("th", head, { scope: "col" })));
  return el("table", {}, top, el("tbody", {}, rows.map(row)));
}
