// A lesson's slide: the player, held at a step until its question is answered. "Forward" steps,
// then shows the answer, then turns the page. So one button of a clicker gives the whole class.
import { Chart } from "../chart.js";
import { clamp, el, icon, keepingFocus, phrase } from "../dom.js";
import { mention } from "../player/lettering.js";
import { Player } from "../player/player.js";
import { typesetLesson } from "../symbols.js";
import { prefersReducedMotion } from "../theme.js";
import { TextPages } from "./pages.js";

/** @import { Attributes } from "../dom.js" */

const ANSWER_PLAYS_MS = 6000;
const NO_ROOM_FOR_PROOF = matchMedia("(width < 900px)"); // as in fitted.css

/** @extends {Player<LessonSpec>} */
export class Lesson extends Player {
  answered = false;
  /** @type {number | null} */ guess = null; // the index of the user's choice
  /** @type {number | null} */ explained = null; // the choice that was tapped for its explanation
  /** @type {SlideSpec["proof"]} */ exhibited = null;
  /** @type {Chart | null} */ figure = null;

  contents = el("nav", { class: "cm-contents" });
  intro = el("div", { class: "cm-intro" });
  question = el("div", { class: "cm-question" });
  choices = el("div", { class: "cm-choices" });
  point = el("div", { class: "cm-point" });
  exhibit = el("div", { class: "cm-exhibit" });

  /** @param {HTMLElement} host @param {Send<PlayerEvent>} send */
  constructor(host, send) {
    super(host, send);
    const quiz = [this.intro, this.question, this.choices, this.point];
    this.quiz = el("div", { class: "cm-quiz" }, quiz);
    this.pages = new TextPages(this.quiz);
    // Tab may bring a choice on another page into view, or only half of it.
    this.quiz.addEventListener("focusin", ({ target }) => {
      if (!this.pages.areOn || !(target instanceof Element)) return;
      this.pages.reveal(target);
      this.refresh();
    });
    this.node.prepend(this.contents, this.quiz);
    // A second way to the next slide, since on a phone the answer ends far below the step buttons.
    const onclick = () => this.turnTo(this.lesson.at + 1);
    this.onward = el("button", { class: "cm-button cm-primary cm-onward", onclick });
    this.node.append(this.exhibit, this.onward);
    this.node.classList.add("cm-lesson");
    this.choices.ariaLive = this.point.ariaLive = "polite";
  }

  get lesson() {
    return this.spec.lesson;
  }

  get usualPosition() {
    // Where picks come first, a link with no step opens at them.
    const step = this.longestRun.picks.length ? "" : String(this.lesson.opens);
    return { step, view: this.position.view };
  }

  get interval() {
    const count = this.ticks.length - 1 - this.tickOf(this.lesson.hold);
    return clamp(ANSWER_PLAYS_MS / count, 150, 900) / this.speed;
  }

  /** @param {LessonSpec} spec */
  async update(spec) {
    while (this.drawing) await this.drawing;
    const turned = spec.lesson.at !== this.spec?.lesson.at;
    // Scrolling would move the page around a frame. The first slide may come before tab.js has
    // said whether the player has the frame to itself.
    const mayScroll = this.spec ? !this.pages.areOn : window.parent === window;
    if (turned) {
      // Slides may share a run, and each still opens at its own step with its own view.
      this.spec &&= { ...this.spec, id: "" };
      this.chosenView = new Set(spec.view ?? spec.usualView);
      this.answered = spec.lesson.choices.length === 0 || (spec.step ?? 0) > spec.lesson.hold;
      this.guess = this.explained = null;
      this.node.scrollTop = 0;
      this.pages.show(0);
    }
    await super.update({ ...spec, autoplay: !turned && spec.movable });
    this.showContents();
    if (turned && mayScroll) this.contents.scrollIntoView({ block: "nearest" });
  }

  arrange() {
    const { opens, hold, end } = this.lesson;
    const { step } = this;
    const last = this.answered ? end : hold;
    const first = opens || -Infinity; // picks come before step 0
    this.ticks = this.framedSteps.filter((step) => step >= first && step <= last);
    this.tick = this.tickOf(step);
    this.node.toggleAttribute("data-answered", this.answered);
    this.curve.node.dataset.waiting = this.lesson.words.curve_later;
    this.showQuiz();
    this.showExhibit(this.answered ? this.lesson.proof : null);
    super.arrange();
    const [width, height = 0] = this.spec.plot.bounds.map(([low, high]) => high - low);
    this.node.toggleAttribute("data-flat", width > 2 * height);
    const words = [...this.quiz.querySelectorAll("p, span, .cm-question")];
    const text = words.map((node) => node.textContent).join(" ");
    for (const { scene } of this.panels) mention(scene, text);
  }

  async draw() {
    const home = this.pages.areOn && NO_ROOM_FOR_PROOF.matches ? this.quiz : this.node;
    if (this.exhibit.parentElement !== home) home.append(this.exhibit);
    await super.draw();
    const { at, lessons, words, choices } = this.lesson;
    const { next, forward, back } = this.controls;
    const following = lessons[at + 1];
    const turn = following === lessons[at] ? words.next_part : following ? words.next_lesson : "";
    this.point.hidden = !(choices.length ? this.answered : this.ended);
    const atEnd = this.pages.hasMore ? words.read_on : this.answered ? turn : words.reveal;
    if (this.ended && atEnd) {
      next.textContent = atEnd;
      forward.ariaDisabled = "false";
    }
    this.onward.textContent = turn;
    if (at > 0 || this.answered || this.pages.at) back.ariaDisabled = "false";
    this.node.dataset.slide = String(at);
  }

  forward() {
    if (this.playing && this.answered) this.last();
    else if (!this.ended) super.forward();
    else if (this.pages.hasMore) this.readOn(1);
    else if (this.answered) this.turnTo(this.lesson.at + 1);
    else this.answer(null);
  }

  back() {
    const { at, hold, choices } = this.lesson;
    if (this.pages.at > 0) this.readOn(-1);
    else if (this.answered && choices.length && this.step <= hold + 1 && this.step >= hold)
      this.askAgain();
    else if (this.tick > 0) super.back();
    else this.turnTo(at - 1);
  }

  /** @param {number} pages */
  readOn(pages) {
    this.pages.show(this.pages.at + pages);
    this.refresh();
  }

  /** @param {number} slide */
  turnTo(slide) {
    if (slide in this.lesson.lessons) this.send?.({ kind: "turn", slide });
  }

  /**
   * `guess` is the index of the user's choice, or null if the answer was only asked for.
   * @param {number | null} guess
   */
  async answer(guess) {
    const { hold, plays } = this.lesson;
    await this.rearrange(() => {
      this.answered = true;
      this.guess = this.explained = guess;
    });
    const explanation = this.choices.querySelector(".cm-why");
    if (explanation && this.pages.areOn) this.pages.reveal(explanation);
    const still = prefersReducedMotion();
    await this.jump(plays && still ? Infinity : hold + 1);
    if (plays && !this.ended) this.resume();
    if (!this.pages.areOn && this.quiz.scrollHeight > this.quiz.clientHeight)
      this.point.scrollIntoView({ block: "nearest", behavior: still ? "instant" : "smooth" });
  }

  /** Play on from this step, which stays for its full time. */
  resume() {
    this.playing = true;
    this.advance(this.tick);
  }

  askAgain() {
    this.pause();
    this.rearrange(() => {
      this.answered = false;
      this.guess = null;
      this.seen = 0;
    });
  }

  showQuiz() {
    const { heading, lead, question, point, choices, cure } = this.lesson;
    this.intro.replaceChildren(
      el("h2", {}, typesetLesson(heading)),
      el("p", {}, typesetLesson(lead)),
    );
    this.question.replaceChildren(...typesetLesson(question));
    this.point.replaceChildren(...typesetLesson(point));
    if (cure) {
      const onclick = () => this.turnTo(cure.slide);
      const attributes = { class: "cm-button", "data-action": "remedy", onclick };
      this.point.append(el("button", attributes, cure.text));
    }
    this.point.hidden = true;
    const buttons = choices.map((choice, index) => this.choice(choice, index));
    keepingFocus(this.choices, "data-choice", () => this.choices.replaceChildren(...buttons), {
      preventScroll: true,
    });
  }

  /**
   * After the answer, the right choice explains itself, and so does the one last tapped.
   * @param {ChoiceSpec} choice @param {number} index
   */
  choice({ text, why, right }, index) {
    const { answered, guess, explained } = this;
    const { words } = this.lesson;
    const state = !answered ? null : right ? "right" : index === guess ? "wrong" : "other";
    const open = answered && (right || index === explained);
    const onclick = () => {
      if (!answered) return this.answer(index);
      this.rearrange(() => (this.explained = open ? null : index));
    };
    const mark = state === "right" ? "✓" : state === "wrong" ? "✗" : "ABC"[index];
    return el(
      "button",
      { class: "cm-choice", "data-choice": index, "data-state": state, onclick },
      el("b", state && words[state] ? { role: "img", "aria-label": words[state] } : {}, mark),
      el("span", {}, typesetLesson(text)),
      open && el("span", { class: "cm-why" }, typesetLesson(why)),
    );
  }

  showContents() {
    const { at, lessons, titles, words } = this.lesson;
    /** @param {string} name @param {number} slide */
    const turnButton = (name, slide) => {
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
    const onchange = () => {
      this.turnTo(lessons.indexOf(menu.selectedIndex));
    };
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
    const contents = [
      turnButton("previous", at - 1),
      menu,
      el("div", { class: "cm-parts" }, dots),
      el("small", {}, `${parts.indexOf(at) + 1}/${parts.length}`),
      turnButton("next", at + 1),
    ];
    keepingFocus(this.contents, "data-action", () => this.contents.replaceChildren(...contents), {
      state: ":focus-visible",
    });
  }

  /** @param {SlideSpec["proof"]} spec */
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
    return super.destroy();
  }
}

/** @param {TableSpec} table */
function lessonTable({ head, rows }) {
  /** @param {"th" | "td"} tag @param {string[]} texts @param {Attributes} attributes */
  const cells = (tag, texts, attributes) =>
    texts.map((text) => el(tag, attributes, typesetLesson(text)));
  /** @param {string[]} texts */
  const row = ([first, ...rest]) =>
    el("tr", {}, cells("th", [first], { scope: "row" }), cells("td", rest, {}));
  const top = el("thead", {}, el("tr", {}, cells("th", head, { scope: "col" })));
  return el("table", {}, top, el("tbody", {}, rows.map(row)));
}
