// The two controls beside the plot that ask for another run: k, and a new start.
import { el, iconButton, nextPaint } from "../dom.js";
import { unpack } from "../unpack.js";

/** @import { Player } from "./player.js" */

export class Restart {
  /** @type {RestartSpec} */ wanted; // ahead of the spec's, until Python has heard of it
  /** @type {{ after: string, spec: PlayerSpec } | null} */ ahead = null;
  /** @type {CompanionSpec["ahead"]} */ packed = null;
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
   * Each press counts from the one before, however slow the server. Python explains a typed
   * number that is too large.
   * @param {number} k
   */
  setK(k) {
    const isTyped = k === this.field.valueAsNumber;
    if (Number.isSafeInteger(k) && k >= 1 && (isTyped || k <= this.wanted.mostK)) {
      this.wanted = { ...this.wanted, k };
      this.isAhead = true;
      this.player.send?.({ kind: "k", k });
    }
    this.show();
  }

  /**
   * Keep the run that "New start" would bring after the run `after`.
   * @param {string} after @param {CompanionSpec["ahead"]} packed
   */
  async prepare(after, packed) {
    if (packed === this.packed) return;
    this.packed = packed;
    const spec = packed && /** @type {PlayerSpec} */ (await unpack(new Uint8Array(packed)));
    if (packed === this.packed) this.ahead = spec && { after, spec };
  }

  async newStart() {
    const { player, ahead } = this;
    const wanted = { ...this.wanted, seed: this.wanted.seed + 1 };
    if (ahead?.after === player.spec.id && !this.isAhead) {
      this.ahead = null;
      player.update(ahead.spec);
      this.wanted = wanted;
      this.isAhead = true;
      // Streamlit redraws its whole page as soon as it is told, so the picture is painted first.
      if (!document.hidden) await nextPaint();
    } else {
      this.wanted = wanted;
      this.isAhead = true;
    }
    player.send?.({ kind: "restart", seed: this.wanted.seed });
  }
}
