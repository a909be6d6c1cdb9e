// The end of a run that has not been played, drawn over a scene: its clusters, its centers with
// their paths, and a readout.
import { clipTo, el, svg } from "../dom.js";
import { typeset } from "../symbols.js";
import { prefersReducedMotion } from "../theme.js";
import { Overlay } from "./overlay.js";
import { hullOf, stroke } from "./paths.js";
import { spreadOf } from "./spreads.js";

/** @import { Scene } from "./scene.js" */

const JUMP = 0.02; // a change in J_c of this share is the border of a basin, and gets a pulse

/** A canvas that the CPU paints. Many strokes of SVG, new at every move, hold up a weak GPU. */
class Slate {
  node = el("canvas");
  pen = /** @type {CanvasRenderingContext2D} */ (
    this.node.getContext("2d", { willReadFrequently: true })
  );

  /**
   * Wipe it, and lay it over the plotting area. It is then drawn on in the scene's pixels.
   * @param {{ x: number, y: number, width: number, height: number }} area
   */
  wipe({ x, y, width, height }) {
    const scale = Math.min(devicePixelRatio, 2);
    Object.assign(this.node, { width: scale * width, height: scale * height });
    this.node.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    this.pen.setTransform(scale, 0, 0, scale, -scale * x, -scale * y);
    this.pen.lineCap = this.pen.lineJoin = "round";
  }

  /**
   * @param {Point[]} pixels @param {string} color @param {number} width @param {number[]} dashes
   */
  line(pixels, color, width, dashes = []) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: width });
    pen.setLineDash(dashes);
    pen.beginPath();
    // The last is repeated a hair away, or a single pixel would leave no dot.
    for (const [x, y] of pixels) pen.lineTo(x, y);
    for (const [x, y] of pixels.slice(-1)) pen.lineTo(x + 0.01, y);
    pen.stroke();
  }

  /** @param {Point[]} pixels @param {string} color @param {number} width */
  dots(pixels, color, width) {
    const { pen } = this;
    pen.fillStyle = color;
    for (const [x, y] of pixels) {
      pen.beginPath();
      pen.arc(x, y, width / 2, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

export class Outcome {
  /** @type {PreviewSpec | null} */ spec = null;
  // The clusters and the ends stay the same all over a basin, so only the paths are always new.
  clusters = new Slate(); // not on the page, but copied under the paths
  paths = new Slate();
  ends = svg("svg");
  drawnEnds = "";
  readout = el("div", { class: "cm-readout" });
  ledge = el("div", { class: "cm-ledge" }, this.readout);
  key = el("div", { class: "cm-outcome-key" });
  foot = el("div", { class: "cm-ledge" }, this.key);
  node = el("div", { class: "cm-outcome" }, this.paths.node, svg("svg", {}, this.ends));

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
      if (before) scene.drawOverlay();
      return;
    }
    if (!before) {
      scene.node.querySelector(".cm-above")?.before(node);
      scene.node.parentElement?.before(this.ledge);
      scene.node.parentElement?.after(this.foot);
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
    clipTo(this.ends, this.scene.surface.area());
    this.drawnEnds = "";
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
    const slate = this.clusters;
    const colors = ids.map((id) => this.color(id));
    slate.wipe(scene.surface.area());
    for (const [i, pixels] of members.entries()) {
      slate.line(pixels.length > 1 ? hullOf(pixels) : pixels, colors[i], size + 12 * scene.zoom);
      slate.pen.fill();
    }
    // A patch is its inside and its rim, so they are made pale together.
    Object.assign(slate.pen, { globalAlpha: 0.2, globalCompositeOperation: "destination-in" });
    slate.pen.fillRect(0, 0, scene.node.clientWidth, scene.node.clientHeight);
    Object.assign(slate.pen, { globalAlpha: 0.7, globalCompositeOperation: "source-over" });
    // Where colors show the known classes, the plot's own samples stay.
    if (scene.node.toggleAttribute("data-recolored", !scene.view.has("classes")))
      for (const [i, pixels] of members.entries()) slate.dots(pixels, colors[i], size);
  }

  /** @param {PreviewSpec} spec */
  drawPaths({ ids, paths, spreads }) {
    const { theme, zoom } = this.scene;
    const overlay = new Overlay(this.scene, []);
    const area = this.scene.surface.area();
    this.paths.wipe(area);
    this.paths.pen.drawImage(this.clusters.node, area.x, area.y, area.width, area.height);
    for (const { id, points } of paths) {
      const pixels = points.map((point) => overlay.centerPixel(point));
      this.paths.line(pixels, theme.paper, 6 * zoom);
      this.paths.line(pixels, this.color(id), 3 * zoom, [5 * zoom, 6 * zoom]);
    }
    const ends = paths
      .filter(({ id }) => ids.includes(id))
      .map(({ id, points }) => ({ id, point: points[points.length - 1] }));
    if (JSON.stringify(ends) === this.drawnEnds) return;
    this.drawnEnds = JSON.stringify(ends);
    const r = (ids.length > 12 || this.scene.small ? 10 : 13) * zoom;
    const marks = ends.map(({ id, point }) => {
      const place = {
        transform: `translate(${overlay.centerPixel(point)})`,
        "data-at": point.join(" "),
      };
      const ring = { r, fill: theme.paper, stroke: this.color(id), "stroke-width": 3.5 * zoom };
      const parts = [
        svg("circle", { r: r + 3.5 * zoom, fill: theme.paper }),
        svg("circle", { ...ring, pathLength: 24, "stroke-dasharray": "3 1" }),
        svg("text", { dy: "0.35em", fill: theme.ink, "font-size": r + 1 }, id + 1),
      ];
      return svg("g", { class: "cm-end", ...place }, parts);
    });
    const shapes = (spreads.length ? ends : []).map(({ id, point }) => {
      const { edge } = spreadOf(overlay, point, spreads, ids.indexOf(id), ids.length);
      return stroke("cm-end-spread", edge, this.color(id), 2 * zoom, { "stroke-dasharray": "6 4" });
    });
    this.ends.replaceChildren(...shapes, ...marks);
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
