// Colors and marker shapes. PALETTE comes from palette.py. A cluster's place in it picks both.

/** @typedef {ReturnType<typeof themeOf>} Theme */

/**
 * The theme of the page around an element.
 * @param {Element} node
 */
export function themeOf(node) {
  const style = getComputedStyle(node);
  // An element that a change of page has just removed has no color.
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? [0, 0, 0]).map(Number);
  const mode = red + green + blue > 384 ? "dark" : "light";
  const { clusters, ...rest } = PALETTE[mode];
  /** @param {number} place */
  const color = (place) => (place < 0 ? rest.muted : clusters[place % clusters.length]);
  return { ...rest, mode, color, font: style.fontFamily };
}

/** @param {number} place @param {number} dims */
export function shapeOf(place, dims) {
  const shapes = dims === 3 ? PALETTE.shapes3d : PALETTE.shapes;
  return shapes[Math.max(place, 0) % shapes.length];
}

/** @param {number} place @param {number} dims */
export function glyphOf(place, dims) {
  return PALETTE.glyphs[shapeOf(place, dims)];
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

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
