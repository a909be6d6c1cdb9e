// The form of an exercise. It keeps what the student enters, and Python marks it.
//
// The browser's tab holds the only lasting copy of the work, and sends all of it whenever the
// server's copy is behind. So it outlasts a change of page or language, a reload and a restart.
import { closest, el, phrase } from "../dom.js";
import { save, savingHint } from "../export/saving.js";
import { typeset } from "../symbols.js";

/** @import { Child } from "../dom.js" */
/** @import { Players } from "../main.js" */

/**
 * @typedef {object} Draft what Python is not told
 * @property {number | null} position the question that `answer` is for
 * @property {AnswerSpec} answer
 * @property {string} student
 * @property {boolean} [checking] whether the last try still waits for its mark
 */
/** @typedef {Omit<WorkReported, "id"> & Draft} Work */
/** @typedef {[value: number, content: Child[], color?: string]} RadioOption */

const NOBODY_MOVES = -1;
const NEW_ATTEMPT = { tries: [], seen: null, position: null };
/** @type {Map<string, Work>} */
const unsavedWork = new Map();

/** @param {unknown} one @param {unknown} other */
const alike = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {string} key @returns {Work} */
function storedWork(key) {
  const answer = { labels: [], values: [], sample: null, target: null };
  const blank = { serial: 0, ...NEW_ATTEMPT, earlier: [], answer, student: "" };
  try {
    return unsavedWork.get(key) ?? JSON.parse(sessionStorage.getItem(key) ?? "null") ?? blank;
  } catch {
    return blank; // the browser blocks storage
  }
}

/** @param {string} key @param {Work} work */
function storeWork(key, work) {
  try {
    sessionStorage.setItem(key, JSON.stringify(work));
  } catch {
    unsavedWork.set(key, work);
  }
}

export class Answers {
  /** @type {AnswersSpec} */ spec;
  /** @type {Record<string, string>} */ words;
  /** @type {Work} */ work;
  /** @type {HTMLInputElement | undefined} */ field; // the number field that last had the focus

  /** @param {HTMLElement} host @param {Send<WorkReported>} send @param {Players} players */
  constructor(host, send, players) {
    this.send = send;
    this.players = players;
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.spec.question) this.check();
    };
    /** @param {Event} event */
    const oninput = (event) => closest(event, "[aria-invalid]")?.removeAttribute("aria-invalid");
    this.node = host.appendChild(el("form", { class: "cmeans-answers", onsubmit, oninput }));
  }

  /** @param {AnswersSpec} spec */
  update(spec) {
    this.work = storedWork(`cmeans-${spec.id}`);
    this.spec = spec;
    this.words = spec.words;
    // While Python has not seen the latest work, the form waits and sends it again.
    this.node.inert = spec.serial !== this.work.serial;
    if (this.node.inert) return this.report();
    if (this.work.position !== spec.position)
      this.keep({ position: spec.position, answer: spec.question?.blank ?? this.work.answer });
    // If the student found the right clusters but numbered them otherwise, Python renumbers them.
    else if (spec.mark && this.work.checking && alike(this.work.answer, this.work.tries.at(-1)))
      this.keep({ answer: structuredClone(spec.mark.answer) });
    this.keep({ checking: false });
    this.draw();
    this.node.dataset.exercise = spec.id;
    this.node.dataset.serial = String(spec.serial);
    this.arrived?.();
    this.arrived = undefined;
  }

  /**
   * Store the work, with these changes.
   * @param {Partial<Work>} changes
   */
  keep(changes) {
    storeWork(`cmeans-${this.spec.id}`, Object.assign(this.work, changes));
  }

  report() {
    const { serial, tries, seen, earlier } = this.work;
    this.send?.({ id: this.spec.id, serial, tries, seen, earlier });
  }

  /**
   * Tell Python of a change, and call `arrived` once its answer is drawn.
   * @param {Partial<Work>} changes @param {() => void} [arrived]
   */
  commit(changes, arrived) {
    this.keep({ ...changes, serial: this.work.serial + 1 });
    this.arrived = arrived;
    this.report();
  }

  check() {
    const { answer, tries, serial } = this.work;
    if (serial !== this.spec.serial) return this.report(); // a second tap is no second try
    const last = this.spec.mark?.status;
    const same = last === "wrong" && alike(answer, this.spec.mark?.answer);
    // A repeated mistake, or a try with blanks, is replaced and so is not counted.
    const kept = same || last === "unfinished" ? tries.slice(0, -1) : tries;
    this.commit({ tries: [...kept, structuredClone(answer)], checking: true }, () => {
      this.feedback?.focus({ preventScroll: true });
      this.feedback?.scrollIntoView({ block: "nearest" });
    });
  }

  /** Empty the form. What was tried, and a look at the solution, stay on the record. */
  restart() {
    if (!confirm(this.words.sure)) return;
    const { tries, seen, earlier } = this.work;
    this.commit({ ...NEW_ATTEMPT, earlier: [...earlier, { tries, seen }] });
  }

  async showSolution() {
    if (!this.spec.shown) this.commit({ seen: this.spec.position });
    while (this.node.isConnected && !this.players.current()?.node.dataset.step)
      await new Promise((resume) => setTimeout(resume, 50));
    const player = this.players.current();
    player?.node.scrollIntoView({ block: "center" });
    player?.jump(this.spec.solutionStep);
    if (player && !player.playing) player.toggle();
  }

  download() {
    if (!this.spec.handIn) return;
    const page = new DOMParser().parseFromString(this.spec.handIn, "text/html");
    const date = new Date().toLocaleString(page.documentElement.lang);
    page.getElementById("student")?.replaceChildren(this.work.student);
    page.getElementById("date")?.replaceChildren(date);
    const html = `<!doctype html>\n${page.documentElement.outerHTML}`;
    const name = [this.spec.fileName, this.work.student.trim()].filter(Boolean).join("-");
    save(new Blob([html], { type: "text/html" }), `${name}.html`);
  }

  draw() {
    const { question, mark, done } = this.spec;
    /** @param {string[]} texts */
    const lines = (texts) => texts.map((text) => el("p", {}, typeset(text)));
    const past = done.map((step) =>
      el("details", {}, el("summary", {}, `✓ ${step.title}`), lines(step.lines)),
    );
    const parts = [
      el("div", { class: "cm-done" }, past),
      ...(question ? this.question(question) : []),
    ];
    // The hint comes before any work is done, because answers do not move to another browser.
    this.node.replaceChildren(...savingHint(this.words), ...parts, this.buttons(), this.handIn());
    if (!mark) return;
    const attributes = { class: "cm-feedback", "data-status": mark.status, role: "status" };
    this.feedback = el("div", { ...attributes, tabindex: -1 }, lines(mark.lines));
    const place = this.node.querySelector(`[data-place="${mark.place}"]`);
    place?.setAttribute("aria-invalid", "true");
    (place?.closest(".cm-entry") ?? parts[0]).after(this.feedback);
  }

  /** @param {number | null} cluster */
  dot(cluster) {
    return el("span", { style: `color:${this.spec.colors[cluster ?? -1]}` }, "● ");
  }

  /** @param {QuestionSpec} question */
  question(question) {
    const { method } = this.spec;
    const given = question.given.map((text, j) => el("li", {}, this.dot(j), text));
    return [
      el("h4", {}, question.title),
      el("ul", { class: "cm-given", "data-method": method }, given),
      el("p", {}, typeset(question.ask)),
      ...(method === "batch" ? this.batchFields() : this.transferFields(question)),
    ];
  }

  batchFields() {
    const { samples, features, colors } = this.spec;
    const { labels } = this.work.answer;
    const rows = samples.map(([name, point], i) =>
      el(
        "div",
        { class: "cm-entry" },
        el("span", {}, el("b", {}, name), " ", point),
        this.clusterChoice(`sample-${i}`, name, labels[i], (j) => (labels[i] = j)),
      ),
    );
    const centers = colors.map((_, j) =>
      this.numberFields(
        j,
        phrase(this.words.center, { cluster: j + 1 }),
        features.map((feature, axis) => [j * features.length + axis, feature]),
      ),
    );
    const list = el("div", { class: "cm-entries", "data-k": colors.length }, rows);
    const ask = this.spec.position ? this.words.centers_or_stop : this.words.centers;
    return [list, el("p", {}, ask), ...centers, this.signKeys()];
  }

  /** @param {QuestionSpec} question */
  transferFields(question) {
    const { samples, colors } = this.spec;
    const { answer } = this.work;
    const costs = colors.map((_, j) =>
      this.numberFields(j, phrase(this.words.cluster, { cluster: j + 1 }), [[j, "ρ"]]),
    );
    if (question.stays) return [...costs, this.signKeys()];
    const target = this.clusterChoice("target", this.words.target, answer.target, (j) => {
      answer.target = j;
    });
    const rest = el(
      "div",
      { class: "cm-rest", hidden: answer.sample === NOBODY_MOVES },
      el("p", {}, typeset(this.words.costs)),
      costs,
      this.signKeys(),
      el("div", { class: "cm-entry" }, el("span", {}, this.words.target), target),
    );
    /** @type {RadioOption[]} */
    const options = samples.map(([name, point], i) => {
      const title = el("span", {}, this.dot(question.labels[i]), name);
      return [i, [title, el("small", {}, point)]];
    });
    options.push([NOBODY_MOVES, [this.words.nobody]]);
    const mover = this.choice("sample", this.words.mover, options, answer.sample, (sample) => {
      answer.sample = sample;
      rest.hidden = sample === NOBODY_MOVES;
    });
    return [el("div", { class: "cm-entry cm-movers" }, mover), rest];
  }

  /**
   * Radio buttons that look like keys.
   * @param {string} place @param {string} label @param {RadioOption[]} options
   * @param {number | null} chosen @param {(value: number) => unknown} choose
   */
  choice(place, label, options, chosen, choose) {
    const buttons = options.map(([value, content, color]) => {
      const onchange = () => {
        choose(value);
        this.keep({});
      };
      const radio = { type: "radio", name: place, value, checked: value === chosen, onchange };
      return el("label", { style: color && `--accent:${color}` }, el("input", radio), content);
    });
    return el("div", { role: "radiogroup", "aria-label": label, "data-place": place }, buttons);
  }

  /**
   * A choice of cluster. Typing its number picks it, and goes on to the next entry.
   * @param {string} place @param {string} label @param {number | null} chosen
   * @param {(cluster: number) => unknown} choose
   */
  clusterChoice(place, label, chosen, choose) {
    /** @type {RadioOption[]} */
    const options = this.spec.colors.map((color, j) => [j, [`${j + 1}`], color]);
    const group = this.choice(place, label, options, chosen, choose);
    group.addEventListener("keydown", (event) => {
      const radio = group.querySelectorAll("input")[Number(event.key) - 1];
      if (!radio || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      radio.click();
      const entries = [...this.node.querySelectorAll(".cm-entry")];
      const next = entries[entries.findIndex((entry) => entry.contains(group)) + 1];
      next?.querySelector("input")?.focus();
    });
    return group;
  }

  /**
   * A row of fields for one cluster.
   * @param {number} cluster @param {string} label
   * @param {[indexInAnswer: number, name: string][]} fields
   */
  numberFields(cluster, label, fields) {
    const { values } = this.work.answer;
    const inputs = fields.map(([index, name]) => {
      const input = el("input", {
        value: values[index],
        placeholder: name,
        inputmode: "decimal",
        autocomplete: "off",
        maxlength: 30,
        "aria-label": `${label}, ${name}`,
        "data-place": `value-${index}`,
        onfocus: () => {
          this.field = input;
        },
        oninput: () => {
          values[index] = input.value;
          this.keep({});
        },
      });
      return input;
    });
    return el(
      "div",
      { class: "cm-entry cm-numbers" },
      el("span", {}, this.dot(cluster), label),
      inputs,
    );
  }

  /** A phone's number pad lacks these two keys. */
  signKeys() {
    /** @param {string} sign @param {string} label */
    const key = (sign, label) => {
      const button = this.button(label, () => {
        if (!this.field?.isConnected) return;
        const { selectionStart: start, selectionEnd: end } = this.field;
        this.field.setRangeText(sign, start ?? 0, end ?? 0, "end");
        this.field.dispatchEvent(new Event("input", { bubbles: true }));
        this.field.focus();
      });
      button.onmousedown = (event) => event.preventDefault(); // the pad stays open
      return Object.assign(button, { textContent: sign, ariaLabel: this.words[label] });
    };
    const hint = el("small", {}, this.words.numbers);
    return el("div", { class: "cm-signs" }, hint, key("/", "slash"), key("−", "minus"));
  }

  /** @param {string} name @param {(() => unknown) | null} onclick */
  button(name, onclick, primary = false) {
    const attributes = { class: `cm-button${primary ? " cm-primary" : ""}`, "data-action": name };
    const type = onclick ? "button" : "submit";
    return el("button", { ...attributes, type, onclick }, this.words[name]);
  }

  buttons() {
    const open = Boolean(this.spec.question);
    const isWithheld = open && this.spec.withheld;
    return el(
      "div",
      { class: "cm-buttons" },
      open && this.button("check", null, true),
      !isWithheld && this.button(open ? "reveal" : "play", () => this.showSolution(), !open),
      (this.work.tries.length > 0 || this.spec.shown) &&
        this.button("restart", () => this.restart()),
      isWithheld && el("small", {}, this.words.withheld),
    );
  }

  handIn() {
    const student = el("input", {
      value: this.work.student,
      placeholder: this.words.student,
      "aria-label": this.words.student,
      maxlength: 80,
      oninput: () => {
        this.keep({ student: student.value });
      },
    });
    student.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    const attributes = { class: "cm-buttons cm-hand-in", hidden: !this.spec.handIn };
    return el(
      "div",
      attributes,
      student,
      this.button("download", () => this.download()),
    );
  }

  destroy() {
    this.node.remove();
  }
}
