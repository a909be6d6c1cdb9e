// The end of a run that has not been played, drawn over a scene: its clusters, its centers with
// their paths, and a readout.
import { el, svg } from "../dom.js";
import { typeset } from "../symbols.js";
import { prefersReducedMotion } from "../theme.js";
import { Overlay, polyline, stroke } from "./overlay.js";

/** @import { Scene } from "./scene.js" */

const JUMP = 0.02; // a change in J_c of this share is the border of a basin, and gets a pulse
const FINGER = 30; // the readout keeps so many pixels away from the dragged center
const ROUND = { "stroke-linejoin": "round", "stroke-linecap": "round" };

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
  node = el(
    "div",
    { class: "cm-outcome" },
    [this.clusters, this.paths].map((layer) => svg("svg", {}, layer)),
    this.readout,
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
    node.classList.remove("cm-late");
    if (!spec) return node.remove();
    if (!before) scene.node.querySelector(".cm-above")?.before(node);
    if (`${before?.ids};${before?.labels}` === `${spec.ids};${spec.labels}`) this.drawPaths(spec);
    else this.redraw();
    if (before?.text !== spec.text || before.comparison !== spec.comparison) {
      const lines = [el("b", {}, typeset(spec.text)), el("span", {}, typeset(spec.comparison))];
      this.readout.replaceChildren(...lines);
      this.readout.dataset.standing = spec.standing;
    }
    this.dodge(!before);
    if (before && Math.abs(spec.jc - before.jc) > JUMP * before.jc) this.pulse();
  }

  fade() {
    this.node.classList.add("cm-late");
  }

  redraw() {
    if (!this.spec) return;
    const area = this.scene.surface.area();
    for (const layer of [this.clusters, this.paths]) {
      for (const [name, value] of Object.entries(area)) layer.setAttribute(name, String(value));
      layer.setAttribute("viewBox", Object.values(area).join(" "));
    }
    this.node.style.setProperty("--left", `${area.x}px`);
    this.node.style.setProperty("--below", `${this.node.clientHeight - area.y - area.height}px`);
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
      const outline = pixels.length ? `${polyline(hullOf(pixels))}z` : "";
      const wash = { ...ROUND, fill: color, opacity: 0.2 };
      return stroke("cm-patch", outline, color, size + 12 * scene.zoom, wash);
    });
    // Where colors show the known classes, the plot's own samples stay.
    const dots = (scene.view.has("classes") ? [] : members).map((pixels, i) => {
      const d = pixels.map((pixel) => `${polyline([pixel])}h0`).join("");
      return stroke("cm-members", d, this.color(ids[i]), size, { ...ROUND, opacity: 0.7 });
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
      const dashes = { ...ROUND, "stroke-dasharray": `${5 * zoom} ${6 * zoom}` };
      ways.append(
        stroke("", polyline(pixels), theme.paper, 7 * zoom, { ...ROUND, "stroke-opacity": 0.8 }),
        stroke("cm-way", polyline(pixels), color, 3 * zoom, dashes),
      );
      if (!ids.includes(id)) continue;
      const [x, y] = pixels[pixels.length - 1];
      const place = { transform: `translate(${x} ${y})`, "data-at": points.at(-1)?.join(" ") };
      const ring = { r, fill: theme.paper, stroke: color, "stroke-width": 3.5 * zoom };
      const dashed = { pathLength: 24, "stroke-dasharray": "3 1" };
      const parts = [
        svg("circle", { r: r + 3.5 * zoom, fill: theme.paper, opacity: 0.9 }),
        svg("circle", { ...ring, ...dashed }),
        overlay.label(String(id + 1), [0, 0], theme.ink, r / zoom + 1, { stroke: "none" }),
      ];
      ends.append(svg("g", { class: "cm-end", ...place }, parts));
    }
    this.paths.replaceChildren(ways, ends);
  }

  /**
   * The readout is at the top, where no hand covers it, unless the dragged center is there.
   * @param {boolean} isNew
   */
  dodge(isNew) {
    const { scene, readout } = this;
    if (!scene.dragged) return;
    const [, y] = new Overlay(scene, []).centerPixel(scene.dragged.point);
    const reach = readout.offsetHeight + FINGER * scene.zoom;
    // It goes back only from further away, so that it does not flutter.
    const isLow = !isNew && readout.classList.contains("cm-low");
    readout.classList.toggle("cm-low", y < (isLow ? reach + FINGER : reach));
  }

  pulse() {
    if (prefersReducedMotion()) return;
    this.readout.animate({ transform: ["scale(1.12)", "none"] }, 220);
    // A browser complains of a buzz before the first tap, and in a frame.
    if (navigator.userActivation?.hasBeenActive && window.parent === window) navigator.vibrate?.(8);
  }
}
