// Pieces of SVG paths, in pixels.
import { svg } from "../dom.js";

/** @import { Attributes } from "../dom.js" */

/** @param {Point} pixel */
export const at = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;
/** @param {Point[]} pixels */
export const polyline = (pixels) => (pixels.length ? `M${pixels.map(at).join("L")}` : "");
/** @param {Point} pixel @param {number} r */
export const ring = ([x, y], r) =>
  `M${at([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @param {string} color @param {number} width */
export const outline = (color, width) => ({ fill: "none", stroke: color, "stroke-width": width });

/**
 * @param {string} name @param {string} d @param {string} color @param {number} width
 * @param {Attributes} more
 */
export function stroke(name, d, color, width, more = {}) {
  return svg("path", { class: name, d, ...outline(color, width), ...more });
}

/**
 * The corners of the smallest convex shape around some pixels (Andrew's monotone chain).
 * @param {Point[]} pixels
 */
export function hullOf(pixels) {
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

/**
 * A loop around some pixels, at the distance `r` from their hull.
 * @param {Point[]} pixels @param {number} r
 */
export function loopAround(pixels, r) {
  const hull = hullOf(pixels);
  const sides = hull.flatMap(([x, y], i) => {
    const [u, v] = hull[(i + 1) % hull.length];
    const length = Math.hypot(u - x, v - y);
    if (length < 0.3) return [];
    const [dx, dy] = [(r * (v - y)) / length, (r * (x - u)) / length];
    return [{ from: at([x + dx, y + dy]), to: at([u + dx, v + dy]) }];
  });
  if (sides.length < 2) return pixels.length ? ring(pixels[0], r) : "";
  const rounded = sides.map(
    ({ to }, i) => `L${to}A${r} ${r} 0 0 1 ${sides[(i + 1) % sides.length].from}`,
  );
  return `M${sides[0].from}${rounded.join("")}z`;
}
