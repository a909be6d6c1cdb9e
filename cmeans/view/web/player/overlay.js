// What is drawn under and over the samples: cells, lines, trails, rings, marks and centers.
// It is SVG in pixels, so centers glide and stay in front without a redraw of the samples.

import { svg } from "../dom.js";
import { drawLabel, gapTo } from "../labels.js";
import { inkOn } from "../paints.js";
import { blend } from "../theme.js";
import { cellsOf } from "./cells.js";
import { lettering } from "./lettering.js";
import { mergeShapes } from "./merges.js";
import { at, outline, polyline, ring, stroke } from "./paths.js";
import { spreadShapes } from "./spreads.js";
import { waveShapes } from "./waves.js";

/** @import { Spot } from "../labels.js" */
/** @import { Scene } from "./scene.js" */

const NAMED_UP_TO = 30;
const LIFT = 36; // on a line, centers float above the samples
const WASHES = { light: 1, dark: 1.4, print: 0 }; // how deeply regions are shaded
const [FEW_CENTERS, MANY_CENTERS] = [5, 20];
// Solid centers hide whole groups if the plot, or each center's share of the data, is any smaller.
const CRAMPED_BELOW = { plot: 200, share: 85 };

/** @param {Point} pixel @param {number} r */
const cross = ([x, y], r) =>
  `M${at([x - r, y - r])}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
/** @param {Point} pixel @param {number} r */
const box = ([x, y], r) => `M${at([x - r, y - r])}h${2 * r}v${2 * r}h${-2 * r}z`;

/** Draws one moment of a scene. Its `centers` differ from the frame's during a glide or a drag. */
export class Overlay {
  /** @type {Map<string, Spot>} */ spots = new Map();

  /** @param {Scene} scene @param {Point[]} centers */
  constructor(scene, centers) {
    this.scene = scene;
    this.plot = scene.plot;
    this.theme = scene.theme;
    this.view = scene.view;
    this.replay = scene.replay;
    this.frame = scene.frame;
    this.zoom = scene.zoom;
    // Counted at the end, so that the centers look alike at every step.
    this.k = this.replay.frames.at(-1)?.points.length ?? 0;
    // In a small plot, the loops alone show the clusters that are yet to merge.
    const isCrowded =
      this.frame.merge && scene.small && centers.length > Math.max(this.k, FEW_CENTERS);
    this.centers = isCrowded ? [] : centers;
    this.vanished = this.frame.merge ? [] : this.frame.gone; // a dashed loop shows what joined
    this.project = scene.surface.projector();
    this.radius = scene.markerSize() / 2;
    this.few = scene.plot.coords[0].length <= NAMED_UP_TO;
    this.changedRadius = this.radius * 1.5 + 2;
    this.visitedRadius = this.radius + 7;
    // While centers are being placed, nothing of the old run shows.
    const { moved, visit, points } = this.frame;
    this.resting = scene.placed ?? (isCrowded ? [] : points);
    this.visit = scene.placed ? null : visit;
    this.moved = scene.placed ? [] : moved;
    this.wash = WASHES[this.theme.mode];
    const area = scene.surface.area();
    const onLine = this.plot.dims === 1;
    this.many = this.k > MANY_CENTERS;
    this.cramped = !this.many && this.isCramped();
    // Among few samples a center is hollow too, because it often lies on one of them.
    this.hollow = !onLine && (this.few || this.cramped);
    const small = this.many || scene.small;
    const ringOnly = this.hollow && this.cramped && (this.few ? 10 : 8);
    this.centerRadius = (ringOnly || (small ? 12 : 15)) * this.zoom;
    const headroom = onLine ? this.project([0])[1] - area.y - this.centerRadius - 1 : 0;
    this.lift = Math.min(LIFT * this.zoom, headroom);
  }

  isCramped() {
    const { plot, scene, zoom } = this;
    if (plot.dims === 3) return Boolean(scene.small);
    const { width, height } = scene.surface.area();
    if (Math.min(width, height) < CRAMPED_BELOW.plot * zoom) return true;
    const [low, high] = [0, 1].map((end) => this.project(plot.bounds.map((ends) => ends[end])));
    const covered = (high[0] - low[0]) * (low[1] - high[1]);
    return plot.dims === 2 && covered / this.k < (CRAMPED_BELOW.share * zoom) ** 2;
  }

  /** @param {number} index */
  samplePixel(index) {
    return this.project(this.scene.point(index));
  }

  /** @param {Point} point */
  centerPixel(point) {
    const [x, y] = this.project(point);
    return [x, y - this.lift];
  }

  /** @param {number} position */
  color(position) {
    if (this.view.has("classes")) return this.theme.soft;
    return this.theme.color(this.replay.palettePlace(this.frame.ids[position] ?? position));
  }

  /** @param {number} position */
  numberOf(position) {
    return String((this.frame.ids[position] ?? position) + 1);
  }

  /** A number inside a disc. @param {string} text @param {Point} pixel @param {string} color */
  inscription(text, [x, y], color) {
    const font = { "font-size": this.centerRadius - 1, "font-weight": 700 };
    return svg("text", { x, y, dy: "0.35em", "text-anchor": "middle", fill: color, ...font }, text);
  }

  /** What goes below the samples, and what goes above them. */
  layers() {
    const own = [spreadShapes(this), mergeShapes(this), waveShapes(this)];
    const hasLines = !this.scene.placed && this.view.has("lines") && this.centers.length > 0;
    return [
      [...this.cells(), ...own.flatMap(({ below }) => below), ...(hasLines ? this.lines() : [])],
      this.above(own.flatMap(({ above }) => above)),
    ];
  }

  /** @param {Node[]} shapes of the clusters */
  above(shapes) {
    this.spots = lettering(this);
    const past = this.scene.placed ? [] : [this.trails(), this.marks(), this.gone(), this.ties()];
    const centers = this.centers.map((point, position) => this.center(point, position));
    return [this.recolored(), shapes, ...past, this.draft(), this.names(), centers]
      .flat(2)
      .filter((shape) => shape instanceof Node);
  }

  cells() {
    if (!this.view.has("cells") || !this.frame.cells) return [];
    // While the samples are gray, the cells alone bring the color.
    const opacity = (this.frame.step ? 0.1 : 0.16) * this.wash;
    return cellsOf(this.centers, this.scene.plane.ranges()).map((cell, position) => {
      const border = cell.length ? `${polyline(cell.map(this.project))}z` : "";
      const wash = { fill: this.color(position), "fill-opacity": opacity, "stroke-opacity": 0.45 };
      return stroke("cm-cell", border, this.theme.soft, 1, wash);
    });
  }

  lines() {
    const ends = new Map(
      this.frame.ids.map((id, i) => [id, at(this.centerPixel(this.centers[i]))]),
    );
    const paths = new Map(this.frame.ids.map((id) => [id, ""]));
    this.replay.labels.forEach((id, sample) => {
      if (ends.has(id))
        paths.set(id, `${paths.get(id)}M${ends.get(id)}L${at(this.samplePixel(sample))}`);
    });
    const opacity = { "stroke-opacity": this.few ? 0.7 : 0.3 };
    return this.frame.ids.map((id, i) =>
      stroke("cm-lines", paths.get(id) ?? "", this.color(i), 1, opacity),
    );
  }

  trails() {
    if (!this.view.has("trails") || this.frame.merge) return [];
    return this.frame.points.map((_, position) => {
      const stops = this.replay
        .trail(position, this.scene.index)
        .map((point) => this.centerPixel(point));
      if (!stops.length) return [];
      const way = polyline([...stops, this.centerPixel(this.centers[position])]);
      const dots = (stops.length > 20 ? stops.slice(0, 1) : stops).map((stop) => ring(stop, 3));
      const round = { "stroke-linejoin": "round", "stroke-linecap": "round" };
      return [
        stroke("", way, this.theme.paper, 5 * this.zoom, { ...round, "stroke-opacity": 0.75 }),
        stroke("cm-trail", way, this.color(position), 2.2 * this.zoom, round),
        stroke("", dots.join(""), this.color(position), 1.8, { fill: this.theme.paper }),
      ];
    });
  }

  marks() {
    const { frame, plot, theme, replay, radius } = this;
    const width = (this.few ? 1.5 : radius > 3 ? 1.1 : 0.7) * this.zoom;
    /**
     * @param {string} name @param {number[]} samples @param {typeof ring} shape
     * @param {number} size @param {string} color
     */
    const mark = (name, samples, shape, size, color) => {
      const d = samples.map((sample) => shape(this.samplePixel(sample), size)).join("");
      return d && stroke(name, d, color, width, { "data-count": samples.length });
    };
    /** @param {number} sample */
    const isWrong = (sample) => {
      const majority = frame.majority?.[frame.ids.indexOf(replay.labels[sample])];
      const known = plot.classes?.[sample] ?? -1;
      return majority !== undefined && known >= 0 && known !== majority;
    };
    const wrong = this.view.has("wrong") ? [...replay.labels.keys()].filter(isWrong) : [];
    const { disputed = [], picked, blamed } = this.scene.highlights;
    const blame = blamed != null && frame.points[blamed];
    return [
      mark("cm-rings", this.moved, ring, this.changedRadius, theme.ink),
      mark("cm-wrong", wrong, cross, radius + 2, theme.ink),
      mark("cm-disputed", [...disputed], box, radius + 3, theme.ink),
      mark("cm-picked", picked == null ? [] : [picked], ring, this.visitedRadius + 1, theme.accent),
      blame &&
        stroke("cm-blamed", ring(this.centerPixel(blame), 24 * this.zoom), theme.alert, 3, {
          "stroke-dasharray": "6 4",
        }),
    ];
  }

  /** Where the centers stood that this step deleted or merged away. */
  gone() {
    return this.vanished.map(({ id, point }) => {
      const [place, color] = [
        this.centerPixel(point),
        this.theme.color(this.replay.palettePlace(id)),
      ];
      const faded = { fill: this.theme.paper, "fill-opacity": 0.8, "stroke-dasharray": "4 3" };
      return [
        stroke("cm-gone", ring(place, this.centerRadius - 1), color, 2, faded),
        this.inscription(String(id + 1), place, color),
      ];
    });
  }

  /** The visited sample, with a line (a tie) to each center that it weighs, and what that costs. */
  ties() {
    const { visit, theme } = this;
    if (!visit) return [];
    const sample = this.project(visit.point);
    const lines = visit.ties.map(({ center, point, chosen }) => {
      const end = this.centerPixel(point);
      const style = chosen ? {} : { "stroke-dasharray": "5 4" };
      const d = polyline([sample, end]) + ring(end, 5);
      return stroke("cm-tie", d, this.color(center), 2.5 * this.zoom, style);
    });
    const costs = visit.ties.flatMap((_, index) => {
      const spot = this.spots.get(`tie ${index}`);
      return spot ? drawLabel(spot, theme.ink, theme, { class: "cm-tie-label" }) : [];
    });
    const halo = stroke("cm-visited", ring(sample, this.visitedRadius), theme.ink, 2.5);
    return [...lines, halo, ...costs];
  }

  /** A name steps out of sight while a center passes over it. */
  names() {
    const { theme, centerRadius: r } = this;
    const discs = this.centers.map((point) => ({ at: this.centerPixel(point), r }));
    return [...this.spots.values()].flatMap((spot) => {
      const { anchors, needed } = spot.label;
      const covered = !needed && discs.some((disc) => gapTo(spot.box, disc) < 0);
      if (anchors[0].kind !== "sample" || covered) return [];
      return drawLabel(spot, needed ? theme.ink : theme.soft, theme, { class: "cm-name" });
    });
  }

  /** The samples whose new colors Plotly has yet to draw. */
  recolored() {
    const { places, recolored } = this.scene;
    /** @type {Map<number, string>} */
    const dots = new Map();
    for (const sample of recolored)
      dots.set(
        places[sample],
        `${dots.get(places[sample]) ?? ""}M${at(this.samplePixel(sample))}h0`,
      );
    const round = { "stroke-linecap": "round" };
    return [...dots].map(([place, d]) =>
      stroke("cm-recolored", d, this.theme.color(place), 2 * this.radius + 1, round),
    );
  }

  /** Points that were drawn, until the server's answer arrives. */
  draft() {
    const dots = (this.scene.draft ?? []).map((point) => ring(this.project(point), this.radius));
    return dots.length ? [stroke("cm-draft", dots.join(""), this.theme.ink, 1)] : [];
  }

  /** @param {Point} point @param {number} position */
  center(point, position) {
    const [x, y] = this.centerPixel(point);
    const { theme, zoom, centerRadius: r } = this;
    const color = this.color(position);
    const paint = theme.paint(this.replay.palettePlace(this.frame.ids[position]));
    const spot = this.spots.get(`center ${position}`);
    const rim = (this.cramped ? 2.5 : 3.5) * zoom;
    const wash = { fill: color, "fill-opacity": 0.15 };
    const inset = this.few ? 0 : 1.5;
    const body = this.hollow
      ? [
          // Among many samples, a gap and a dark edge tell the ring from those of its color.
          !this.few && svg("circle", { r: r - rim, ...outline(theme.paper, 2 * rim) }),
          !this.few && svg("circle", { r, ...outline(theme.ink, 1.2) }),
          svg("circle", { r: r - inset - rim / 2, ...outline(color, rim), ...wash }),
        ]
      : [
          svg("circle", { r, ...outline(theme.ink, 1.2), fill: theme.paper }),
          svg("circle", { r: r - 2.5, fill: paint ?? color }),
          !spot &&
            this.inscription(this.numberOf(position), [0, 0], paint ? inkOn(paint) : theme.paper),
        ];
    const stem = this.lift > 0 && stroke("", `M0 0v${this.lift}`, color, 2);
    const number = spot && this.number(spot, paint ? theme.ink : color);
    const grip = svg("circle", { r: 22, fill: "none", class: "cm-grip" });
    const place = { transform: `translate(${at([x, y])})`, "data-at": point.join(" ") };
    return svg(
      "g",
      { class: "cm-center", "data-center": position, ...place },
      stem,
      body,
      number,
      grip,
    );
  }

  /** A center's number, when it stands outside. It rides along. @param {Spot} spot @param {string} color */
  number(spot, color) {
    const [x, y] = spot.label.anchors[0].at;
    const legible = blend(color, this.theme.ink, 0.6);
    const label = drawLabel(spot, legible, this.theme, { class: "cm-number" });
    return svg("g", { transform: `translate(${at([-x, -y])})` }, label);
  }
}
