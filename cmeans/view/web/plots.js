// What every Plotly plot here has in common.
import { el } from "./dom.js";
/** @import { Attributes } from "./dom.js" */
/** @import { Theme } from "./theme.js" */

export const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

/** @param {Attributes} attributes */
export function plotlyNode(attributes) {
  return /** @type {PlotlyNode} */ (el("div", attributes));
}

/**
 * Text for Plotly, which would read tags, entities and templates in it. In 3D it reads only tags.
 * @param {string} text
 */
export function literal(text, dims = 2) {
  if (dims === 3) return text.replaceAll("<", "<\u200b");
  return text.replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @param {Theme} theme @param {HTMLElement} node */
export function baseLayout(theme, node, zoom = 1) {
  return {
    width: Math.max(node.clientWidth, 80),
    height: Math.max(node.clientHeight, 80),
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: theme.font, size: 12 * zoom, color: theme.soft },
    showlegend: false,
    hovermode: false,
  };
}

/** @param {Theme} theme */
export function baseAxis(theme) {
  // Plotly would write 60k and 200B. These give 60,000 and 2×10¹¹.
  const numbers = { exponentformat: "power", minexponent: 6, separatethousands: true };
  return { gridcolor: theme.grid, linecolor: theme.grid, zeroline: false, ...numbers };
}

/**
 * The pixels that the numbers beside an upright axis need, more for 60,000 or 0.0002 than for 20.
 * @param {number[]} range
 */
export function tickRoom(range) {
  const size = Math.max(...range.map(Math.abs));
  return size >= 1e4 || size < 0.01 ? 44 : size >= 1e3 || size < 0.1 ? 30 : 20;
}
