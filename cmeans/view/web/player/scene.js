// One picture of one run: the samples in a Plotly plot, between two layers of SVG.
import { clipTo, el, svg } from "../dom.js";
import { pixelColors, withPaints } from "../paints.js";
import { plotlyNode } from "../plots.js";
import { blend, shapeOf, solidShapeOf } from "../theme.js";
import { Overlay } from "./overlay.js";
import { hasWebGL, Plane } from "./plane.js";
import { Replay } from "./replay.js";
import { Sketch } from "./sketch.js";
import { Space } from "./space.js";
import { roleOf } from "./waves.js";

/** @import { Theme } from "../theme.js" */
/** @import { Look } from "./player.js" */
/** @import { Frame } from "./replay.js" */
/** @import { Role } from "./waves.js" */

/**
 * @typedef {{ size: number | number[], color: string | string[], symbol: string, opacity: number }}
 *   Marker
 */
/**
 * @typedef {object} Group the samples of one color and shape
 * @property {string} name
 * @property {Float64Array[]} coords
 * @property {PlotlyDict & Marker} marker
 */
/**
 * @typedef {object} Highlights
 * @property {number | null} [picked] the sample that the user tapped
 * @property {number | null} [blamed] the center that the verdict is about
 * @property {Uint16Array} [disputed] the samples on which compared runs disagree
 */

// Pairs of a greatest number of samples, and the size of their markers in pixels.
const SIZES = [
  [30, 13],
  [200, 9],
  [1000, 7],
  [6000, 5],
];
const LEAST_SIZE = 3.5; // for more samples
const SHADES = 10;
const SKETCHED_UP_TO = 2000; // samples
const WIDEST = 15; // of a frame's `widths`
const ROLE_SIZES = { core: 1, border: 1.05, noise: 1.05, unreached: 0.55 };

export class Scene {
  /** @type {PlotSpec} */ plot;
  /** @type {Replay} */ replay;
  /** @type {Plane | Space} */ surface;
  index = -1; // of the frame on screen
  /** @type {Frame} */ frame;
  /** @type {Theme} */ theme;
  /** @type {Set<string>} */ view;
  zoom = 1;
  width = 0;
  arranged = ""; // all that the layout depends on, as of its last change
  /** @type {Int16Array | Int32Array} */ places; // each sample's place in the palette
  /** @type {Int16Array | Int32Array} */ plotted; // the same, as Plotly last drew them
  /** @type {number[]} */ recolored = []; // the samples for which the two differ
  /** @type {Point[]} */ shownCenters; // on their way to the frame's, during a glide
  /** @type {Float64Array | undefined} */ shownSpreads; // likewise
  gliding = 0; // the animation frame that moves them on
  /** @type {Highlights} */ highlights = {};
  /** @type {{ position: number, point: Point } | null} */ dragged = null;
  /** @type {Point[] | null} */ placed = null; // the centers so far, while the user places them
  /** @type {Point[] | null} */ draft = null; // drawn points that the server has yet to send back
  editing = false;

  /** @param {() => void} onViewChange */
  constructor(onViewChange) {
    this.onViewChange = onViewChange;
    this.canvas = plotlyNode({ class: "cm-samples" });
    // Each layer is clipped to the plotting area, inside an outer SVG that covers the scene.
    this.layers = [svg("svg"), svg("svg")];
    const below = svg("svg", { class: "cm-below" }, this.layers[0]);
    const above = svg("svg", { class: "cm-above" }, this.layers[1]);
    this.tip = el("div", { class: "cm-tip", hidden: true });
    const cover = el("div", { class: "cm-cover" });
    const parts = [below, this.canvas, cover, above, this.tip];
    this.node = el("div", { class: "cm-scene", role: "img" }, parts);
  }

  /** The surface, for what exists only in one or two dimensions: cells, dragging and drawing. */
  get plane() {
    return /** @type {Plane} */ (this.surface);
  }

  /** Whether a frame of the present run is on screen. */
  get ready() {
    return this.index >= 0 && Boolean(this.canvas.data);
  }

  /** @param {number} dims @returns {typeof Plane | typeof Space} */
  surfaceFor(dims) {
    return dims < 3 ? Plane : hasWebGL() ? Space : Sketch;
  }

  /** @param {PlotSpec} plot @param {RunSpec} run */
  load(plot, run) {
    const Surface = this.surfaceFor(plot.dims);
    if (!(this.surface instanceof Surface)) {
      this.destroy();
      this.surface = new Surface(this.canvas, () => {
        this.drawOverlay();
        this.onViewChange();
      });
    } else if (Surface === Plane && plot.id !== this.plot.id && !this.draft) {
      this.surface.home();
    }
    if (plot.id !== this.plot?.id || plot.coords[0].length !== this.plot.coords[0].length)
      this.invalidate();
    this.plot = plot;
    this.replay = new Replay(run, plot);
    this.index = -1;
    this.node.dataset.dims = String(plot.dims);
  }

  /**
   * Draw a frame. The samples are redrawn only if they look different. Plotly redraws all of many
   * samples for the sake of a few, so those few are first sketched over them, until `catchUp`.
   * @param {number} index @param {Look} look
   */
  async show(index, { theme, view, zoom, glide }) {
    const from = this.index < 0 ? null : this.shownCenters;
    const before = this.frame;
    this.index = index;
    this.frame = this.replay.seek(index);
    this.view = view;
    this.theme = withPaints(theme, this);
    this.zoom = zoom;
    const { clientWidth, clientHeight } = this.canvas;
    this.width = clientWidth;
    this.small = Math.min(clientWidth, clientHeight) < 330 * zoom;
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
    const places = this.palettePlaces();
    const percents = view.has("classes") ? undefined : this.frame.percents;
    const isAlike =
      this.frame.widths === before?.widths &&
      String(this.frame.paints) === String(before?.paints) &&
      // A sample can keep its color and change its shape, as when it turns out to be noise.
      (this.frame.wave
        ? from && !view.has("classes") && this.frame.wave.settled === before.wave?.settled
        : !before?.wave);
    const isPlain = !rearranged && percents === this.percents && isAlike;
    this.places = places;
    this.percents = percents;
    this.recolored = isPlain ? [...places.keys()].filter((i) => places[i] !== this.plotted[i]) : [];
    const canWait = this.surface instanceof Plane && this.surface.isLarge && !percents;
    if (!isPlain || this.recolored.length > (canWait ? SKETCHED_UP_TO : 0))
      await this.plotSamples();
    this.moveCenters(from && glide ? this.departures(before, from) : null, glide);
  }

  async plotSamples() {
    this.plotted = this.places;
    this.recolored = [];
    await this.surface.draw(this.groups());
  }

  async catchUp() {
    if (!this.recolored.length) return;
    await this.plotSamples();
    this.drawOverlay();
  }

  /**
   * Where each center glides from. A new center starts from the one that it split from.
   * @param {Frame} before @param {Point[]} shown
   */
  departures(before, shown) {
    return this.frame.points.map(
      (point, position) =>
        shown[before.ids.indexOf(this.frame.ids[position])] ??
        this.replay.trail(position, this.index).at(-1) ??
        point,
    );
  }

  /** For each sample, its place in the palette. */
  palettePlaces() {
    if (this.view.has("classes") && this.plot.classes) return this.plot.classes;
    const { labels } = this.replay;
    return this.placed ? labels.map(() => -1) : labels.map((id) => this.replay.palettePlace(id));
  }

  /**
   * One trace for each color, which Plotly redraws much faster than a color for each sample.
   * @returns {Group[]}
   */
  groups() {
    const { replay, frame, plot, theme } = this;
    const usual = this.view.has("classes") || frame.wave ? [] : frame.ids;
    /** @type {Map<number, number[]>} */
    const members = new Map([[-1, []]]);
    for (const id of usual) members.set(replay.palettePlace(id), []);
    this.places.forEach((place, sample) => {
      if (!members.has(place)) members.set(place, []);
      members.get(place)?.push(sample);
    });
    const size = this.markerSize();
    const { widths } = frame;
    /** @param {number} place @param {number[]} samples @param {Role} [role] @returns {Group} */
    const group = (place, samples, role) => {
      const color = role === "noise" && place < 0 ? theme.soft : theme.color(place);
      const isAlone = frame.merge && place < 0;
      return {
        name: String(place),
        coords: plot.coords.map((values) => Float64Array.from(samples, (sample) => values[sample])),
        marker: {
          color:
            pixelColors(this, place, samples) ??
            (this.percents ? this.shades(place, samples) : color),
          symbol: this.shapeOf(place, role),
          size: widths
            ? samples.map((sample) => Math.max(2, (2.2 * size * widths[sample]) / WIDEST))
            : Math.max(2, size * (role ? ROLE_SIZES[role] : isAlone ? 0.75 : 1)),
          line: { width: role === "border" ? Math.max(1, size / 6) : 0 },
          opacity: size > 10 ? 1 : 0.85,
        },
      };
    };
    const roles = /** @type {Role[]} */ (Object.keys(ROLE_SIZES));
    return [...members].flatMap(([place, samples]) => {
      if (!frame.wave) return [group(place, samples)];
      return roles.flatMap((role) => {
        const some = samples.filter((sample) => roleOf(replay, frame, sample) === role);
        return some.length ? [group(place, some, role)] : [];
      });
    });
  }

  /**
   * Where samples have roles, a cluster's shape is solid for the core and hollow for the border.
   * @param {number} place @param {Role} [role]
   */
  shapeOf(place, role) {
    const { plot, theme, frame } = this;
    // A pixel is a square, which WebGL also draws more than twice as fast as a circle.
    if (plot.photo && !frame.wave && theme.mode !== "print") return "square";
    if (!frame.wave) return shapeOf(place, plot.dims, theme.mode);
    // In 3D, Plotly takes its x from an emoji, which not every system has.
    if (role === "noise") return plot.dims === 3 ? "cross" : "x";
    if (role === "unreached") return "circle";
    return solidShapeOf(place, plot.dims) + (role === "border" ? "-open" : "");
  }

  /**
   * Full color for a sure membership, fading to gray where all memberships are equal.
   * @param {number} place @param {number[]} samples
   */
  shades(place, samples) {
    const k = this.frame.ids.length;
    const color = this.theme.color(place);
    const steps = Array.from({ length: SHADES + 1 }, (_, i) =>
      blend(color, this.theme.rule, i / SHADES),
    );
    const percents = this.frame.percents ?? [];
    return samples.map((sample) => {
      let largest = 0;
      for (let i = sample * k; i < (sample + 1) * k; i++)
        largest = Math.max(largest, percents[i] / 100);
      return steps[
        k > 1 ? Math.max(0, Math.round((SHADES * (largest * k - 1)) / (k - 1))) : SHADES
      ];
    });
  }

  /** @param {number} sample */
  membershipsOf(sample) {
    const k = this.frame.ids.length;
    const percents = this.frame.percents?.subarray(sample * k, (sample + 1) * k);
    return Array.from(percents ?? [], (percent) => percent / 100);
  }

  /** @param {Point[] | null} from @param {number} duration */
  moveCenters(from, duration) {
    cancelAnimationFrame(this.gliding);
    const to = this.frame.points;
    const { spreads, merge } = this.frame;
    const old = this.shownSpreads?.length === spreads?.length ? this.shownSpreads : undefined;
    const heavy = this.places.length > (merge ? 1000 : this.view.has("lines") ? 3000 : Infinity);
    const still = !from || heavy || (from.join() === to.join() && `${old}` === `${spreads}`);
    const began = performance.now() - 16;
    const advance = () => {
      const time = still ? 1 : Math.min(1, (performance.now() - began) / duration);
      const rest = (1 - time) ** 3;
      this.shownCenters = to.map((end, i) =>
        end.map((x, axis) => (from && rest ? x + rest * (from[i][axis] - x) : x)),
      );
      this.shownSpreads = old && rest ? spreads?.map((x, i) => x + rest * (old[i] - x)) : spreads;
      this.drawOverlay();
      this.node.toggleAttribute("data-gliding", time < 1);
      if (time < 1) this.gliding = requestAnimationFrame(advance);
    };
    advance();
  }

  drawOverlay() {
    if (!this.ready) return;
    if (this.shownCenters?.length !== this.frame.points.length)
      this.shownCenters = this.frame.points;
    const centers = [...(this.placed ?? this.shownCenters)];
    if (this.dragged) centers[this.dragged.position] = this.dragged.point;
    const overlay = new Overlay(this, centers);
    const area = this.surface.area();
    overlay.layers().forEach((shapes, layer) => {
      clipTo(this.layers[layer], area);
      this.layers[layer].replaceChildren(...shapes);
    });
  }

  slideDragged() {
    if (!this.dragged) return;
    const { position, point } = this.dragged;
    const mark = this.node.querySelector(`[data-center="${position}"]`);
    mark?.setAttribute("transform", `translate(${new Overlay(this, []).centerPixel(point)})`);
    mark?.setAttribute("data-at", point.join(" "));
  }

  markerSize() {
    return (
      (this.small ? 0.7 : 1) *
      this.zoom *
      (SIZES.find(([most]) => this.plot.coords[0].length <= most)?.[1] ?? LEAST_SIZE)
    );
  }

  /** @param {number} sample */
  point(sample) {
    return this.plot.coords.map((values) => values[sample]);
  }

  /** @param {number} sample */
  nameOf(sample) {
    return this.plot.names?.[sample] ?? `#${(this.plot.rows?.[sample] ?? sample) + 1}`;
  }

  /** Make the next `show` draw everything. */
  invalidate() {
    this.arranged = "";
  }

  destroy() {
    cancelAnimationFrame(this.gliding);
    Plotly.purge(this.canvas);
    this.invalidate();
  }
}
