// A scene with its heading, its legend and, when runs are compared, its own caption.
import { el, phrase } from "../dom.js";
import { typeset } from "../symbols.js";
import { glyphOf } from "../theme.js";
import { Gestures } from "./gestures.js";
import { legendName } from "./lettering.js";
import { frameIndexAt } from "./replay.js";
import { Scene } from "./scene.js";

/** @import { Explain } from "../symbols.js" */
/** @import { Theme } from "../theme.js" */
/** @import { Look, Player } from "./player.js" */

/** @typedef {{ heading?: string, color?: string, captioned?: boolean, pinned?: boolean }} Plan */

const LEGEND_UP_TO = 12;
const ENTRY_WIDTH = 58; // pixels, at its briefest

/** @param {FrameSpec} frame @param {Explain} explain */
export function caption(frame, explain) {
  return [
    el("div", { class: "cm-title" }, frame.title),
    el("p", { class: "cm-text" }, typeset(frame.text, explain)),
    el("div", { class: "cm-score" }, typeset(frame.score, explain)),
  ];
}

/**
 * A panel for each run, or with `both` one run's start beside its present step.
 * @param {Playable} spec @param {boolean} both @param {Theme} theme @returns {[RunSpec, Plan][]}
 */
export function panelPlans({ runs, words }, both, theme) {
  const [run] = runs;
  if (both)
    return [
      [run, { heading: words.before, pinned: true }],
      [run, { heading: words.after }],
    ];
  if (runs.length === 1) return [[run, {}]];
  return runs.map((one, i) => [one, { heading: one.label, color: theme.runs[i], captioned: true }]);
}

/**
 * What the marks on the samples mean, as far as this step has them.
 * @param {Scene} scene @param {Record<string, string>} words
 */
export function legendKeys({ frame, view, highlights, percents, theme }, words) {
  const isShaded = frame.cells && view.has("cells") && theme.mode !== "print";
  return [
    view.has("wrong") && frame.majority && `× ${words.wrong_key}`,
    highlights.disputed?.length && `□ ${words.disputed_key}`,
    frame.widths && words.chance_key,
    frame.step === 0 && isShaded && words.cells_key,
    percents && words.pale_key,
    frame.from.some((id) => id >= 0) && `◯ ${words.changed_key}`,
  ].filter((text) => typeof text === "string");
}

/** @param {Scene} scene @param {Record<string, string>} words @param {number} width */
export function legendEntries(scene, words, width) {
  const { plot, view, frame, replay } = scene;
  /** @param {number} place @param {string} text */
  const entry = (place, text) => ({ place, text });
  if (view.has("classes"))
    return plot.classNames.slice(0, LEGEND_UP_TO).map((name, i) => entry(i, name));
  if (frame.ids.length > Math.min(LEGEND_UP_TO, width / ENTRY_WIDTH)) return [];
  return frame.ids.map((id, position) => {
    const name = legendName(scene, id, words, width);
    return entry(
      replay.palettePlace(id),
      frame.sizes ? phrase(words.sized, { name, size: frame.sizes[position] }) : name,
    );
  });
}

export class Panel {
  /** @type {Scene} */ scene;
  pinned = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.scene = new Scene(() => player.viewpointChanged(this.scene));
    this.gestures = new Gestures(this.scene, player);
    this.heading = el("div", { class: "cm-heading" });
    this.legend = el("div", { class: "cm-legend" });
    this.caption = el("div", { class: "cm-caption" });
    this.node = el(
      "div",
      { class: "cm-panel" },
      this.heading,
      this.scene.node,
      this.legend,
      this.caption,
    );
  }

  /**
   * `pinned` holds the panel at the start of its run.
   * @param {PlotSpec} plot @param {RunSpec} run @param {Plan} plan
   */
  load(plot, run, { heading = "", color = "", captioned = false, pinned = false }) {
    this.pinned = pinned;
    if (this.scene.replay?.run !== run) this.scene.load(plot, run);
    this.heading.replaceChildren(...typeset(heading));
    this.heading.style.color = color;
    this.caption.hidden = !captioned;
  }

  /** @param {number} step @param {Look} look */
  async show(step, look) {
    const { scene, player } = this;
    await scene.show(frameIndexAt(scene.replay.run, this.pinned ? 0 : step), look);
    const { frame, theme } = scene;
    this.gestures.showTip(-1);
    this.legend.replaceChildren(
      ...legendEntries(scene, player.words, scene.width).map(({ place, text }) => {
        const style = `color:${theme.color(place)}`;
        return el("span", {}, el("i", { style }, glyphOf(place, scene.plot.dims)), text);
      }),
      ...legendKeys(scene, player.words).map((text) => el("span", {}, text)),
    );
    if (!this.caption.hidden)
      this.caption.replaceChildren(...caption(frame, (symbol) => player.explain(symbol)));
    scene.node.ariaLabel = `${player.words.plot}: ${frame.title}`;
    Object.assign(this.node.dataset, { step: Math.max(frame.step, 0), jc: frame.jc ?? "" });
  }
}
