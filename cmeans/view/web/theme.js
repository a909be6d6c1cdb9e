// Colors and marker shapes. PALETTE comes from palette.py. A cluster's place in it picks both.

/** @typedef {"light" | "dark" | "print"} Mode */
/** @typedef {ReturnType<typeof themeOf>} Theme */

/**
 * The theme of the page around an element, or the palette that a picture is drawn in.
 * @param {Element} node
 */
export function themeOf(node) {
  const style = getComputedStyle(node);
  // An element that a change of page has just removed has no color.
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? [0, 0, 0]).map(Number);
  const given = node.closest("[data-palette]")?.getAttribute("data-palette");
  const mode = /** @type {Mode} */ (given ?? (red + green + blue > 384 ? "dark" : "light"));
  const { clusters, ...rest } = PALETTE[mode];
  /** @param {number} place */
  const color = (place) => (place < 0 ? rest.muted : clusters[place % clusters.length]);
  /** @type {(place: number) => string | undefined} The color that the data gives; see paints.js. */
  const paint = () => undefined;
  return { ...rest, mode, color, paint, font: style.fontFamily };
}

/** @param {number} place @param {number} dims @param {Mode} [mode] */
export function shapeOf(place, dims, mode) {
  const colored = dims === 3 ? PALETTE.shapes3d : PALETTE.shapes;
  const shapes = mode === "print" ? PALETTE.shapesInPrint : colored;
  return shapes[Math.max(place, 0) % shapes.length];
}

/** A shape that can also be hollow, and is not like a cross. @param {number} place @param {number} dims */
export function solidShapeOf(place, dims) {
  const all = dims === 3 ? PALETTE.shapes3d : PALETTE.shapes;
  const shapes = all.filter((shape) => !/cross|open/.test(shape));
  return shapes[Math.max(place, 0) % shapes.length];
}

/**
 * `share` of the first #rrggbb color, and the rest of the second.
 * @param {string} first @param {string} second @param {number} share
 */
export function blend(first, second, share) {
  /** @param {string} color @param {number} at */
  const channel = (color, at) => parseInt(color.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map(
    (at) => share * channel(first, at) + (1 - share) * channel(second, at),
  );
  return `rgb(${mixed.map(Math.round)})`;
}

/**
 * The gray for a #rrggbb or an rgba() color. With a `depth` below 1 it is paler.
 * @param {string} color
 */
export function grayOf(color, depth = 1) {
  const hex = color
    .match(/^#(..)(..)(..)$/)
    ?.slice(1)
    .map((pair) => parseInt(pair, 16));
  const [red, green, blue, alpha = 1] = hex ?? color.match(/[\d.]+/g)?.map(Number) ?? [];
  const gray = Math.round(255 - depth * (255 - 0.3 * red - 0.59 * green - 0.11 * blue));
  return Number.isNaN(gray) ? color : `rgba(${gray},${gray},${gray},${alpha})`;
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
