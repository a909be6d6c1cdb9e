// While clusters merge: a loop around each, and a bold one around the newest.
import { loopAround, stroke } from "./paths.js";

/** @import { Overlay } from "./overlay.js" */

const LOOPED_UP_TO = 150; // clusters of several samples; more would be a tangle

/** @param {Overlay} overlay @returns {{ below: Node[], above: Node[] }} */
export function mergeShapes(overlay) {
  const { frame, replay, theme, view, zoom } = overlay;
  if (!frame.merge) return { below: [], above: [] };
  const { kept, alone } = frame.merge;
  /** @type {Map<number, number[]>} */
  const members = new Map();
  replay.labels.forEach((id, sample) => {
    if (id >= 0) members.get(id)?.push(sample) ?? members.set(id, [sample]);
  });
  const r = overlay.radius * 1.2 + 4 * zoom;
  /** @param {number[]} samples */
  const loop = (samples, gap = r) =>
    loopAround(
      samples.map((sample) => overlay.samplePixel(sample)),
      gap,
    );
  /** @type {Map<string, string>} */
  const loops = new Map();
  for (const [id, samples] of members.size <= LOOPED_UP_TO ? members : []) {
    const color = view.has("classes") ? theme.soft : theme.color(replay.palettePlace(id));
    loops.set(color, (loops.get(color) ?? "") + loop(samples));
  }
  const wash = { "fill-opacity": 0.13 * overlay.wash, "stroke-opacity": 0.55 };
  const below = [...loops].map(([fill, d]) => stroke("cm-loops", d, fill, 1, { fill, ...wash }));
  const newest = members.get(kept ?? -1);
  if (!newest) return { below, above: [] };
  // The smaller of the two that merged is the one whose samples changed.
  const changed = alone
    ? [...frame.changed].filter((sample) => replay.labels[sample] === kept)
    : [];
  const joined = changed.length < newest.length ? changed : [];
  const edge = loop(newest, r + 3 * zoom);
  const above = [
    stroke("cm-joined", loop(joined, r - 1), theme.ink, 1.2 * zoom, { "stroke-dasharray": "4 3" }),
    stroke("", edge, theme.paper, 5 * zoom, { "stroke-opacity": 0.7 }),
    stroke("cm-merged", edge, theme.ink, 2.2 * zoom, { "data-count": newest.length }),
  ];
  return { below, above };
}
