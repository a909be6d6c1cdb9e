// The tree of merges, as far as the step has come. At the end it shows the cut, and the rest faintly.
import { markers } from "../markers.js";
import { stroke } from "../player/paths.js";
import { AsideAxis, FULL_HEIGHT } from "./axis.js";

/** @import { Scene } from "../player/scene.js" */
/** @import { Size } from "./asides.js" */

const LONGEST_LEAF = 9; // letters of a name that stands upright
const DOTTED_FROM = 2; // pixels between two leaves

/** @type {WeakMap<DendrogramSpec, Float64Array>} */
const branchings = new WeakMap();

/**
 * Where each node stands from left to right, from 0 to 1, so that no two branches cross.
 * @param {DendrogramSpec} spec
 */
function nodePlaces(spec) {
  const known = branchings.get(spec);
  if (known) return known;
  const { pairs, ids } = spec;
  const n = (ids.length + 1) / 2;
  const places = new Float64Array(ids.length);
  const waiting = [ids.length - 1];
  for (let leaves = 0, node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    if (node < n) places[node] = (leaves++ + 0.5) / n;
    else waiting.push(pairs[2 * (node - n) + 1], pairs[2 * (node - n)]);
  }
  for (let m = 0; m < n - 1; m++)
    places[n + m] = (places[pairs[2 * m]] + places[pairs[2 * m + 1]]) / 2;
  branchings.set(spec, places);
  return places;
}

/**
 * The id of the cluster that each node is part of after so many merges.
 * @param {DendrogramSpec} spec @param {number} made
 */
function ownersAfter({ pairs, ids, heights }, made) {
  const [owners, n] = [Int32Array.from(ids), heights.length + 1];
  for (let m = made - 1; m >= 0; m--)
    owners[pairs[2 * m]] = owners[pairs[2 * m + 1]] = owners[n + m];
  return owners;
}

/** @param {DendrogramSpec} spec @param {Scene} scene @param {Size} size */
export function paintDendrogram(spec, scene, size) {
  const { pairs, heights, cut } = spec;
  const { theme, zoom, replay } = scene;
  const n = heights.length + 1;
  const made = Math.min(Math.max(scene.frame.step, 0), spec.merges);
  const isCut = made === spec.merges;
  const highest = isCut
    ? FULL_HEIGHT
    : heights.subarray(0, made).reduce((a, b) => Math.max(a, b), 0);
  const scale = spec.scales.find((one) => one.zoom * highest <= FULL_HEIGHT) ?? spec.scales[0];
  const { axis, names, isUpright } = leafRoom({ ...spec, ticks: scale.ticks }, scene, size);
  const [places, owners] = [nodePlaces(spec), ownersAfter(spec, made)];
  /** @param {number} node */
  const x = (node) => Math.round(10 * (axis.left + places[node] * axis.width)) / 10;
  /** @param {number} node */
  const y = (node) => Math.round(10 * axis.y(node < n ? 0 : scale.zoom * heights[node - n])) / 10;
  // Each leg ends at its own node, so a merge that is lower than an earlier one hangs down.
  /** @param {number} m */
  const bracket = (m) => {
    const [a, b] = [pairs[2 * m], pairs[2 * m + 1]];
    return `M${x(a)} ${y(a)}V${y(n + m)}H${x(b)}V${y(b)}`;
  };
  /** @param {number} node */
  const placeOf = (node) => replay.palettePlace(owners[node]);
  /** @param {number} place */
  const colorOf = (place) => (scene.view.has("classes") ? theme.soft : theme.color(place));
  /** @type {Map<number, string>} */
  const branches = new Map();
  // Thousands of merges lie within a few hundred pixels. Of those in one, the highest is enough.
  const tallest = new Float64Array(Math.ceil(size.width) + 1).fill(Infinity);
  for (let m = made - 1; m >= 0; m--) {
    let d = "";
    if (n > 2 * axis.width && Math.abs(x(pairs[2 * m]) - x(pairs[2 * m + 1])) < 1) {
      const column = Math.floor(x(n + m));
      if (y(n + m) >= tallest[column]) continue;
      tallest[column] = y(n + m);
      d = `M${x(n + m)} ${y(0)}V${y(n + m)}`;
    }
    branches.set(placeOf(n + m), (branches.get(placeOf(n + m)) ?? "") + (d || bracket(m)));
  }
  const gap = axis.width / n;
  const width = zoom * Math.min(2, Math.max(1, gap / 3));
  const rest = Array.from({ length: isCut ? n - 1 - made : 0 }, (_, i) => bracket(made + i));
  const isMerged = new Uint8Array(2 * n - 1).fill(isCut ? 1 : 0);
  for (const node of pairs.subarray(0, 2 * made)) isMerged[node] = 1;
  /** @type {Map<number, Point[]>} */
  const leaves = new Map();
  for (let leaf = 0; leaf < n && gap >= DOTTED_FROM; leaf++) {
    const [place, pixel] = [isMerged[leaf] ? placeOf(leaf) : -1, [x(leaf), y(leaf)]];
    leaves.get(place)?.push(pixel) ?? leaves.set(place, [pixel]);
  }
  const radius = Math.min(4 * zoom, 0.45 * gap);
  const newest = scene.frame.merge && made ? bracket(made - 1) : "";
  const round = { "stroke-linejoin": "round", "stroke-linecap": "round" };
  const isLevel = isCut && cut.height !== null;
  const corner = { "text-anchor": "end", fill: theme.ink, "font-weight": 700 };
  return [
    ...axis.draw(),
    stroke("cm-unmerged", rest.join(""), theme.muted, width, { "stroke-dasharray": "2 3" }),
    ...[...branches].map(([place, d]) => stroke("cm-branches", d, colorOf(place), width)),
    stroke("cm-merged", newest, theme.ink, width + 1.4 * zoom, round),
    ...[...leaves].map(([place, pixels]) =>
      markers(pixels, scene.shapeOf(place), radius, colorOf(place)),
    ),
    ...names.map((name, leaf) => {
      const [u, v] = [x(leaf), axis.bottom + (isUpright ? 0.7 : 1.1) * axis.font];
      const turned = { "text-anchor": "end", transform: `rotate(-90 ${u} ${v})` };
      const type = { class: "cm-leaf", "font-size": Math.min(axis.font, 1.1 * gap) };
      return axis.text(name, u, v, {
        ...type,
        ...(isUpright ? turned : { "text-anchor": "middle" }),
      });
    }),
    ...(isLevel ? axis.level({ height: cut.height ?? 0, text: cut.text }, true) : []),
    ...(isCut && !isLevel
      ? [axis.text(cut.text, axis.left + axis.width, axis.top - 4, corner)]
      : []),
  ];
}

/**
 * The leaves' names lie level if they fit, or else stand upright, or else are left out.
 * @param {DendrogramSpec & { ticks: TickSpec[] }} spec @param {Scene} scene @param {Size} size
 */
function leafRoom(spec, scene, size) {
  const bare = new AsideAxis(spec, scene, size, 0.5);
  const gap = bare.width / spec.names.length;
  if (!spec.names.length || gap < 0.65 * bare.font)
    return { axis: bare, names: [], isUpright: false };
  const names = spec.names.map((name) => {
    const letters = [...name];
    return letters.length > LONGEST_LEAF ? `${letters.slice(0, LONGEST_LEAF - 1).join("")}…` : name;
  });
  const widest = Math.max(...names.map((name) => bare.widthOf(name)));
  const isUpright = widest + 3 > gap;
  const foot = isUpright ? 0.6 + widest / (1.3 * bare.font) : 1.3;
  return { axis: new AsideAxis(spec, scene, size, foot), names, isUpright };
}
