// The two controls beside the plot that ask for another run: k, and a new start.
import { el, iconButton, nextPaint } from "../dom.js";
import { unpack } from "../unpack.js";

/** @import { Player } from "./player.js" */

export class Restart {
  /** @type {RestartSpec} */ wanted; // ahead of the spec's, until Python has heard of it
  /** @type {CompanionSpec | null} */ prepared = null;
  /** @type {Map<string, PlayerSpec>} */ ahead = new Map(); // what its buttons lead to
  /** @type {Promise<unknown> | null} */ painted = null; // later events wait for it too
  isAhead = false; // whether the user has asked for a run that Python has yet to send

  /** @param {Player} player */
  constructor(player) {
    const { words } = player;
    this.player = player;
    const onchange = () => this.setK(this.field.valueAsNumber);
    this.field = el("input", { type: "number", min: 1, "aria-label": words.k, onchange });
    this.fewer = iconButton("fewer", words.fewer, () => this.setK(this.wanted.k - 1));
    this.more = iconButton("more", words.more, () => this.setK(this.wanted.k + 1));
    const onclick = () => this.newStart();
    const hint = { "data-action": "restart", title: words.new_start_hint };
    this.node = el(
      "div",
      { class: "cm-restart" },
      el(
        "div",
        { class: "cm-k", title: words.k },
        this.fewer,
        el("label", {}, el("i", {}, "k"), " =", this.field),
        this.more,
      ),
      el("button", { class: "cm-button", ...hint, onclick }, words.new_start),
    );
  }

  /** @param {RestartSpec | undefined} spec */
  load(spec) {
    this.node.hidden = !spec;
    if (!spec) return;
    const isTyping = this.field.matches(":focus") && spec.k === this.wanted?.k && !this.isAhead;
    this.wanted = spec;
    this.isAhead = false;
    if (!isTyping) this.show();
  }

  show() {
    const { k, mostK } = this.wanted;
    this.field.value = String(k);
    this.fewer.ariaDisabled = String(k <= 1);
    this.more.ariaDisabled = String(k >= mostK);
  }

  /**
   * Python explains a typed number that is too large.
   * @param {number} k
   */
  setK(k) {
    const isTyped = k === this.field.valueAsNumber;
    const button = { 1: "more", [-1]: "fewer" }[k - this.wanted.k];
    if (Number.isSafeInteger(k) && k >= 1 && (isTyped || k <= this.wanted.mostK))
      this.ask({ ...this.wanted, k }, { kind: "k", k }, button);
    this.show();
  }

  newStart() {
    const seed = this.wanted.seed + 1;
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
   * @param {RestartSpec} wanted @param {KChosen | StartAsked} event @param {string} [button]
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
