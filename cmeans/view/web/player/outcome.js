// The end of a run that has not been played, drawn over a scene: its clusters, its centers with
// their paths, and a readout.
import { el, svg } from "../dom.js";
import { typeset } from "../symbols.js";
import { prefersReducedMotion } from "../theme.js";
import { Overlay } from "./overlay.js";

/** @import { Attributes } from "../dom.js" */
/** @import { Scene } from "./scene.js" */

const JUMP = 0.02; // a change in J_c of this share is the border of a basin, and gets a pulse

/**
 * A line with round ends and corners, through each list of pixels. One pixel alone makes a dot.
 * @param {Point[][]} lines @param {string} color @param {number} width @param {Attributes} more
 */
function roundLines(lines, color, width, more) {
  const d = lines.map((pixels) => (pixels.length ? `M${pixels.join("L")}h0` : "")).join("");
  return svg("path", { d, fill: "none", stroke: color, "stroke-width": width, ...more });
}

/**
 * The corners of the smallest convex shape around some pixels (Andrew's monotone chain).
 * @param {Point[]} pixels
 */
function hullOf(pixels) {
  const sorted = [...pixels].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, [...sorted].reverse()].flatMap((side) => {
    /** @type {Point[]} */
    const chain = [];
    for (const [x, y] of side) {
      while (chain.length > 1) {
        const [[a, b], [c, d]] = chain.slice(-2);
        if ((c - a) * (y - b) > (d - b) * (x - a)) break;
        chain.pop();
      }
      chain.push([x, y]);
    }
    return chain;
  });
}

export class Outcome {
  /** @type {PreviewSpec | null} */ spec = null;
  // Two layers, because the clusters stay the same all over a basin, while the paths move.
  clusters = svg("svg");
  paths = svg("svg");
  readout = el("div", { class: "cm-readout" });
  ledge = el("div", { class: "cm-ledge" }, this.readout);
  key = el("div", { class: "cm-outcome-key" });
  foot = el("div", { class: "cm-ledge" }, this.key);
  node = el(
    "div",
    { class: "cm-outcome" },
    [this.clusters, this.paths].map((layer) => svg("svg", {}, layer)),
  );

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  /** @param {PreviewSpec | null} spec */
  show(spec) {
    const { scene, node, spec: before } = this;
    this.spec = spec;
    scene.node.classList.toggle("cm-previewing", Boolean(spec));
    this.fade(false);
    if (!spec) {
      for (const part of [node, this.ledge, this.foot]) part.remove();
      return;
    }
    if (!before) {
      scene.node.querySelector(".cm-above")?.before(node);
      scene.node.before(this.ledge);
      scene.node.after(this.foot);
      this.key.textContent = spec.key;
    }
    if (`${before?.ids};${before?.labels}` === `${spec.ids};${spec.labels}`) this.drawPaths(spec);
    else this.redraw();
    if (before?.text !== spec.text || before.comparison !== spec.comparison) {
      const lines = [el("b", {}, typeset(spec.text)), el("span", {}, typeset(spec.comparison))];
      this.readout.replaceChildren(...lines);
      this.readout.dataset.standing = spec.standing;
      this.placeReadout();
    }
    if (before && Math.abs(spec.jc - before.jc) > JUMP * before.jc) this.pulse();
  }

  /** @param {boolean} isLate */
  fade(isLate) {
    for (const part of [this.node, this.readout]) part.classList.toggle("cm-late", isLate);
  }

  redraw() {
    if (!this.spec) return;
    const area = this.scene.surface.area();
    for (const layer of [this.clusters, this.paths]) {
      for (const [name, value] of Object.entries(area)) layer.setAttribute(name, String(value));
      layer.setAttribute("viewBox", Object.values(area).join(" "));
    }
    this.drawClusters(this.spec);
    this.drawPaths(this.spec);
  }

  /** @param {number} id of a cluster */
  color(id) {
    const { view, theme, replay } = this.scene;
    return view.has("classes") ? theme.soft : theme.color(replay.palettePlace(id));
  }

  /**
   * Each cluster's samples in its color, on a patch around them. Unlike cells, patches are true to
   * every algorithm.
   * @param {PreviewSpec} spec
   */
  drawClusters({ ids, labels }) {
    const { scene } = this;
    const [project, size] = [scene.surface.projector(), scene.markerSize()];
    /** @type {Point[][]} */
    const members = ids.map(() => []);
    for (const [sample, label] of labels.entries())
      members[label].push(project(scene.point(sample)));
    const patches = members.map((pixels, i) => {
      const color = this.color(ids[i]);
      const wash = { class: "cm-patch", fill: color, opacity: 0.2 };
      return roundLines([hullOf(pixels)], color, size + 12 * scene.zoom, wash);
    });
    // Where colors show the known classes, the plot's own samples stay.
    const dots = (scene.view.has("classes") ? [] : members).map((pixels, i) => {
      const spots = pixels.map((pixel) => [pixel]);
      return roundLines(spots, this.color(ids[i]), size, { "stroke-opacity": 0.7 });
    });
    scene.node.toggleAttribute("data-recolored", dots.length > 0);
    this.clusters.replaceChildren(...patches, ...dots);
  }

  /** @param {PreviewSpec} spec */
  drawPaths({ ids, paths }) {
    const { theme, zoom, small } = this.scene;
    const overlay = new Overlay(this.scene, []);
    const r = (ids.length > 12 || small ? 10 : 13) * zoom;
    const [ways, ends] = [svg("g"), svg("g")];
    for (const { id, points } of paths) {
      const [pixels, color] = [points.map((point) => overlay.centerPixel(point)), this.color(id)];
      const dashes = { class: "cm-way", "stroke-dasharray": `${5 * zoom} ${6 * zoom}` };
      ways.append(
        roundLines([pixels], theme.paper, 7 * zoom, { "stroke-opacity": 0.8 }),
        roundLines([pixels], color, 3 * zoom, dashes),
      );
      if (!ids.includes(id)) continue;
      const [x, y] = pixels[pixels.length - 1];
      const place = { transform: `translate(${x} ${y})`, "data-at": points.at(-1)?.join(" ") };
      const ring = { r, fill: theme.paper, stroke: color, "stroke-width": 3.5 * zoom };
      const dashed = { pathLength: 24, "stroke-dasharray": "3 1" };
      const parts = [
        svg("circle", { r: r + 3.5 * zoom, fill: theme.paper, opacity: 0.9 }),
        svg("circle", { ...ring, ...dashed }),
        svg("text", { dy: "0.35em", fill: theme.ink, "font-size": r + 1 }, id + 1),
      ];
      ends.append(svg("g", { class: "cm-end", ...place }, parts));
    }
    this.paths.replaceChildren(ways, ends);
  }

  /** Above the plot, the readout covers no sample and no hand covers it. It stays in the window. */
  placeReadout() {
    const room = this.ledge.getBoundingClientRect().top - this.readout.offsetHeight;
    this.readout.style.bottom = `${Math.min(room, -2)}px`;
  }

  pulse() {
    if (prefersReducedMotion()) return;
    this.readout.animate({ transform: ["scale(1.12)", "none"] }, 220);
    // A browser complains of a buzz before the first tap, and in a frame.
    if (navigator.userActivation?.hasBeenActive && window.parent === window) navigator.vibrate?.(8);
  }
}
