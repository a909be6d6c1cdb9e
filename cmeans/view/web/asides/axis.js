// An aside's title and its upright axis, around the area that it draws in.
import { svg } from "../dom.js";
import { textWidth } from "../labels.js";
import { stroke } from "../player/paths.js";

/** @import { Attributes } from "../dom.js" */
/** @import { Scene } from "../player/scene.js" */
/** @import { Size } from "./asides.js" */

export const FULL_HEIGHT = 65535; // as in specs/asides.py

export class AsideAxis {
  /**
   * `foot` is the height that stays free below the area, in lines of text.
   * @param {{ title: string, ticks: TickSpec[] }} spec @param {Scene} scene @param {Size} size
   * @param {number} foot
   */
  constructor(spec, { theme, zoom }, { width, height }, foot) {
    this.spec = spec;
    this.theme = theme;
    this.font = 12 * zoom;
    this.size = { width, height };
    this.left = Math.max(...spec.ticks.map(({ text }) => this.widthOf(text))) + 14;
    this.top = 2.1 * this.font;
    this.width = width - this.left - 8;
    this.bottom = Math.max(this.top + 1, height - 4 - foot * 1.3 * this.font);
  }

  /** @param {string} text */
  widthOf(text, bold = false) {
    return textWidth(text, this.font, this.theme.font, bold);
  }

  /** @param {number} height as Python counts it */
  y(height) {
    return this.bottom - (height / FULL_HEIGHT) * (this.bottom - this.top);
  }

  /** How far up the axis a pixel lies, from 0 to 1. @param {number} y */
  shareAt(y) {
    return (this.bottom - y) / (this.bottom - this.top);
  }

  /** @param {string} text @param {number} x @param {number} y @param {Attributes} more */
  text(text, x, y, more = {}) {
    const type = { "font-size": this.font, fill: this.theme.soft, dy: "0.35em" };
    return svg("text", { x: x.toFixed(1), y: y.toFixed(1), ...type, ...more }, text);
  }

  /** A dashed level line, with its name above one end. @param {TickSpec} line @param {boolean} atEnd */
  level({ height, text }, atEnd) {
    const { theme, font, left, width } = this;
    const y = this.y(height);
    const halo = { stroke: theme.paper, "stroke-width": 4, "paint-order": "stroke" };
    const type = { fill: theme.ink, "font-weight": 700, "text-anchor": atEnd && "end", ...halo };
    const line = { "stroke-dasharray": "6 4" };
    return [
      stroke("cm-level", `M${left} ${y}h${width}`, theme.ink, font / 9, line),
      this.text(text, left + (atEnd ? width : 4), y - 0.75 * font, type),
    ];
  }

  draw() {
    const { spec, theme, font, left, width } = this;
    const stride = Math.ceil((spec.ticks.length * 1.3 * font) / (this.bottom - this.top));
    const ticks = spec.ticks.filter((_, i) => i % stride === 0);
    const grid = ticks.map(({ height }) => `M${left} ${this.y(height).toFixed(1)}h${width}`);
    const fit = Math.min(1, (this.size.width - 12) / this.widthOf(spec.title, true));
    return [
      this.text(spec.title, 8, 0.9 * font, { "font-weight": 600, "font-size": fit * font }),
      stroke("", grid.join(""), theme.grid, 1),
      ...ticks.map(({ height, text }) =>
        this.text(text, left - 5, this.y(height), { "text-anchor": "end" }),
      ),
    ];
  }
}
