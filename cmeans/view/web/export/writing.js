// Text in a picture. SVG breaks no lines, so that is done here.
import { svg } from "../dom.js";
import { textWidth } from "../labels.js";
import { markers } from "../markers.js";
import { plainSymbols, svgSymbols } from "../symbols.js";

/** @import { Box } from "../labels.js" */

/** @typedef {{ size: number, color: string, bold?: boolean, end?: boolean }} Type */
/**
 * @typedef {object} Key an entry of a legend
 * @property {string} text
 * @property {string} [color]
 * @property {string} [shape] of a marker before the text
 * @property {string} [dashes] of a line before the text
 */

// The page's font does not travel with a file. Every system has one of these, or its twin.
export const PICTURE_FONT = "Arial, Helvetica, 'PingFang SC', 'Microsoft YaHei', sans-serif";
export const LEADING = 1.35;
const SMALLEST = 6;
// Where a line may end: after a word, or after a Chinese character with its punctuation.
const WORDS = /[（“]?(?:\p{sc=Han}|(?:[^\s\p{sc=Han}（“，。；：、]| = )+|.)[，。；：、）”]*\s*/gsu;

/** @param {string} text @param {number} size */
const widthOf = (text, size, bold = false) =>
  textWidth(plainSymbols(text), size, PICTURE_FONT, bold);

/** @param {(Node | string)[]} content @param {Point} at @param {Type} type */
function textAt(content, [x, y], { size, color, bold, end }) {
  const font = { "font-size": size.toFixed(1), "font-weight": bold && 700, fill: color };
  const place = { x: x.toFixed(1), y: (y + size).toFixed(1), "text-anchor": end && "end" };
  return svg("text", { ...place, ...font }, content);
}

/**
 * Put things on lines, in the largest letters up to `size` with which they fit the box.
 * @template Item
 * @param {Item[]} items @param {Box} box @param {number} size
 * @param {(item: Item, size: number) => number} measure
 * @returns {{ size: number, lines: { item: Item, x: number }[][] }}
 */
function flow(items, box, size, measure) {
  /** @type {{ item: Item, x: number }[][]} */
  const lines = [];
  let [x, widest] = [Infinity, 0];
  for (const item of items) {
    const width = measure(item, size);
    if (x + width > box.width) {
      lines.push([]);
      x = 0;
    }
    lines[lines.length - 1].push({ item, x });
    x += width;
    widest = Math.max(widest, x);
  }
  const fits = lines.length * size * LEADING <= box.height + 0.5 && widest <= box.width;
  return fits || size <= SMALLEST ? { size, lines } : flow(items, box, size - 0.5, measure);
}

/**
 * A text from the top of a box, with its symbols typeset.
 * @param {string} text @param {Box} box @param {Type} type
 */
export function paragraph(text, box, type) {
  const words = [...(text.match(WORDS) ?? [])];
  const { size, lines } = flow(words, box, type.size, (word, at) => widthOf(word, at, type.bold));
  return lines.map((line, index) => {
    const content = svgSymbols(line.map(({ item }) => item).join(""));
    const at = [box.x + (type.end ? box.width : 0), box.y + index * size * LEADING];
    return textAt(content, at, { ...type, size });
  });
}

/**
 * A title on the left of one line, and a figure on its right.
 * @param {string} title @param {string} figure @param {Box} box @param {Type} type
 */
export function titleLine(title, figure, box, type) {
  const [left, right] = [`${title}\u2003`, figure].map((text) => widthOf(text, type.size, true));
  const size = type.size * Math.min(1, box.width / (left + right));
  const bold = { ...type, size, bold: true };
  return [
    textAt(svgSymbols(title), [box.x, box.y], bold),
    textAt(svgSymbols(figure), [box.x + box.width, box.y], { ...bold, end: true }),
  ];
}

/** @param {Key[]} keys @param {Box} box @param {Type} type */
export function legend(keys, box, type) {
  /** @param {Key} key @param {number} size */
  const indent = (key, size) => size * (key.shape ? 1.2 : key.dashes ? 2.4 : 0);
  const { size, lines } = flow(
    keys,
    box,
    type.size,
    (key, at) => indent(key, at) + widthOf(key.text, at) + at,
  );
  return lines.flatMap((line, index) =>
    line.flatMap(({ item: key, x: offset }) => {
      const [x, y] = [box.x + offset, box.y + index * size * LEADING];
      const { shape, dashes, color = type.color } = key;
      const middle = y + 0.65 * size;
      const stroke = { stroke: color, "stroke-width": 2.2, "stroke-dasharray": dashes };
      return [
        ...(shape ? [markers([[x + 0.45 * size, middle]], shape, 0.36 * size, color)] : []),
        ...(dashes ? [svg("path", { d: `M${x} ${middle}h${2 * size}`, ...stroke })] : []),
        // Beside a marker stands the name of a cluster or a class, which is the user's text.
        textAt(shape ? [key.text] : svgSymbols(key.text), [x + indent(key, size), y], {
          ...type,
          size,
        }),
      ];
    }),
  );
}
