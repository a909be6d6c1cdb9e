// The Export menu. Pictures are saved at once; any other file is ordered from Python.
import { clamp, el, phrase } from "../dom.js";
import { typeset } from "../symbols.js";
import { labelOf } from "./figures.js";
import { savePicture, subjectOf } from "./picture.js";
import { savingHint } from "./saving.js";

/** @import { Players } from "../main.js" */
/** @import { Subject } from "./picture.js" */

/**
 * @typedef {OfferSpec & { subject?: () => Subject, file?: () => string }} Entry
 * A picture has its subject, and the name of its file.
 */

const FIGURE_WIDTH = { chart: 680, map: 760, gallery: 1000 };

export class ExportMenu {
  /** @type {Set<ExportMenu>} */
  static all = new Set();
  /** @type {ExportSpec} */ spec;
  /** @type {Entry[]} */ entries = [];
  chosen = "";
  fitted = ""; // the stride, if the limit chose it
  drawn = ""; // all that the menu's look depends on

  choices = el("div", { class: "cm-offers" });
  hint = el("p", { "aria-live": "polite" });
  actions = el("div", { class: "cm-actions" });
  inPrint = el("input", { type: "checkbox" });
  first = this.numberField();
  last = this.numberField();
  stride = this.numberField();

  /** @param {HTMLElement} host @param {Send<FileOrdered>} send @param {Players} players */
  constructor(host, send, players) {
    this.send = send;
    this.players = players;
    const parts = [this.choices, this.hint, this.actions];
    // A lesson shows its chart with the answer, and mounts nothing then.
    const onpointerenter = () => this.spec && this.refresh();
    const attributes = { class: "cmeans-export cm-widget", role: "group", onpointerenter };
    this.node = host.appendChild(el("div", attributes, parts));
  }

  /** @param {ExportSpec} spec */
  update(spec) {
    const isOtherRun = spec.steps !== this.spec?.steps;
    this.spec = spec;
    this.node.ariaLabel = spec.words.title;
    if (isOtherRun) {
      [this.first.value, this.last.value] = ["0", String(spec.steps - 1)];
      this.stride.value = "1";
      this.tidyRange();
    }
    ExportMenu.all.add(this);
    this.refresh();
  }

  /** Called too whenever a figure comes or goes. */
  refresh() {
    this.entries = [...this.pictures(), ...this.spec.offers];
    if (!this.entry) this.chosen = this.entries[0]?.name ?? "";
    const look = JSON.stringify([this.entries, this.spec.steps]);
    if (look === this.drawn) return;
    this.drawn = look;
    const groups = new Set(this.entries.map(({ group }) => group));
    this.choices.replaceChildren(...[...groups].flatMap((group) => this.row(group)));
    this.showActions();
  }

  get entry() {
    return this.entries.find(({ name }) => name === this.chosen);
  }

  /** The player's pictures, and every figure on the page. @returns {Entry[]} */
  pictures() {
    const { words } = this.spec;
    const player = this.players.all().find(({ longestRun }) => longestRun.steps > 0);
    const usual = { group: "picture", hint: words.picture_hint, hasSteps: false };
    /** @type {Entry[]} */
    const entries = [];
    if (player) {
      /** @param {string} name @param {() => Subject} subject */
      const add = (name, subject, file = () => name) =>
        entries.push({ ...usual, name, label: words[name], subject, file });
      const toEnd = { steps: [Infinity] };
      add("end", () => ({ ...subjectOf(player), ...toEnd }));
      add(
        "step",
        () => subjectOf(player),
        () => `step-${Math.max(player.step, 0)}`,
      );
      if (player.spec.runs.length === 1)
        add("before-after", () => ({ ...subjectOf(player, "both"), ...toEnd }));
      add("curve", () => ({ spec: player.spec, part: "curve", width: 680, height: 400 }));
    }
    for (const spec of this.players.figures()) {
      const label = labelOf(spec);
      const file = () =>
        label
          .replace(/[^\p{L}\p{N}]+/gu, "-")
          .replace(/^-|-$/g, "")
          .toLowerCase()
          .slice(0, 50);
      const subject = () => ({ spec, width: FIGURE_WIDTH[spec.kind] });
      entries.push({ ...usual, name: `figure ${label}`, label, subject, file });
    }
    return entries;
  }

  /** @param {string} group */
  row(group) {
    const title = this.spec.words[group];
    const choices = this.entries
      .filter((entry) => entry.group === group)
      .map(({ name, label }) => {
        const onchange = () => {
          this.chosen = name;
          this.showActions();
        };
        const radio = { type: "radio", name: "cm-export", value: name, onchange };
        const input = el("input", { ...radio, checked: name === this.chosen });
        return el("label", { class: "cm-chip" }, input, el("span", {}, typeset(label)));
      });
    return [el("b", {}, title), el("div", { role: "group", "aria-label": title }, choices)];
  }

  showActions() {
    const { entry } = this;
    const { words } = this.spec;
    this.actions.replaceChildren();
    if (!entry) return;
    /** @param {string} name @param {() => unknown} onclick */
    const button = (name, onclick) =>
      el("button", { class: "cm-button", "data-action": name, onclick }, words[name]);
    /** @param {HTMLInputElement} input @param {string} name */
    const field = (input, name) => el("label", {}, words[name], input);
    if (entry.subject) {
      const saves = ["png", "svg"].map((format) => button(format, () => this.save(format)));
      const style = el("label", {}, this.inPrint, words.print);
      this.actions.append(...saves, style, ...savingHint(words));
    } else {
      this.actions.append(button("download", () => this.order()));
      const range = [
        field(this.first, "first"),
        field(this.last, "last"),
        field(this.stride, "stride"),
      ];
      if (entry.hasSteps) this.actions.append(...range);
    }
    this.showHint();
  }

  showHint() {
    const { entry } = this;
    const { words, mostPictures: most, more } = this.spec;
    const { first, last, stride } = this.range;
    const count = Math.ceil((last - first) / stride) + 1;
    const counted = phrase(count < last - first + 1 ? words.some : words.every, { count, most });
    const after = this.isBackward
      ? words.backward
      : entry?.hasSteps
        ? counted
        : entry?.subject
          ? more
          : "";
    this.hint.replaceChildren(...typeset(`${entry?.hint ?? ""} ${after}`));
  }

  numberField() {
    const attributes = { type: "number", min: 0, inputmode: "numeric" };
    const onchange = () => this.tidyRange();
    return el("input", { ...attributes, oninput: () => this.showHint(), onchange });
  }

  /** The typed steps, within the run. They stay as typed, since the other may be about to change. */
  get ends() {
    const end = this.spec.steps - 1;
    const typed = [this.first.valueAsNumber || 0, this.last.value ? this.last.valueAsNumber : end];
    return typed.map((step) => clamp(Math.round(step), 0, end));
  }

  get isBackward() {
    const [first, last] = this.ends;
    return Boolean(this.entry?.hasSteps) && first > last;
  }

  get leastStride() {
    const [first, last] = this.ends;
    return Math.max(1, Math.ceil((last - first) / (this.spec.mostPictures - 1)));
  }

  /** A stride that the limit chose follows the range; one that the user chose stays if it can. */
  get range() {
    const [first, last] = this.ends;
    const typed =
      this.stride.value === this.fitted ? 1 : Math.round(this.stride.valueAsNumber) || 1;
    return { first, last, stride: clamp(typed, this.leastStride, this.spec.steps) };
  }

  tidyRange() {
    const { first, last, stride } = this.range;
    [this.first.value, this.last.value, this.stride.value] = [first, last, stride].map(String);
    this.fitted = stride === this.leastStride ? this.stride.value : "";
    this.showHint();
  }

  /** @param {string} format */
  async save(format) {
    const { subject, file } = this.entry ?? {};
    if (!subject || !file) return;
    await savePicture(subject(), file(), format, this.inPrint.checked).catch((error) => {
      this.hint.textContent = this.spec.words.failed;
      throw error;
    });
  }

  order() {
    if (this.isBackward) return this.last.focus();
    const link = this.players.all()[0]?.position ?? {};
    this.send?.({ kind: "order", name: this.chosen, link, ...this.range });
  }

  destroy() {
    ExportMenu.all.delete(this);
    this.node.remove();
  }
}
