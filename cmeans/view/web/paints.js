// Colors that come from the data: a photo's pixels, and clusters that have their centers' colors.

/** @import { Scene } from "./player/scene.js" */
/** @import { Theme } from "./theme.js" */

const LEAST_CONTRAST = 1.5; // of a sample or a line against the paper

/** @param {string} color as #rrggbb */
const channelsOf = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

/** @param {ArrayLike<number>} channels */
const hexOf = (channels) =>
  `#${Array.from(channels, (x) => Math.round(x).toString(16).padStart(2, "0")).join("")}`;

/** WCAG's relative luminance, plus 0.05. @param {ArrayLike<number>} channels */
function lightOf(channels) {
  const linear = Array.from(channels, (x) => ((x / 255 + 0.055) / 1.055) ** 2.4);
  return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

/**
 * The color itself, or just so much darker or lighter that it can be seen on the paper.
 * @param {ArrayLike<number>} channels @param {Pick<Theme, "paper">} theme
 */
function visibleOn(channels, theme) {
  const paper = lightOf(channelsOf(theme.paper));
  let moved = Array.from(channels);
  while (Math.abs(Math.log(lightOf(moved) / paper)) < Math.log(LEAST_CONTRAST))
    moved = moved.map((x) => x + 0.03 * ((paper > 0.5 ? 0 : 255) - x));
  return hexOf(moved);
}

/**
 * The theme, with the present frame's own colors for its clusters if it has any. `paint` gives one
 * exactly, for a shape with an outline.
 * @param {Theme} theme @param {Scene} scene @returns {Theme}
 */
export function withPaints(theme, { frame, replay, view }) {
  const paints = frame.step < 0 ? replay.run.frames[0].paints : frame.paints;
  if (!paints?.length || view.has("classes") || theme.mode === "print") return theme;
  const own = new Map(frame.ids.map((id, i) => [replay.palettePlace(id), paints[i]]));
  const visible = new Map([...own].map(([at, paint]) => [at, visibleOn(channelsOf(paint), theme)]));
  return {
    ...theme,
    color: (place) => visible.get(place) ?? theme.color(place),
    paint: (place) => own.get(place),
  };
}

/** Black or white, whichever is more legible on a color. @param {string} paint */
export function inkOn(paint) {
  return lightOf(channelsOf(paint)) > 0.229 ? "#000000" : "#ffffff";
}

/**
 * Each sample's red, green and blue at the present frame: its cluster's, or else its own.
 * @param {Scene} scene @param {PhotoSpec} photo
 */
function colorsAt({ frame, replay: { labels } }, { colors }) {
  const ofCluster = meanColors(labels, colors);
  for (const [i, paint] of frame.paints?.entries() ?? [])
    ofCluster.set(frame.ids[i], channelsOf(paint));
  const present = colors.slice();
  labels.forEach((id, sample) => {
    present.set(ofCluster.get(id) ?? [], 3 * sample);
  });
  return present;
}

/** @type {WeakMap<Scene, { frame: FrameSpec, colors: Uint8Array }>} */
const lastColors = new WeakMap();

/** The same, worked out once for all the scene's groups and its aside. @param {Scene} scene @param {PhotoSpec} photo */
export function presentColors(scene, photo) {
  let last = lastColors.get(scene);
  if (last?.frame !== scene.frame) last = { frame: scene.frame, colors: colorsAt(scene, photo) };
  lastColors.set(scene, last);
  return last.colors;
}

/**
 * For the clusters that a frame does not name, which may be thousands.
 * @param {Int32Array} labels @param {Uint8Array} colors
 */
function meanColors(labels, colors) {
  /** @type {Map<number, number[]>} */
  const sums = new Map();
  labels.forEach((id, sample) => {
    const sum = sums.get(id) ?? [0, 0, 0, 0];
    for (let i = 0; i < 4; i++) sum[i] += i < 3 ? colors[3 * sample + i] : 1;
    if (id >= 0) sums.set(id, sum);
  });
  return new Map(
    [...sums].map(([id, [r, g, b, n]]) => [id, [r, g, b].map((x) => Math.round(x / n))]),
  );
}

/**
 * A color for each of a photo's samples, where one color would not do for them all.
 * @param {Scene} scene @param {number} place @param {number[]} samples
 */
export function pixelColors(scene, place, samples) {
  const { plot, replay, theme } = scene;
  if (!plot.photo || theme.mode === "print") return undefined;
  const isOneCluster = samples.every((i) => replay.labels[i] === replay.labels[samples[0]]);
  if (isOneCluster && theme.paint(place)) return undefined;
  const colors = presentColors(scene, plot.photo);
  return samples.map((sample) => visibleOn(colors.subarray(3 * sample, 3 * sample + 3), theme));
}
