// A scene with its heading, its legend and, when runs are compared, its own caption.
import { asidesIn, paintAside, shareOut } from "../asides/asides.js";
import { distanceAt } from "../asides/distances.js";
import { el, svg } from "../dom.js";
import { typeset } from "../symbols.js";
import { Gestures } from "./gestures.js";
import { Legend } from "./legend.js";
import { frameIndexAt } from "./replay.js";
import { Scene } from "./scene.js";

/** @import { Aside } from "../asides/asides.js" */
/** @import { Explain } from "../symbols.js" */
/** @import { Theme } from "../theme.js" */
/** @import { Look, Player } from "./player.js" */

/** @typedef {{ heading?: string, color?: string, captioned?: boolean, pinned?: boolean }} Plan */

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

export class Panel {
  /** @type {Scene} */ scene;
  pinned = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.scene = new Scene(() => player.viewpointChanged(this.scene));
    this.gestures = new Gestures(this.scene, player);
    this.heading = el("div", { class: "cm-heading" });
    this.view = el("div", { class: "cm-view" }, this.scene.node);
    this.legend = new Legend();
    this.caption = el("div", { class: "cm-caption" });
    this.node = el(
      "div",
      { class: "cm-panel" },
      this.heading,
      this.view,
      this.legend.node,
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

  /** Size the scene and the legend, and set out the run's asides. */
  makeRoom() {
    const { node, replay } = this.scene;
    const width = Math.floor(this.view.getBoundingClientRect().width); // rounded up, it would jut out
    this.legend.makeRoom(this.player.spec.runs, width);
    const size = { width, height: this.view.clientHeight };
    const specs = asidesIn(replay.run, size, this.player.panels.length);
    const { scene, asides } = shareOut(size, specs);
    const style = specs.length ? `width:${scene.width}px;height:${scene.height}px` : "";
    if (node.style.cssText || style) node.style.cssText = style;
    return { asides, width };
  }

  /** @param {Aside[]} asides */
  async showAsides(asides) {
    const drawn = asides.map(async ({ spec, box }) => {
      const { x, y, width, height } = box;
      const place = { width, height, style: `left:${x}px;top:${y}px`, "data-kind": spec.kind };
      const name = "title" in spec ? { role: "img", "aria-label": spec.title } : {};
      const parts = await paintAside(spec, this.scene, box);
      const node = svg("svg", { class: "cm-aside", ...place, ...name }, parts);
      if (spec.kind === "distances") this.offerReach(node, spec, box);
      return node;
    });
    const nodes = await Promise.all(drawn);
    for (const old of this.view.querySelectorAll(".cm-aside")) old.remove();
    this.view.append(...nodes);
  }

  /**
   * Where the player has a control for ε, a click on the sorted distances sets it.
   * @param {SVGSVGElement} node @param {DistancesSpec} spec @param {Aside["box"]} box
   */
  offerReach(node, spec, box) {
    const { player, scene } = this;
    if (!player.spec.restart?.reach) return;
    node.classList.add("cm-settable");
    node.prepend(svg("title", {}, spec.hint));
    node.addEventListener("click", ({ clientY }) => {
      const value = distanceAt(spec, scene, box, clientY - node.getBoundingClientRect().top);
      if (value) player.controls.restart.setReach(value);
    });
  }

  /** @param {number} step @param {Look} look */
  async show(step, look) {
    const { scene, player } = this;
    const [{ asides, width }, before] = [this.makeRoom(), scene.frame];
    await scene.show(frameIndexAt(scene.replay.run, this.pinned ? 0 : step), look);
    await this.showAsides(asides);
    const { frame } = scene;
    this.gestures.showTip(frame === before ? this.gestures.tipped : -1); // a tap redraws too
    this.legend.show(scene, player.words, width);
    if (!this.caption.hidden)
      this.caption.replaceChildren(...caption(frame, (symbol) => player.explain(symbol)));
    const { plot, plot_without_centers } = player.words;
    scene.node.ariaLabel = `${frame.wave ? plot_without_centers : plot}: ${frame.title}`;
    Object.assign(this.node.dataset, { step: Math.max(frame.step, 0), jc: frame.jc ?? "" });
  }
}
