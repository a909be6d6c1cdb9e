// The controls beside the plot that ask for another run: k, ε, and a new start.
import { el, iconButton, nextPaint } from "../dom.js";
import { unpack } from "../unpack.js";

/** @import { Player } from "./player.js" */

/** A number between a − and a +. */
class Dial {
  /**
   * @param {string} setting @param {string} symbol @param {string[]} labels its own, of − and of +
   * @param {(value: number) => void} set @param {(way: number) => void} turn by −1 or 1
   */
  constructor(setting, symbol, [label, less, more], set, turn) {
    const onchange = () => set(this.field.valueAsNumber);
    this.field = el("input", { type: "number", "aria-label": label, onchange });
    this.less = iconButton("fewer", less, () => turn(-1));
    this.more = iconButton("more", more, () => turn(1));
    const named = el("label", {}, el("i", {}, symbol), " =", this.field);
    const attributes = { class: "cm-k", "data-setting": setting, title: label };
    this.node = el("div", attributes, this.less, named, this.more);
  }

  /** @param {number | null} value @param {boolean} isLeast @param {boolean} isMost */
  show(value, isLeast, isMost) {
    this.field.value = String(value ?? "");
    this.less.ariaDisabled = String(isLeast);
    this.more.ariaDisabled = String(isMost);
  }
}

export class Restart {
  /** @type {RestartSpec} */ wanted; // ahead of the spec's, until Python has heard of it
  /** @type {CompanionSpec | null} */ prepared = null;
  /** @type {Map<string, PlayerSpec>} */ ahead = new Map(); // what its buttons lead to
  /** @type {Promise<unknown> | null} */ painted = null; // later events wait for it too
  isAhead = false; // whether the user has asked for a run that Python has yet to send
  wantsEnd = false; // whether the user changed ε while looking at a run's end

  /** @param {Player} player */
  constructor(player) {
    const { words } = player;
    this.player = player;
    this.k = new Dial(
      "k",
      "k",
      [words.k, words.fewer, words.more],
      (k) => this.setK(k),
      (way) => this.setK((this.wanted.k ?? 0) + way),
    );
    this.reach = new Dial(
      "reach",
      "ε",
      [words.reach, words.less_reach, words.more_reach],
      (value) => this.setReach(value),
      (way) => this.setReach(this.rungFrom(way)),
    );
    this.k.field.min = "1";
    this.reach.field.step = "any";
    this.reach.less.dataset.action = "nearer";
    this.reach.more.dataset.action = "farther";
    const hint = { "data-action": "restart", title: words.new_start_hint };
    const onclick = () => this.newStart();
    this.start = el("button", { class: "cm-button", ...hint, onclick }, words.new_start);
    this.node = el("div", { class: "cm-restart" });
  }

  /** @param {RestartSpec | undefined} spec */
  load(spec) {
    this.node.hidden = !spec;
    if (!spec) return;
    const isSame = spec.k === this.wanted?.k && spec.reach?.value === this.wanted?.reach?.value;
    const isTyping = this.node.querySelector("input:focus") && isSame && !this.isAhead;
    const parts = [
      spec.k !== null && this.k.node,
      spec.reach !== null && this.reach.node,
      spec.seed !== null && this.start,
    ].filter((part) => part !== false);
    // Only a change rebuilds the row, so that a button keeps the focus from run to run.
    const { children } = this.node;
    if (parts.length !== children.length || parts.some((part, i) => part !== children[i]))
      this.node.replaceChildren(...parts);
    this.wanted = spec;
    this.isAhead = false;
    if (!isTyping) this.show();
  }

  show() {
    const { k, mostK, reach } = this.wanted;
    if (k !== null) this.k.show(k, k <= 1, k >= mostK);
    if (reach) this.reach.show(reach.value, !this.rungFrom(-1), !this.rungFrom(1));
  }

  /**
   * Python explains a typed number that is too large.
   * @param {number} k
   */
  setK(k) {
    const isTyped = k === this.k.field.valueAsNumber;
    const button = { 1: "more", [-1]: "fewer" }[k - (this.wanted.k ?? 0)];
    if (Number.isSafeInteger(k) && k >= 1 && (isTyped || k <= this.wanted.mostK))
      this.ask({ ...this.wanted, k }, { kind: "k", k }, button);
    this.show();
  }

  /** The next round ε below or above the present one, or NaN. @param {number} way */
  rungFrom(way) {
    const [value, rungs] = [this.wanted.reach?.value ?? NaN, this.wanted.reach?.rungs ?? []];
    const rung = way > 0 ? rungs.find((one) => one > value) : rungs.findLast((one) => one < value);
    return rung ?? NaN;
  }

  /** @param {number} value */
  setReach(value) {
    const { reach } = this.wanted;
    if (reach && value > 0 && Number.isFinite(value) && value !== reach.value) {
      this.wantsEnd ||= this.player.ended;
      this.ask({ ...this.wanted, reach: { ...reach, value } }, { kind: "reach", value });
    }
    this.show();
  }

  /**
   * Whether a new run opens at its end: one who tries values of ε there wants to see each result.
   * @param {Playable} spec
   */
  keepsEnd(spec) {
    const { wantsEnd } = this;
    if (spec.runs[0].steps) this.wantsEnd = false; // or else Python is still at work
    return wantsEnd;
  }

  newStart() {
    const seed = (this.wanted.seed ?? 0) + 1;
    this.ask({ ...this.wanted, seed }, { kind: "restart", seed }, "restart");
  }

  /**
   * Unpack the runs that Python has sent ahead.
   * @param {CompanionSpec} companion
   */
  async prepare(companion) {
    if (companion === this.prepared) return;
    const ahead = new Map();
    [this.prepared, this.ahead] = [companion, ahead];
    for (const [button, packed] of Object.entries(companion.ahead))
      ahead.set(button, await unpack(new Uint8Array(packed)));
  }

  /**
   * Show the run at once if it is here, and tell Python. Each press counts from the one before,
   * however slow the server.
   * @param {RestartSpec} wanted @param {KChosen | ReachChosen | StartAsked} event @param {string} [button]
   */
  async ask(wanted, event, button = "") {
    const { player } = this;
    const isCurrent = !this.isAhead && this.prepared?.id === player.spec.id;
    const spec = isCurrent && this.ahead.get(button);
    if (spec) player.update(spec);
    this.wanted = wanted;
    this.isAhead = true;
    // Streamlit redraws its whole page as soon as it is told, so the picture is painted first.
    if (spec && !document.hidden) this.painted = nextPaint();
    await this.painted;
    player.send?.(event);
  }
}
