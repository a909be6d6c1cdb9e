// The clusters' marker shapes, for the pictures whose samples Plotly does not draw.
import { svg } from "./dom.js";

/** @import { Attributes } from "./dom.js" */

/**
 * The corners of a polygon around 0, rotated by a fraction of a full `turn`.
 * @param {number} corners @param {number} turn @param {number[]} radii
 */
const polygon = (corners, turn, radii) =>
  Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [2 * Math.PI * (i / corners + turn), radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

/** @type {Record<string, Point[]>} */
const CORNERS = {
  circle: polygon(20, 0, [1]),
  square: polygon(4, 1 / 8, [1.25]),
  diamond: polygon(4, 0, [1.3]),
  "triangle-up": polygon(3, 0, [1.4]),
  "triangle-down": polygon(3, 1 / 2, [1.4]),
  cross: polygon(12, -1 / 24, [1.25, 1.25, 0.5]),
  x: polygon(12, 1 / 12, [1.25, 1.25, 0.5]),
  star: polygon(10, 0, [1.5, 0.65]),
};

/** @param {string} shape by Plotly's name */
export function cornersOf(shape) {
  return CORNERS[shape.replace("-open", "")];
}

/**
 * A marker's path, from its middle.
 * @param {string} shape @param {number} radius
 */
function outlineOf(shape, radius) {
  const [r, across] = [radius.toFixed(2), (2 * radius).toFixed(2)];
  if (shape.startsWith("circle"))
    return `m-${r} 0a${r} ${r} 0 1 0 ${across} 0a${r} ${r} 0 1 0-${across} 0`;
  const corners = cornersOf(shape);
  const sides = corners.map((corner, i) =>
    corner.map((x, axis) => (radius * (x - (corners[i - 1]?.[axis] ?? 0))).toFixed(2)).join(" "),
  );
  return `m${sides.join(" ")}z`;
}

/**
 * Like markers as one path, which is drawn many times faster than a path for each.
 * @param {Point[]} pixels @param {string} shape @param {number} radius @param {string} color
 * @param {Attributes} more
 */
export function markers(pixels, shape, radius, color, more = {}) {
  const outline = outlineOf(shape, radius);
  const d = pixels.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}${outline}`).join("");
  const paint = shape.endsWith("-open")
    ? { fill: "none", stroke: color, "stroke-width": Math.min(1.2, radius / 3).toFixed(2) }
    : { fill: color };
  return svg("path", { d, ...paint, ...more });
}
