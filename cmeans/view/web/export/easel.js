// A place out of sight, where plots are drawn at a picture's size, whatever the screen's.
import { el, svg } from "../dom.js";
import { themeOf } from "../theme.js";
import { PICTURE_FONT } from "./writing.js";

/** @import { Child } from "../dom.js" */
/** @import { Box } from "../labels.js" */

export const PAD = 12; // around a picture

export class Easel {
  /** @param {boolean} inPrint whether to draw in black and white */
  constructor(inPrint) {
    const style = `position:fixed;top:0;left:-9999px;font-family:${PICTURE_FONT}`;
    const palette = inPrint ? "print" : "light";
    this.node = el("div", { class: "cm-easel", style, inert: true, "data-palette": palette });
    document.body.append(this.node);
    this.theme = themeOf(this.node);
  }

  /** @param {HTMLElement} node @param {{ width: number, height: number }} size */
  hold(node, { width, height }) {
    Object.assign(node.style, { width: `${width}px`, height: `${height}px` });
    this.node.append(node);
  }

  /** A whole picture. @param {number} width @param {number} height @param {(Child | Child[])[]} parts */
  picture(width, height, ...parts) {
    const size = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": PICTURE_FONT };
    return svg("svg", size, svg("rect", { width, height, fill: this.theme.paper }), ...parts);
  }

  clear() {
    this.node.remove();
  }
}

/** @param {Pick<Box, "x" | "y">} corner @param {(Child | Child[])[]} parts */
export function placed({ x, y }, ...parts) {
  return svg("g", { transform: `translate(${x} ${y})` }, ...parts);
}

/**
 * What Plotly has drawn in a node. Its own `toImage` would draw all of it again first.
 * @param {PlotlyNode} plot
 */
export function copyOfPlot(plot) {
  const copy = svg("g");
  for (const layer of plot.querySelectorAll(".main-svg"))
    copy.append(...layer.cloneNode(true).childNodes);
  for (const unseen of copy.querySelectorAll(".draglayer, g:empty")) unseen.remove();
  return copy;
}

/**
 * Cut a strip off the top of a box, or with a negative height off its bottom.
 * @param {Box} box what is left afterward @param {number} height @returns {Box}
 */
export function cutStrip(box, height) {
  const strip = { ...box, height: Math.abs(height) };
  box.height -= strip.height;
  if (height > 0) box.y += height;
  else strip.y += box.height;
  return strip;
}
