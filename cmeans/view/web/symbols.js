// Typesetting symbols such as J_c. The patterns that find them come from symbols.py.
import { el, svg } from "./dom.js";

/** @typedef {(symbol: string) => void} Explain */

/**
 * The pieces of a text: plain strings, and the nodes that `draw` makes of each symbol.
 * @param {string} text @param {(letter: string, subscript: string) => (Node | string)[]} draw
 */
function mapSymbols(text, draw, pattern = SYMBOL) {
  const pieces = text.split(new RegExp(pattern)); // plain, letter, subscript, plain, …
  return pieces.flatMap((piece, i) => {
    if (i % 3 === 0) return [piece];
    return i % 3 === 1 ? draw(piece, pieces[i + 1]) : [];
  });
}

/** @param {string} letter @param {string} subscript */
function symbolNodes(letter, subscript) {
  return [el("i", {}, letter), el("sub", {}, subscript)];
}

/**
 * A sentence with its symbols typeset. With `explain`, a tap on a symbol calls it.
 * @param {string} text @param {Explain} [explain]
 */
export function typeset(text, explain) {
  return mapSymbols(text, (letter, subscript) => {
    const symbol = symbolNodes(letter, subscript);
    if (!explain) return [el("span", {}, symbol)];
    const onclick = () => explain(`${letter}_${subscript}`);
    return [el("button", { class: "cm-symbol", onclick }, symbol)];
  });
}

/**
 * The content of an SVG text, with its symbols typeset. Firefox has no baseline-shift, so the
 * subscript steps down, and a space of no width steps back up.
 * @param {string} text
 */
export function svgSymbols(text) {
  return mapSymbols(text, (letter, subscript) => [
    svg("tspan", { "font-style": "italic" }, letter),
    svg("tspan", { dy: "0.3em", "font-size": "75%" }, subscript),
    svg("tspan", { dy: "-0.3em", "font-size": "75%" }, "\u200b"),
  ]);
}

/**
 * For a tooltip or a screen reader, which take no markup: J_c becomes Jc.
 * @param {string} text
 */
export function plainSymbols(text) {
  return mapSymbols(text, (letter, subscript) => [letter, subscript]).join("");
}

/**
 * Like `typeset`, but any letter may have indices: z_j, u_ji, ‖x_i − p_j‖. No line ends inside
 * "k = 2" or "(0, 0)".
 * @param {string} text
 */
export function typesetLesson(text) {
  const joined = text.replace(/ = |\(\S+, \S+\)/g, (whole) => whole.replaceAll(" ", "\u00a0"));
  return mapSymbols(joined, symbolNodes, INDEXED_LETTER).flatMap((piece) =>
    typeof piece === "string" ? typeset(piece) : [piece],
  );
}
