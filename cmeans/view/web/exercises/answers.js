// The form of an exercise. It keeps what the student enters, and Python marks it.
//
// The browser's tab holds the only lasting copy of the work, and sends all of it whenever the
// server's copy is behind. So it outlasts a change of page or language, a reload and a restart.
import { el, phrase, save } from "../dom.js";
import { typeset } from "../symbols.js";

const NOBODY_MOVES = -1;
const NEW_ATTEMPT = { tries: [], seen: null, position: null };
const unsavedWork = new Map();

const alike = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function storedWork(key) {
  const blank = { serial: 0, ...NEW_ATTEMPT, earlier: [], answer: null, student: "" };
  try {
    return unsavedWork.get(key) ?? JSON.parse(sessionStorage.getItem(key)) ?? blank;
  } catch {
    return blank; // the browser blocks storage
  }
}

function storeWork(key, work) {
  try {
    sessionStorage.setItem(key, JSON.stringify(work));
  } catch {
    unsavedWork.set(key, work);
  }
}

export class Answers {
  constructor(host, send, currentPlayer) {
    Object.assign(this, { send, currentPlayer });
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.spec.question) this.check();
    };
    const oninput = ({ target }) =>
      target.closest("[aria-invalid]")?.removeAttribute("aria-invalid");
    this.node = host.appendChild(el("form", { class: "cmeans-answers", onsubmit, oninput }));
  }

  update(spec) {
    this.work = storedWork(`cmeans-${spec.id}`);
    Object.assign(this, { spec, words: spec.words });
    this.node.inert = spec.serial !== this.work.serial;
    if (this.node.inert) return this.report();
    if (this.work.position !== spec.position)
      this.keep({ position: spec.position, answer: spec.question?.blank });
    // The right clusters under other numbers come back with the problem's numbers.
    else if (this.work.checking && alike(this.work.answer, this.work.tries.at(-1)))
      this.keep({ answer: structuredClone(spec.mark.answer) });
    this.keep({ checking: false });
    this.draw();
    this.node.dataset.exercise = spec.id;
    this.node.dataset.serial = spec.serial;
    this.arrived?.();
    this.arrived = null;
  }

  keep(changes) {
    storeWork(`cmeans-${this.spec.id}`, Object.assign(this.work, changes));
  }

  report() {
    const { serial, tries, seen, earlier } = this.work;
    this.send({ id: this.spec.id, serial, tries, seen, earlier });
  }

  /** Tell Python of a change, and call `arrived` once its answer is drawn. */
  commit(changes, arrived) {
    this.keep({ ...changes, serial: this.work.serial + 1 });
    this.arrived = arrived;
    this.report();
  }

  check() {
    const { answer, tries, serial } = this.work;
    if (serial !== this.spec.serial) return this.report(); // a second tap is no second try
    const last = this.spec.mark?.status;
    const same = last === "wrong" && alike(answer, this.spec.mark.answer);
    const kept = same || last === "unfinished" ? tries.slice(0, -1) : tries;
    this.commit({ tries: [...kept, structuredClone(answer)], checking: true }, () => {
      const mark = this.node.querySelector(".cm-feedback");
      mark.focus({ preventScroll: true });
      mark.scrollIntoView({ block: "nearest" });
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
    while (this.node.isConnected && !this.currentPlayer()?.node.dataset.step)
      await new Promise((resume) => setTimeout(resume, 50));
    const player = this.currentPlayer();
    player?.node.scrollIntoView({ block: "center" });
    player?.jump(this.spec.solutionStep);
    if (player && !player.playing) player.toggle();
  }

  download() {
    const page = new DOMParser().parseFromString(this.spec.handIn, "text/html");
    page.getElementById("student").textContent = this.work.student;
    page.getElementById("date").textContent = new Date().toLocaleString(page.documentElement.lang);
    const html = `<!doctype html>\n${page.documentElement.outerHTML}`;
    const name = [this.spec.fileName, this.work.student.trim()].filter(Boolean).join("-");
    save(new Blob([html], { type: "text/html" }), `${name}.html`);
  }

  draw() {
    const { question, mark, done } = this.spec;
    const lines = (texts) => texts.map((text) => el("p", {}, typeset(text)));
    const past = done.map((step) =>
      el("details", {}, el("summary", {}, `✓ ${step.title}`), lines(step.lines)),
    );
    const parts = [el("div", { class: "cm-done" }, past), ...(question ? this.question() : [])];
    this.node.replaceChildren(...parts, this.buttons(), this.handIn());
    if (!mark) return;
    const attributes = { class: "cm-feedback", "data-status": mark.status, role: "status" };
    const note = el("div", { ...attributes, tabindex: -1 }, lines(mark.lines));
    const place = this.node.querySelector(`[data-place="${mark.place}"]`);
    place?.setAttribute("aria-invalid", "true");
    (place?.closest(".cm-entry") ?? parts[0]).after(note);
  }

  dot(cluster) {
    return el("span", { style: `color:${this.spec.colors[cluster]}` }, "● ");
  }

  question() {
    const { question, method } = this.spec;
    const given = question.given.map((text, j) => el("li", {}, this.dot(j), text));
    return [
      el("h4", {}, question.title),
      el("ul", { class: "cm-given", "data-method": method }, given),
      el("p", {}, typeset(question.ask)),
      ...(method === "batch" ? this.round() : this.move()),
    ];
  }

  round() {
    const { samples, features, colors } = this.spec;
    const { labels } = this.work.answer;
    const rows = samples.map(([name, point], i) =>
      el(
        "div",
        { class: "cm-entry" },
        el("span", {}, el("b", {}, name), " ", point),
        this.clusters(`sample-${i}`, name, labels[i], (j) => (labels[i] = j)),
      ),
    );
    const centers = colors.map((_, j) =>
      this.numbers(
        j,
        phrase(this.words.center, { cluster: j + 1 }),
        features.map((feature, axis) => [j * features.length + axis, feature]),
      ),
    );
    const list = el("div", { class: "cm-entries", "data-k": colors.length }, rows);
    const ask = this.spec.position ? this.words.centers_or_stop : this.words.centers;
    return [list, el("p", {}, ask), ...centers, this.signs()];
  }

  move() {
    const { samples, colors } = this.spec;
    const { answer } = this.work;
    const costs = colors.map((_, j) =>
      this.numbers(j, phrase(this.words.cluster, { cluster: j + 1 }), [[j, "ρ"]]),
    );
    if (this.spec.question.stays) return [...costs, this.signs()];
    const target = this.clusters("target", this.words.target, answer.target, (j) => {
      answer.target = j;
    });
    const rest = el(
      "div",
      { class: "cm-rest", hidden: answer.sample === NOBODY_MOVES },
      el("p", {}, typeset(this.words.costs)),
      costs,
      this.signs(),
      el("div", { class: "cm-entry" }, el("span", {}, this.words.target), target),
    );
    const options = samples.map(([name, point], i) => {
      const title = el("span", {}, this.dot(this.spec.question.labels[i]), name);
      return [i, [title, el("small", {}, point)]];
    });
    options.push([NOBODY_MOVES, [this.words.nobody]]);
    const mover = this.choice("sample", this.words.mover, options, answer.sample, (sample) => {
      answer.sample = sample;
      rest.hidden = sample === NOBODY_MOVES;
    });
    return [el("div", { class: "cm-entry cm-movers" }, mover), rest];
  }

  /** Radio buttons that look like keys. Each option is [value, content, color]. */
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

  /** A choice of cluster. Typing its number picks it, and goes on to the next entry. */
  clusters(place, label, chosen, choose) {
    const options = this.spec.colors.map((color, j) => [j, [`${j + 1}`], color]);
    const group = this.choice(place, label, options, chosen, choose);
    group.addEventListener("keydown", (event) => {
      const radio = group.querySelectorAll("input")[event.key - 1];
      if (!radio || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      radio.click();
      const entries = [...this.node.querySelectorAll(".cm-entry")];
      entries[entries.indexOf(group.parentElement) + 1]?.querySelector("input").focus();
    });
    return group;
  }

  /** A row of fields for one cluster. Each field is [its index in the answer, its name]. */
  numbers(cluster, label, fields) {
    const { values } = this.work.answer;
    const inputs = fields.map(([index, name]) =>
      el("input", {
        value: values[index],
        placeholder: name,
        inputmode: "decimal",
        autocomplete: "off",
        maxlength: 30,
        "aria-label": `${label}, ${name}`,
        "data-place": `value-${index}`,
        onfocus: ({ target }) => (this.field = target),
        oninput: ({ target }) => {
          values[index] = target.value;
          this.keep({});
        },
      }),
    );
    return el(
      "div",
      { class: "cm-entry cm-numbers" },
      el("span", {}, this.dot(cluster), label),
      inputs,
    );
  }

  /** A phone's number pad lacks these two keys. */
  signs() {
    const key = (sign, label) => {
      const button = this.button(label, () => {
        if (!this.field?.isConnected) return;
        this.field.setRangeText(sign, this.field.selectionStart, this.field.selectionEnd, "end");
        this.field.dispatchEvent(new Event("input", { bubbles: true }));
        this.field.focus();
      });
      button.onmousedown = (event) => event.preventDefault(); // the pad stays open
      return Object.assign(button, { textContent: sign, ariaLabel: this.words[label] });
    };
    const hint = el("small", {}, this.words.numbers);
    return el("div", { class: "cm-signs" }, hint, key("/", "slash"), key("−", "minus"));
  }

  button(name, onclick, primary = false) {
    const attributes = { class: `cm-button${primary ? " cm-primary" : ""}`, "data-action": name };
    const type = onclick ? "button" : "submit";
    return el("button", { ...attributes, type, onclick }, this.words[name]);
  }

  buttons() {
    const open = Boolean(this.spec.question);
    return el(
      "div",
      { class: "cm-buttons" },
      open && this.button("check", null, true),
      this.button(open ? "reveal" : "play", () => this.showSolution(), !open),
      (this.work.tries.length > 0 || this.spec.shown) &&
        this.button("restart", () => this.restart()),
    );
  }

  handIn() {
    const student = el("input", {
      value: this.work.student,
      placeholder: this.words.student,
      "aria-label": this.words.student,
      maxlength: 80,
      oninput: () => this.keep({ student: student.value }),
      onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
    });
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
