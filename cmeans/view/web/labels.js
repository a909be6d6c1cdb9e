// Finding room for the labels of a picture, all in pixels.
//
// A label stands beside its mark, where it covers nothing and no other mark is as near. Failing
// that it stands farther off, with a thin line to its mark. Failing that too, it is left out.
import { clamp, svg } from "./dom.js";
import { plainSymbols, svgSymbols } from "./symbols.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Theme } from "./theme.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Box from its top left */
/**
 * @typedef {object} Mark a disc that labels keep clear of. A line is a row of them.
 * @property {Point} at
 * @property {number} r
 * @property {"sample" | "center" | "line" | "crowd"} kind a crowd's samples may have to be covered
 * @property {string} [owner] the key of its label
 */
/**
 * @typedef {object} Label
 * @property {string} key the same from one picture to the next
 * @property {string} text
 * @property {number} size
 * @property {Mark[]} anchors the marks that it may stand beside, the best first
 * @property {boolean} [needed] it is bold, chooses first, and takes the least bad place if it must
 * @property {boolean} [symbols] whether to typeset them, which a user's text must not be
 */
/**
 * @typedef {object} Spot
 * @property {Label} label
 * @property {Box} box
 * @property {Point[]} leader the line from the mark, or no points
 * @property {number} way which anchor, direction and distance
 */

// Below and above come first, then the sides, and then all between.
const BEARINGS = [4, 12, 0, 8, 14, 2, 10, 6, 13, 3, 11, 5, 15, 1, 9, 7].map((sixteenth) => [
  Math.cos((sixteenth * Math.PI) / 8),
  Math.sin((sixteenth * Math.PI) / 8),
]);
// In units of the label's size: how far it stands off, and what tells one mark from the next.
const REACHES = [0, 1.1];
const NEEDED_REACHES = [...REACHES, 2.2, 3.6, 5.5];
const CLEARLY_FARTHER = 0.45;
const LONGEST_NAME = 9;
// What is held against a place. Only a needed label takes one with a fault.
const COSTS = { moving: 3, displacing: 2, reaching: 5, crowd: 10, fault: 100 };

/** @type {CanvasRenderingContext2D | null | undefined} */
let ruler;

/** @param {string} text @param {number} size @param {string} font */
export function textWidth(text, size, font, bold = false) {
  ruler ??= document.createElement("canvas").getContext("2d");
  if (!ruler) return size * text.length;
  ruler.font = `${bold ? 700 : 400} ${size}px ${font}`;
  return ruler.measureText(text).width;
}

/** @param {Box} box @param {Point} pixel @returns {Point} */
const nearestIn = (box, [x, y]) => [
  clamp(x, box.x, box.x + box.width),
  clamp(y, box.y, box.y + box.height),
];
/** @param {Point} a @param {Point} b */
export const pixelsApart = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
/** @param {Box} box @param {Pick<Mark, "at" | "r">} mark */
export function gapTo({ x, y, width, height }, { at, r }) {
  const across = Math.max(x - at[0], 0, at[0] - x - width);
  const down = Math.max(y - at[1], 0, at[1] - y - height);
  return Math.sqrt(across * across + down * down) - r;
}
/** @param {Box} box @returns {Point} */
const middleOf = (box) => [box.x + box.width / 2, box.y + box.height / 2];
/** Two labels need more air beside each other than above. @param {Box} a @param {Box} b */
const collide = (a, b) =>
  a.x < b.x + b.width + 5 &&
  b.x < a.x + a.width + 5 &&
  a.y < b.y + b.height + 1 &&
  b.y < a.y + a.height + 1;

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function partWay(from, to, share) {
  return from.map((start, axis) => start + share * (to[axis] - start));
}

/** @param {Point} from @param {Point} to @param {string} [owner] @returns {Mark[]} */
export function lineMarks(from, to, owner) {
  const count = clamp(Math.ceil(pixelsApart(from, to) / 5), 1, 200);
  return Array.from({ length: count + 1 }, (_, i) => {
    return { at: partWay(from, to, i / count), r: 1.5, kind: "line", owner };
  });
}

/**
 * The marks and labels of named samples. Those on one spot share a label.
 * @param {{ name: string, at: Point, r: number, needed?: boolean }[]} samples
 * @param {number} size @param {string} font
 */
export function sampleLabels(samples, size, font) {
  const spots = samples.map(({ at }) => samples.findIndex((one) => pixelsApart(at, one.at) < 1));
  return [...new Set(spots)].map((spot) => {
    const together = samples.filter((_, sample) => spots[sample] === spot);
    const [key, needed] = [`sample ${spot}`, together.find((one) => one.needed)];
    const r = Math.max(...together.map((one) => one.r));
    const all = together.map(({ name }) => name).join(", ");
    const fits = textWidth(all, size, font) <= LONGEST_NAME * size;
    const others = together.length > 1 ? ` +${together.length - 1}` : "";
    const text = fits ? all : shortened((needed ?? together[0]).name, size, font) + others;
    /** @type {Mark} */
    const mark = { at: samples[spot].at, r, kind: "sample", owner: key };
    return { key, text, size, anchors: [mark], needed: Boolean(needed) };
  });
}

/**
 * A long name loses its middle, since names often differ only at one end.
 * @param {string} name @param {number} size @param {string} font
 */
function shortened(name, size, font) {
  const [letters, width] = [[...name], textWidth(name, size, font)];
  if (width <= LONGEST_NAME * size) return name;
  const kept = Math.floor((letters.length * (LONGEST_NAME - 1) * size) / width);
  const tail = Math.ceil(kept / 3);
  return [...letters.slice(0, kept - tail), "…", ...letters.slice(letters.length - tail)].join("");
}

/** Places the labels of one picture. Each stays where it last stood, for as long as it can. */
export class Labeler {
  /** @type {Map<string, Spot>} */ spots = new Map();
  asked = "";

  /**
   * @param {Label[]} labels @param {Mark[]} marks @param {Box} area @param {string} font
   * @returns {Map<string, Spot>} by key, for the labels that found room
   */
  place(labels, marks, area, font) {
    const asked = JSON.stringify([labels, marks, area, font]);
    if (asked === this.asked) return this.spots;
    const room = new LabelRoom(marks, area, font, this.spots);
    const seen = labels.filter(({ anchors }) => anchors.some(({ at }) => room.holds(at)));
    for (const label of seen) if (label.needed) room.seat(label);
    for (const label of seen) room.keep(label);
    for (const reach of REACHES) for (const label of seen) room.seat(label, [reach]);
    this.asked = asked;
    this.spots = room.taken;
    return this.spots;
  }
}

/** One picture, as it fills with labels. */
class LabelRoom {
  /** @type {Map<string, Spot>} */ taken = new Map();

  /**
   * @param {Mark[]} marks @param {Box} area @param {string} font @param {Map<string, Spot>} before
   */
  constructor(marks, area, font, before) {
    this.marks = marks;
    this.area = area;
    this.font = font;
    this.before = before;
  }

  /** @param {Point} pixel */
  holds(pixel) {
    return gapTo(this.area, { at: pixel, r: 0 }) === 0;
  }

  /** Leave a label as it stood, if that is right beside its mark. @param {Label} label */
  keep(label) {
    const way = this.before.get(label.key)?.way;
    if (way !== undefined) this.seat(label, [0], way);
  }

  /**
   * Give a label the best of its places, or just the one `only`.
   * @param {Label} label @param {number[]} reaches @param {number} [only]
   */
  seat(label, reaches = NEEDED_REACHES, only = undefined) {
    if (this.taken.has(label.key)) return;
    const { key, size, anchors, needed } = label;
    const text = label.symbols ? plainSymbols(label.text) : label.text;
    const extent = [textWidth(text, size, this.font, needed), size];
    let least = needed ? Infinity : COSTS.fault;
    for (const [index, anchor] of anchors.entries()) {
      const range = anchor.r + extent[0] + size * (Math.max(...reaches) + 5);
      const near = this.marks.filter(({ at, r }) => pixelsApart(at, anchor.at) < range + r);
      // A sample in a center's ring is named from outside the ring, and the other way around.
      const hosts = near.filter((mark) => shelters(mark, anchor));
      const others = near.filter((mark) => !hosts.includes(mark));
      for (const reach of reaches)
        for (const [turn, bearing] of BEARINGS.entries()) {
          const way = (index * 10 + NEEDED_REACHES.indexOf(reach)) * BEARINGS.length + turn;
          const moves = way !== this.before.get(key)?.way;
          let cost = COSTS.reaching * reach + COSTS.moving * Number(moves) + index / 2 + turn / 20;
          if (cost >= least || way !== (only ?? way)) continue;
          const box = boxBeside(anchor, hosts, bearing, reach * size, extent);
          const leader = reach ? leaderTo(box, anchor) : [];
          const spot = { label, box, leader, way };
          cost += this.costOf(spot, anchor, others, least - cost);
          if (cost >= least) continue;
          least = cost;
          this.taken.set(key, spot);
        }
    }
  }

  /**
   * Counting stops at `limit`, which most places soon pass.
   * @param {Spot} spot @param {Mark} anchor @param {Mark[]} marks @param {number} limit
   */
  costOf({ label, box, leader }, anchor, marks, limit) {
    const path = leader.length ? lineMarks(leader[0], leader[1]) : [];
    const inside =
      this.holds([box.x, box.y]) && this.holds([box.x + box.width, box.y + box.height]);
    let [faults, cost] = [inside ? 0 : 20, 0];
    for (const mark of marks) {
      if (cost + COSTS.fault * Math.ceil(faults) >= limit) return Infinity;
      const gap = gapTo(box, mark);
      if (mark.kind === "crowd") cost += gap < 0 ? (label.needed ? COSTS.crowd : COSTS.fault) : 0;
      else if (gap < 0.5) faults += mark.kind === "line" ? 0.5 : 4;
      else if (mark.owner === label.key || (mark.kind === "line") !== (anchor.kind === "line"))
        continue;
      else if (!path.length) faults += Number(seemsToName(box, mark, anchor, label.size));
      else if (gap < CLEARLY_FARTHER * label.size) faults += 1;
      else faults += Number(path.some(({ at }) => pixelsApart(at, mark.at) < mark.r + 1));
    }
    for (const [key, other] of this.taken) {
      if (key === label.key) continue;
      const theirs = other.leader.length ? lineMarks(other.leader[0], other.leader[1]) : [];
      if (collide(box, other.box)) faults += 6;
      faults += Number(path.some((mark) => gapTo(other.box, mark) < 0));
      faults += Number(theirs.some((mark) => gapTo(box, mark) < 0));
    }
    for (const [key, other] of this.before)
      if (key !== label.key && collide(box, other.box)) cost += COSTS.displacing;
    return cost + COSTS.fault * Math.ceil(faults);
  }
}

/** Whether one is a sample and the other a center, and they overlap. @param {Mark} a @param {Mark} b */
function shelters(a, b) {
  const kinds = [a.kind, b.kind];
  return (
    kinds.includes("sample") && kinds.includes("center") && pixelsApart(a.at, b.at) < a.r + b.r
  );
}

/** @param {Box} box @param {Mark} rival @param {Mark} anchor @param {number} size */
function seemsToName(box, rival, anchor, size) {
  // The eye also pairs a long name with whatever lies by its middle.
  const middle = middleOf(box);
  const central = pixelsApart(middle, rival.at) < pixelsApart(middle, anchor.at);
  const margin =
    CLEARLY_FARTHER * Math.min(size, box.width) * (central && rival.kind !== "line" ? 3 : 1);
  return gapTo(box, rival) < gapTo(box, anchor) + margin;
}

/**
 * A box in one direction from a mark, `reach` beyond it and its hosts.
 * @param {Mark} anchor @param {Mark[]} hosts @param {Point} bearing @param {number} reach
 * @param {number[]} extent @returns {Box}
 */
function boxBeside({ at: [x, y], r }, hosts, [dx, dy], reach, [width, height]) {
  /** @param {number} distance */
  const boxAt = (distance) => ({
    x: x + distance * dx + (width / 2) * (clamp(1.5 * dx, -1, 1) - 1),
    y: y + distance * dy + (height / 2) * (clamp(1.5 * dy, -1, 1) - 1),
    width,
    height,
  });
  let distance = r + 2;
  while (hosts.some((host) => gapTo(boxAt(distance), host) < 1)) distance += 1.5;
  return boxAt(distance + reach);
}

/** @param {Box} box @param {Mark} anchor */
function leaderTo(box, { at, r }) {
  const end = nearestIn(box, at);
  return [partWay(at, end, r / pixelsApart(at, end)), end];
}

/**
 * A label and its leader, as SVG.
 * @param {Spot} spot @param {string} color @param {Theme} theme @param {Attributes} attributes
 */
export function drawLabel({ label, box, leader }, color, theme, attributes) {
  const [x, y] = middleOf(box);
  const halo = { stroke: theme.paper, "stroke-width": 3, "paint-order": "stroke" };
  const font = { "font-size": label.size, "font-weight": label.needed ? 700 : 400 };
  const place = { x, y, dy: "0.35em", "text-anchor": "middle", "stroke-linejoin": "round" };
  const text = label.symbols ? svgSymbols(label.text) : label.text;
  const line = { class: "cm-leader", points: leader.join(" "), stroke: color, "stroke-width": 0.8 };
  return [
    ...(leader.length ? [svg("polyline", line)] : []),
    svg("text", { ...place, fill: color, ...halo, ...font, ...attributes }, text),
  ];
}
