// The sorted distances by which ε is chosen. The samples below its line are the core samples.
import { polyline, stroke } from "../player/paths.js";
import { AsideAxis } from "./axis.js";

/** @import { Scene } from "../player/scene.js" */
/** @import { Size } from "./asides.js" */

/** @param {DistancesSpec} spec @param {Scene} scene @param {Size} size */
const distanceAxis = (spec, scene, size) =>
  new AsideAxis(spec, scene, size, size.height > 130 * scene.zoom ? 1.2 : 0.3);

/** @param {DistancesSpec} spec @param {Scene} scene @param {Size} size */
export function paintDistances(spec, scene, size) {
  const { theme, zoom } = scene;
  const axis = distanceAxis(spec, scene, size);
  const { heights, line } = spec;
  // The first distance that is off the scale ends the curve at the top.
  const count = heights.findIndex((height) => axis.y(height) < axis.top) + 1 || heights.length;
  const pixels = Array.from(heights.subarray(0, count), (height, i) => [
    axis.left + (axis.width * (i + 0.5)) / heights.length,
    Math.max(axis.y(height), axis.top),
  ]);
  const core = pixels.slice(0, spec.cores);
  const round = { "stroke-linejoin": "round", "stroke-linecap": "round" };
  const under = core.length ? `${polyline(core)}V${axis.bottom}H${core[0][0]}z` : "";
  const middle = [axis.left + axis.width / 2, axis.bottom + axis.font];
  const hasFoot = middle[1] + axis.font / 2 <= size.height;
  const right = core.at(-1)?.[0] ?? 0;
  const corner = core.find(([x]) => x >= right - axis.widthOf(spec.core) - 8);
  const isRoomy = corner && corner !== core[0] && corner[1] < axis.bottom - 1.5 * axis.font;
  const inShade = { "text-anchor": "end", fill: theme.accent };
  return [
    ...axis.draw(),
    stroke("", under, "none", 0, { fill: theme.accent, "fill-opacity": 0.1 }),
    stroke("", polyline(pixels), theme.muted, 2 * zoom, round),
    stroke("cm-core", polyline(core), theme.accent, 2.4 * zoom, round),
    ...(isRoomy ? [axis.text(spec.core, right - 5, axis.bottom - 0.8 * axis.font, inShade)] : []),
    ...axis.level(line, false),
    ...(hasFoot ? [axis.text(spec.foot, middle[0], middle[1], { "text-anchor": "middle" })] : []),
  ];
}

/**
 * The distance at a height in the picture, with no more digits than a pixel can tell.
 * @param {DistancesSpec} spec @param {Scene} scene @param {Size} size @param {number} y
 */
export function distanceAt(spec, scene, size, y) {
  const share = distanceAxis(spec, scene, size).shareAt(y);
  return share > 0 && share <= 1.05 ? Number((share * spec.top).toPrecision(2)) : null;
}
