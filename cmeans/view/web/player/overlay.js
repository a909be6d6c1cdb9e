// What is drawn under and over the samples: cells, lines, trails, rings, marks and centers.
// It is SVG in pixels, so centers glide and stay in front without a redraw of the samples.

import { svg } from "../dom.js";
import { mapSymbols } from "../symbols.js";
import { cellsOf } from "./cells.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @import { Scene } from "./scene.js" */

const NAMED_UP_TO = 30;
const LIFT = 36; // on a line, centers float above the samples

// Pieces of SVG paths.

/** @param {Point} pixel */
const at = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
/** @param {Point[]} pixels */
const polyline = (pixels) => (pixels.length ? `M${pixels.map(at).join("L")}` : "");
/** @param {Point} pixel @param {number} r */
const ring = ([x, y], r) =>
  `M${at([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
/** @param {Point} pixel @param {number} r */
const cross = ([x, y], r) =>
  `M${at([x - r, y - r])}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
/** @param {Point} pixel @param {number} r */
const box = ([x, y], r) => `M${at([x - r, y - r])}h${2 * r}v${2 * r}h${-2 * r}z`;

/** @param {string} letter @param {string} subscript */
function svgSymbol(letter, subscript) {
  return [letter, svg("tspan", { "baseline-shift": "-25%", "font-size": "75%" }, subscript)];
}

/**
 * @param {string} name @param {string} d @param {string} color @param {number} width
 * @param {Attributes} more
 */
function stroke(name, d, color, width, more = {}) {
  return svg("path", {
    class: name,
    d,
    fill: "none",
    stroke: color,
    "stroke-width": width,
    ...more,
  });
}

/**
 * The place and anchor of a tie's label: beside the tie's middle, away from the `other` tie's end.
 * @param {Point} start @param {Point} end @param {Point} other @param {number} index
 * @param {number} gap @returns {[Point, string]}
 */
function labelPlace([x, y], [u, v], other, index, gap) {
  const length = Math.hypot(u - x, v - y);
  let normal = length > 1 ? [(y - v) / length, (u - x) / length] : [0, 1];
  const toward = normal[0] * (other[0] - x) + normal[1] * (other[1] - y);
  if (Math.abs(toward) > 1 ? toward > 0 : normal[1] > 0 === (index === 1))
    normal = normal.map((part) => -part);
  const anchor = normal[0] > 0.4 ? "start" : normal[0] < -0.4 ? "end" : "middle";
  return [[(x + u) / 2 + 0.7 * gap * normal[0], (y + v) / 2 + gap * normal[1]], anchor];
}

/** Draws one moment of a scene. Its `centers` differ from the frame's during a glide or a drag. */
export class Overlay {
  /** @param {Scene} scene @param {Point[]} centers */
  constructor(scene, centers) {
    this.scene = scene;
    this.plot = scene.plot;
    this.theme = scene.theme;
    this.view = scene.view;
    this.replay = scene.replay;
    this.frame = scene.frame;
    this.zoom = scene.zoom;
    this.centers = centers;
    this.project = scene.surface.projector();
    this.radius = scene.markerSize() / 2;
    this.few = scene.plot.coords[0].length <= NAMED_UP_TO;
  }

  /** @param {number} index */
  samplePixel(index) {
    return this.project(this.scene.point(index));
  }

  /** @param {Point} point */
  centerPixel(point) {
    const [x, y] = this.project(point);
    return [x, this.plot.dims === 1 ? y - LIFT * this.zoom : y];
  }

  /** @param {number} position */
  color(position) {
    if (this.view.has("classes")) return this.theme.soft;
    return this.theme.color(this.replay.palettePlace(this.frame.ids[position] ?? position));
  }

  /**
   * @param {Child | Child[]} text @param {Point} pixel @param {string} color @param {number} size
   * @param {Attributes} more
   */
  label(text, [x, y], color, size, more = {}) {
    const halo = { stroke: this.theme.paper, "stroke-width": 4, "paint-order": "stroke" };
    const font = { "font-size": size * this.zoom, "font-weight": 600, "text-anchor": "middle" };
    return svg("text", { x, y, dy: "0.35em", fill: color, ...halo, ...font, ...more }, text);
  }

  below() {
    const placing = this.scene.placed;
    return [this.cells(), !placing && this.view.has("lines") ? this.lines() : []].flat();
  }

  above() {
    const past = this.scene.placed ? [] : [this.trails(), this.marks(), this.gone(), this.visit()];
    const centers = this.centers.map((point, position) => this.center(point, position));
    return [this.names(), ...past, this.draft(), centers]
      .flat(2)
      .filter((shape) => shape instanceof Node);
  }

  cells() {
    if (!this.view.has("cells") || !this.frame.cells) return [];
    return cellsOf(this.centers, this.scene.plane.ranges()).map((cell, position) => {
      const outline = cell.length ? `${polyline(cell.map(this.project))}z` : "";
      const wash = { fill: this.color(position), "fill-opacity": 0.1, "stroke-opacity": 0.45 };
      return stroke("cm-cell", outline, this.theme.soft, 1, wash);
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
    if (!this.view.has("trails")) return [];
    return this.frame.ids.map((_, position) => {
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
    const changed = [...frame.changed].filter((_, i) => frame.from[i] >= 0);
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
      mark("cm-rings", changed, ring, radius * 1.5 + 2, theme.ink),
      mark("cm-wrong", wrong, cross, radius + 2, theme.ink),
      mark("cm-disputed", [...disputed], box, radius + 3, theme.ink),
      mark("cm-picked", picked == null ? [] : [picked], ring, radius + 8, theme.accent),
      blame &&
        stroke("cm-blamed", ring(this.centerPixel(blame), 24 * this.zoom), theme.alert, 3, {
          "stroke-dasharray": "6 4",
        }),
    ];
  }

  /** Where the centers stood that this step deleted or merged away. */
  gone() {
    return this.frame.gone.map(({ id, point }) => {
      const [place, color] = [
        this.centerPixel(point),
        this.theme.color(this.replay.palettePlace(id)),
      ];
      const faded = { fill: this.theme.paper, "fill-opacity": 0.8, "stroke-dasharray": "4 3" };
      return [
        stroke("cm-gone", ring(place, 11 * this.zoom), color, 2, faded),
        this.label(String(id + 1), place, color, 13),
      ];
    });
  }

  /** The visited sample, with a line (a tie) to each of two centers that shows what it costs. */
  visit() {
    const { visit } = this.frame;
    if (!visit) return [];
    const sample = this.project(visit.point);
    const ends = visit.ties.map(({ point }) => this.centerPixel(point));
    const ties = visit.ties.map(({ center, text, chosen }, index) => {
      const end = ends[index];
      const style = chosen ? {} : { "stroke-dasharray": "5 4" };
      const [place, anchor] = labelPlace(
        sample,
        end,
        ends[1 - index] ?? sample,
        index,
        24 * this.zoom,
      );
      const more = { class: "cm-tie-label", "text-anchor": anchor };
      return [
        stroke(
          "cm-tie",
          polyline([sample, end]) + ring(end, 5),
          this.color(center),
          2.5 * this.zoom,
          style,
        ),
        this.label(mapSymbols(text, svgSymbol), place, this.theme.ink, 15, more),
      ];
    });
    const halo = stroke("cm-visited", ring(sample, this.radius + 7), this.theme.ink, 2.5);
    return [...ties.map(([line]) => line), halo, ...ties.map(([, text]) => text)];
  }

  names() {
    if (!this.few || this.scene.editing) return [];
    return [...this.replay.labels.keys()].map((sample) => {
      const [x, y] = this.samplePixel(sample);
      const place = [x, y + this.radius + 14 * this.zoom];
      return this.label(this.scene.nameOf(sample), place, this.theme.soft, 12, {
        "font-weight": 400,
      });
    });
  }

  /** Points that were drawn, until the server's answer arrives. */
  draft() {
    const dots = (this.scene.draft ?? []).map((point) => ring(this.project(point), this.radius));
    return dots.length ? [stroke("cm-draft", dots.join(""), this.theme.ink, 1)] : [];
  }

  /** @param {Point} point @param {number} position */
  center(point, position) {
    const [x, y] = this.centerPixel(point);
    const [color, r] = [
      this.color(position),
      (this.centers.length > 20 || this.scene.small ? 9.5 : 12.5) * this.zoom,
    ];
    const number = String((this.frame.ids[position] ?? position) + 1);
    const { paper, ink } = this.theme;
    // Among few samples a center is hollow, because it often lies on one of them.
    const body =
      this.few && this.plot.dims > 1
        ? [
            svg("circle", {
              r: r + 1,
              fill: color,
              "fill-opacity": 0.15,
              stroke: color,
              "stroke-width": 3.5,
            }),
            this.label(number, [r + 8, -r - 3], color, 16, { "font-weight": 700 }),
          ]
        : [
            svg("circle", { r: r + 2.5, fill: paper, stroke: ink, "stroke-width": 1.2 }),
            svg("circle", { r, fill: color }),
            this.label(number, [0, 0], paper, r / this.zoom + 1.5, {
              stroke: "none",
              "font-weight": 700,
            }),
          ];
    const stem = this.plot.dims === 1 && stroke("", `M0 0v${LIFT * this.zoom}`, color, 2);
    const grip = svg("circle", { r: 22, fill: "none", class: "cm-grip" });
    const place = { transform: `translate(${at([x, y])})`, "data-at": point.join(" ") };
    return svg("g", { class: "cm-center", "data-center": position, ...place }, stem, body, grip);
  }
}
