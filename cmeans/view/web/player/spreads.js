// A mixture's Gaussians: bell curves on a line, ellipses in a plane, and ellipsoids in space.
import { ovalOf } from "./ovals.js";
import { polyline, stroke } from "./paths.js";

/** @import { Overlay } from "./overlay.js" */

const BELL = Array.from({ length: 81 }, (_, i) => (i - 40) / 10); // in standard deviations
const RINGED_UP_TO = 12; // ellipsoids

/**
 * @param {Overlay} overlay @param {Point} center
 * @param {ArrayLike<number>} spreads of all `count` clusters @param {number} position
 */
export function spreadOf({ scene, project }, center, spreads, position, count = 1) {
  const size = spreads.length / count;
  const own = Array.from({ length: size }, (_, i) => spreads[position * size + i]);
  if (center.length > 1) return ovalOf(scene.surface, center, own, count <= RINGED_UP_TO);
  const [deviation, height] = own;
  const room = project([0])[1] - scene.surface.area().y;
  const pixels = BELL.map((z) => {
    const [x, y] = project([center[0] + z * deviation]);
    return [x, y - room * Math.min(height * Math.exp(-(z ** 2) / 2), 2)];
  });
  return { edge: polyline(pixels), near: "", far: "" };
}

/**
 * Their insides go below the samples, and their lines above.
 * @param {Overlay} overlay @returns {{ below: Node[], above: Node[] }}
 */
export function spreadShapes(overlay) {
  const { scene, centers, theme, zoom, many } = overlay;
  const spreads = scene.placed ? undefined : scene.shownSpreads;
  if (!spreads) return { below: [], above: [] };
  const ovals = centers.map((center, i) => spreadOf(overlay, center, spreads, i, centers.length));
  const wash = { "fill-opacity": 0.1 * overlay.wash };
  const width = (many ? 1.2 : 2) * zoom;
  return {
    below: ovals.flatMap(({ edge, far }, i) => [
      stroke("", edge, "none", 0, { fill: overlay.color(i), ...wash }),
      stroke("", far, overlay.color(i), zoom, { "stroke-opacity": 0.3, "stroke-dasharray": "3 3" }),
    ]),
    above: ovals.flatMap(({ edge, near }, i) => [
      stroke("", near, overlay.color(i), zoom, { "stroke-opacity": 0.65 }),
      stroke("", edge, theme.paper, width + 2, { "stroke-opacity": 0.5 }),
      stroke("cm-spread", edge, overlay.color(i), width),
    ]),
  };
}
