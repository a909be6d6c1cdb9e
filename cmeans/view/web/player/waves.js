// While clusters grow by density: what a sample is, and how far the last wave's sources reach.
import { ovalOf } from "./ovals.js";
import { at, stroke } from "./paths.js";

/** @import { Overlay } from "./overlay.js" */
/** @import { Replay, Frame } from "./replay.js" */

/** @typedef {"core" | "border" | "noise" | "unreached"} Role */

const FEW_CIRCLES = 12;

/** @param {Replay} replay @param {Frame} frame @param {number} sample @returns {Role | undefined} */
export function roleOf({ run, labels }, { wave }, sample) {
  if (!wave) return undefined;
  if (labels[sample] < 0) return wave.settled ? "noise" : "unreached";
  return run.density?.core[sample] ? "core" : "border";
}

/** @param {Overlay} overlay @returns {{ below: Node[], above: Node[] }} */
export function waveShapes(overlay) {
  const { frame, replay, scene, plot, project, theme, zoom } = overlay;
  const [around, radius] = [frame.wave?.around, replay.run.density?.radius];
  if (!around?.length || !radius) return { below: [], above: [] };
  const { dims } = plot;
  const count = around.length / dims;
  const matrix = Array.from({ length: dims ** 2 }, (_, i) => (i % (dims + 1) ? 0 : radius));
  const shapes = Array.from({ length: count }, (_, i) => {
    const center = [...around.subarray(i * dims, (i + 1) * dims)];
    if (dims > 1) return ovalOf(scene.surface, center, matrix, count === 1);
    const [[left, y], [right]] = [-radius, radius].map((gap) => project([center[0] + gap]));
    const half = overlay.radius + 9 * zoom;
    return { edge: `M${at([left, y - half])}H${right}v${2 * half}H${left}z`, near: "" };
  });
  const edges = shapes.map(({ edge }) => edge).join("");
  const newest = frame.iteration - 1; // an iteration is the growth of one cluster
  const isPlain = newest < 0 || overlay.view.has("classes");
  const color = isPlain ? theme.soft : theme.color(replay.palettePlace(newest));
  const isFew = count <= FEW_CIRCLES;
  const lines = edges + shapes.map(({ near }) => near).join("");
  const line = { "stroke-opacity": isFew ? 0.9 : 0.5, "data-count": count };
  return {
    below: [stroke("", edges, "none", 0, { fill: color, "fill-opacity": 0.14 * overlay.wash })],
    above: [stroke("cm-reach", lines, color, (isFew ? 1.5 : 1) * zoom, line)],
  };
}
