// What a scene's labels say, and what they keep clear of. labels.js finds their places.
import { phrase } from "../dom.js";
import { Labeler, lineMarks, partWay, pixelsApart, sampleLabels, textWidth } from "../labels.js";

/** @import { Label, Mark } from "../labels.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Scene } from "./scene.js" */

const CROWD_UP_TO = 1000; // among more samples, no place is much better than another
const NUMBERED_UP_TO = 12; // more centers have their numbers outside only where there is room
const FEW_CHANGED = 3; // a step that moves no more samples than this is about them
const LEGEND = { entry: 130, mark: 32, font: 13.1 }; // pixels; a mark is a glyph with its gaps
const NAME_SHARE = 0.5; // of the plot's width, the most that a name beside a center takes
const FEWEST_LETTERS = 9; // of a name in the legend, with its number
const ALONG_A_TIE = [0.5, 0.65, 0.35, 0.8, 0.2];

/** @type {WeakMap<Scene, Labeler>} */
const labelers = new WeakMap();
/** @type {WeakMap<Scene, Set<string>>} */
const mentioned = new WeakMap();

/**
 * Keep the names in sight that a text speaks of, such as x1 or #9. A bare number may be anything.
 * @param {Scene} scene @param {string} text
 */
export function mention(scene, text) {
  mentioned.set(scene, new Set(text.match(/[A-Za-z#]\d+/g)));
}

/**
 * Such as "Cluster 2", or "2 · Regulars" if the user has named it.
 * @param {Scene} scene @param {number} id
 * @param {Record<string, string>} words
 */
export function clusterName({ replay, frame }, id, words) {
  return replay.givenName(id, frame) || phrase(words.cluster, { number: id + 1 });
}

/**
 * In a legend of one line: the name, cut short if need be, or else only the number.
 * @param {Scene} scene @param {number} id
 * @param {Record<string, string>} words @param {number} width
 */
export function legendName(scene, id, words, width) {
  const { replay, frame, theme } = scene;
  const { ids, sizes } = frame;
  const given = ids.map((one) => [...replay.givenName(one, frame)]);
  const longest = Math.max(...given.map(({ length }) => length));
  if (!longest && width >= LEGEND.entry * (ids.length + 1)) return clusterName(scene, id, words);
  for (let most = longest && Math.max(longest, FEWEST_LETTERS); most >= FEWEST_LETTERS; most--) {
    const names = given.map((letters, i) => {
      return letters.length > most ? cutTo(letters, most) : clusterName(scene, ids[i], words);
    });
    const line = names.map((name, i) => phrase(words.sized, { name, size: sizes?.[i] ?? "" }));
    const room = textWidth(line.join(""), LEGEND.font, theme.font) + LEGEND.mark * ids.length;
    if (room * scene.zoom <= width) return names[ids.indexOf(id)];
  }
  return String(id + 1);
}

/**
 * The labels' places by key, for the centers at rest. So nothing dodges a center on its way.
 * @param {Overlay} overlay
 */
export function lettering(overlay) {
  const { scene } = overlay;
  const [centers, ties, names] = [centerLabels(overlay), tieLabels(overlay), nameLabels(overlay)];
  const labels = [...centers.labels, ...ties.labels, ...names];
  if (!labels.length) return new Map();
  const marks = [
    ...centers.marks,
    ...ties.marks,
    ...names.flatMap(({ anchors }) => anchors),
    ...crowdMarks(overlay),
  ];
  const labeler = labelers.get(scene) ?? new Labeler();
  labelers.set(scene, labeler);
  return labeler.place(labels, marks, scene.surface.area(), overlay.theme.font);
}

/**
 * A center's number stands outside it if it is hollow, or is one of a few and lies under another.
 * So does a name that the user has given.
 * @param {Overlay} overlay
 */
function centerLabels(overlay) {
  const { scene, resting, frame, zoom, centerRadius: r } = overlay;
  /** @type {Mark[]} */
  const discs = resting.map((point, position) => {
    return { at: overlay.centerPixel(point), r, kind: "center", owner: `center ${position}` };
  });
  // Beside the end of the run, its start would only repeat the names.
  const isBefore = scene.view.has("both") && frame.step <= 0;
  const isNamed = discs.length <= NUMBERED_UP_TO && !scene.placed && !isBefore;
  const labels = discs.flatMap((disc, position) => {
    const hidden = discs.slice(position + 1).some(({ at }) => pixelsApart(at, disc.at) < 1.4 * r);
    const name = isNamed && scene.replay.givenName(frame.ids[position], frame);
    if (!name && !overlay.hollow && (overlay.many || !hidden)) return [];
    const size = (overlay.cramped || (name && scene.small) ? 13 : name ? 14 : 16) * zoom;
    const room = NAME_SHARE * scene.surface.area().width;
    const text = name ? cutToFit(name, room, size, overlay.theme.font) : overlay.numberOf(position);
    return [
      {
        key: `center ${position}`,
        text,
        size,
        anchors: [disc],
        needed: discs.length <= NUMBERED_UP_TO,
      },
    ];
  });
  /** @type {Mark[]} */
  const gone = overlay.vanished.map(({ point }) => {
    return { at: overlay.centerPixel(point), r, kind: "center" };
  });
  const stems = resting.flatMap((point, position) =>
    overlay.lift ? lineMarks(overlay.project(point), discs[position].at) : [],
  );
  // On a line, a name beside its sample would stand at another value.
  const ends = overlay.plot.dims === 1 ? overlay.scene.plane.ranges()[0] : [];
  const axis = ends.length ? lineMarks(overlay.project([ends[0]]), overlay.project([ends[1]])) : [];
  return { labels, marks: [...discs, ...gone, ...stems, ...axis] };
}

/** @param {string} name @param {number} room @param {number} size @param {string} font */
function cutToFit(name, room, size, font) {
  const [letters, width] = [[...name], textWidth(name, size, font, true)];
  return width <= room ? name : cutTo(letters, Math.floor((letters.length * room) / width));
}

/** @param {string[]} letters @param {number} most */
function cutTo(letters, most) {
  const kept = letters.slice(0, most - 1).join("");
  return `${kept.trimEnd()}…`;
}

/** @param {Overlay} overlay */
function tieLabels(overlay) {
  const { visit, zoom } = overlay;
  if (!visit) return { labels: [], marks: [] };
  const sample = overlay.project(visit.point);
  /** @type {Mark[]} */
  const marks = overlay.few ? [] : [{ at: sample, r: overlay.visitedRadius, kind: "sample" }];
  /** @type {Label[]} */
  const labels = visit.ties.map(({ point, text }, index) => {
    const [key, end] = [`tie ${index}`, overlay.centerPixel(point)];
    marks.push(...lineMarks(sample, end, key), { at: end, r: 6, kind: "line", owner: key });
    /** @type {Mark[]} */
    const anchors = ALONG_A_TIE.map((share) => {
      return { at: partWay(sample, end, share), r: 4 * zoom, kind: "line" };
    });
    const size = (overlay.cramped ? 12 : 15) * zoom;
    return { key, text, size, anchors, needed: true, symbols: true };
  });
  return { labels, marks };
}

/** @param {Overlay} overlay @returns {Label[]} */
function nameLabels(overlay) {
  const { scene, visit, moved } = overlay;
  if (!overlay.few || scene.editing) return [];
  const reach = reachOf(overlay);
  const visited = visit && overlay.project(visit.point);
  const samples = [...scene.replay.labels.keys()].map((sample) => {
    const at = overlay.samplePixel(sample);
    const ringed =
      sample === scene.highlights.picked || Boolean(visited && pixelsApart(at, visited) < 0.5);
    const changed = moved.includes(sample);
    const ring = ringed ? overlay.visitedRadius + 1 : changed ? overlay.changedRadius : 0;
    const name = scene.nameOf(sample);
    const needed =
      ringed || (changed && moved.length <= FEW_CHANGED) || mentioned.get(scene)?.has(name);
    return { name, at, r: Math.max(ring, reach), needed };
  });
  return sampleLabels(samples, 12 * overlay.zoom, overlay.theme.font);
}

/**
 * How far a sample's marker reaches: a square has corners, and Plotly draws larger ones in 3D.
 * @param {Overlay} overlay
 */
function reachOf({ radius, plot, frame, scene }) {
  // While a start is picked, samples are as large as their chance. All leave room for the largest.
  const sizes = frame.widths ? scene.groups().flatMap(({ marker }) => marker.size) : [];
  if (frame.merge) return 1.2 * radius + 6 * scene.zoom; // as far as the loop around its cluster
  return (Math.max(2 * radius, ...sizes) / 2) * (plot.dims === 3 ? 1.7 : 1.2);
}

/** Samples that have no names. @param {Overlay} overlay @returns {Mark[]} */
function crowdMarks(overlay) {
  const { labels } = overlay.replay;
  if ((overlay.few && !overlay.scene.editing) || labels.length > CROWD_UP_TO) return [];
  const r = reachOf(overlay);
  return Array.from(labels, (_, sample) => {
    return { at: overlay.samplePixel(sample), r, kind: "crowd" };
  });
}
