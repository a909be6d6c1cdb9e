// One picture of one run: the samples in a Plotly plot, between two layers of SVG.
import { el, svg } from "../dom.js";
import { blend, shapeOf } from "../theme.js";
import { Overlay } from "./overlay.js";
import { Plane } from "./plane.js";
import { Replay } from "./replay.js";
import { Space } from "./space.js";

const SIZES = [
  [30, 13],
  [200, 9],
  [1000, 7],
  [6000, 5],
  [Infinity, 3.5],
];
const SHADES = 10;

export class Scene {
  constructor(onViewChange) {
    this.onViewChange = onViewChange;
    this.canvas = el("div", { class: "cm-samples" });
    this.layers = ["cm-below", "cm-above"].map((name) => svg("svg", { class: name }, svg("svg")));
    this.tip = el("div", { class: "cm-tip", hidden: true });
    const cover = el("div", { class: "cm-cover" });
    const parts = [this.layers[0], this.canvas, cover, this.layers[1], this.tip];
    this.node = el("div", { class: "cm-scene", role: "img" }, parts);
    this.notes = {};
  }

  load(plot, run) {
    const Surface = plot.dims === 3 ? Space : Plane;
    if (!(this.surface instanceof Surface)) {
      this.destroy();
      this.surface = new Surface(this.canvas, () => {
        this.decorate();
        this.onViewChange();
      });
    } else if (Surface === Plane && plot.id !== this.plot.id && !this.draft) {
      this.surface.home();
    }
    Object.assign(this, { plot, replay: new Replay(run, plot), index: undefined });
    this.node.dataset.dims = plot.dims;
  }

  /** Draw a frame. The samples are redrawn only if they look different. */
  async show(index, { theme, view, zoom, glide }) {
    const from = this.index === undefined ? null : this.shownCenters;
    const before = this.frame;
    Object.assign(this, { index, theme, view, zoom, frame: this.replay.seek(index) });
    const { clientWidth, clientHeight } = this.canvas;
    this.width = clientWidth;
    this.small = Math.min(clientWidth, clientHeight) < 330;
    const look = [
      this.plot.id,
      this.plot.bounds,
      this.plot.axes,
      theme.mode,
      zoom,
      view.has("equal"),
    ];
    const layout = [...look, clientWidth, clientHeight].join();
    const rearranged = layout !== this.arranged;
    if (rearranged) this.surface.arrange(this.plot, theme, { equal: view.has("equal"), zoom });
    this.arranged = layout;
    const keys = this.groupKeys();
    const shares = view.has("classes") ? undefined : this.replay.memberships[index];
    const same = shares === this.shares && this.keys?.every((key, sample) => key === keys[sample]);
    if (rearranged || !same) {
      Object.assign(this, { keys, shares });
      await this.surface.draw(this.groups());
    }
    this.moveCenters(from && glide ? this.departures(before, from) : null, glide);
  }

  /** Where each center glides from. One that was not there comes along its trail. */
  departures(before, shown) {
    return this.frame.ids.map(
      (id, position) =>
        shown[before.ids.indexOf(id)] ??
        this.replay.trail(position, this.index).at(-1) ??
        this.frame.points[position],
    );
  }

  /** For each sample, its place in the palette. */
  groupKeys() {
    if (this.view.has("classes")) return this.plot.classes;
    const { labels } = this.replay;
    return this.placed ? labels.map(() => -1) : labels.map((id) => this.replay.slot(id));
  }

  /** One trace for each color, which Plotly redraws much faster than a color for each sample. */
  groups() {
    const members = new Map([[-1, []]]);
    const usual = this.view.has("classes") ? [] : this.frame.ids.map((id) => this.replay.slot(id));
    for (const key of usual) members.set(key, []);
    this.keys.forEach((key, sample) => {
      if (!members.has(key)) members.set(key, []);
      members.get(key).push(sample);
    });
    const size = this.markerSize();
    return [...members].map(([key, samples]) => ({
      name: String(key),
      coords: this.plot.coords.map((values) =>
        Float64Array.from(samples, (sample) => values[sample]),
      ),
      marker: {
        color: this.shares ? this.shades(key, samples) : this.theme.color(key),
        symbol: shapeOf(key, this.plot.dims),
        size,
        opacity: size > 10 ? 1 : 0.85,
      },
    }));
  }

  /** Full color for a sure membership, fading to gray where all memberships are equal. */
  shades(key, samples) {
    const k = this.frame.ids.length;
    const color = this.theme.color(key);
    const steps = Array.from({ length: SHADES + 1 }, (_, i) =>
      blend(color, this.theme.rule, i / SHADES),
    );
    return samples.map((sample) => {
      const largest = Math.max(...this.membershipsOf(sample));
      return steps[
        k > 1 ? Math.max(0, Math.round((SHADES * (largest * k - 1)) / (k - 1))) : SHADES
      ];
    });
  }

  membershipsOf(sample) {
    const k = this.frame.ids.length;
    const percents = this.replay.memberships[this.index]?.subarray(sample * k, (sample + 1) * k);
    return percents && Array.from(percents, (percent) => percent / 100);
  }

  moveCenters(from, duration) {
    cancelAnimationFrame(this.gliding);
    const to = this.frame.points;
    const heavy = this.view.has("lines") && this.keys.length > 3000;
    const still = !from || heavy || from.join() === to.join();
    const began = performance.now() - 16;
    const advance = () => {
      const time = still ? 1 : Math.min(1, (performance.now() - began) / duration);
      const rest = (1 - time) ** 3;
      this.shownCenters = to.map((end, i) =>
        end.map((x, axis) => (rest ? x + rest * (from[i][axis] - x) : x)),
      );
      this.decorate();
      this.node.toggleAttribute("data-gliding", time < 1);
      if (time < 1) this.gliding = requestAnimationFrame(advance);
    };
    advance();
  }

  decorate() {
    if (this.index === undefined || !this.canvas.data) return;
    if (this.shownCenters?.length !== this.frame.points.length)
      this.shownCenters = this.frame.points;
    const centers = [...(this.placed ?? this.shownCenters)];
    if (this.held) centers[this.held.position] = this.held.point;
    const overlay = new Overlay(this, centers);
    const area = this.surface.area();
    [overlay.below(), overlay.above()].forEach((shapes, layer) => {
      // The inner SVG clips to the plotting area, and keeps the outer one's pixels.
      const clip = this.layers[layer].firstChild;
      for (const [name, value] of Object.entries(area)) clip.setAttribute(name, value);
      clip.setAttribute("viewBox", Object.values(area).join(" "));
      clip.replaceChildren(...shapes);
    });
  }

  markerSize() {
    return (
      (this.small ? 0.7 : 1) *
      this.zoom *
      SIZES.find(([most]) => this.plot.coords[0].length <= most)[1]
    );
  }

  point(sample) {
    return this.plot.coords.map((values) => values[sample]);
  }

  nameOf(sample) {
    return this.plot.names?.[sample] ?? `#${(this.plot.rows?.[sample] ?? sample) + 1}`;
  }

  /** Make the next `show` draw everything. */
  invalidate() {
    this.arranged = null;
  }

  destroy() {
    cancelAnimationFrame(this.gliding);
    Plotly.purge(this.canvas);
    this.invalidate();
  }
}
