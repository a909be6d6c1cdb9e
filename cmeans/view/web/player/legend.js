// What a scene's legend says, and the line on screen that says it.
import { el, phrase } from "../dom.js";
import { textWidth } from "../labels.js";
import { legendName } from "./lettering.js";

/** @import { Scene } from "./scene.js" */

const LEGEND_UP_TO = 12;
const ENTRY_WIDTH = 58; // pixels, at its briefest
const ROOMY = 46; // ems; a narrower legend has two lines for a run that has keys of its own

/**
 * What the marks on the samples mean, as far as this step has them.
 * @param {Scene} scene @param {Record<string, string>} words
 */
export function legendKeys({ frame, view, highlights, percents, theme }, words) {
  const isShaded = frame.cells && view.has("cells") && theme.mode !== "print";
  return [
    ...(frame.keys ?? []),
    view.has("wrong") && frame.majority && `× ${words.wrong_key}`,
    highlights.disputed?.length && `□ ${words.disputed_key}`,
    frame.widths && words.chance_key,
    frame.step === 0 && isShaded && words.cells_key,
    percents && words.pale_key,
    frame.moved.length && `◯ ${words.changed_key}`,
  ].filter((text) => typeof text === "string");
}

/**
 * The clusters or the classes, each with its place in the palette. What only counts them has none.
 * @param {Scene} scene @param {Record<string, string>} words @param {number} width
 * @returns {{ text: string, place?: number }[]}
 */
export function legendEntries(scene, words, width) {
  const { plot, view, frame, replay } = scene;
  if (view.has("classes")) {
    const count = plot.classNames.length - LEGEND_UP_TO;
    const names = plot.classNames.slice(0, LEGEND_UP_TO).map((text, place) => ({ place, text }));
    return count > 0 ? [...names, { text: phrase(words.left_out, { count }) }] : names;
  }
  if (!frame.ids.length || frame.ids.length > Math.min(LEGEND_UP_TO, width / ENTRY_WIDTH))
    return frame.count ? [{ text: frame.count }] : [];
  return frame.ids.map((id, position) => {
    const name = legendName(scene, id, words, width);
    const text = frame.sizes ? phrase(words.sized, { name, size: frame.sizes[position] }) : name;
    return { place: replay.palettePlace(id), text };
  });
}

/** It has one height all through a run, so that the plot holds still. */
export class Legend {
  node = el("div", { class: "cm-legend" });
  said = "";
  em = 13; // pixels

  /** Before the plot is measured. @param {RunSpec[]} runs of all panels @param {number} width */
  makeRoom(runs, width) {
    this.em = parseFloat(getComputedStyle(this.node).fontSize) || this.em;
    this.node.toggleAttribute(
      "data-tall",
      width < ROOMY * this.em && runs.some((run) => run.frames.at(-1)?.keys || run.frames[0].keys),
    );
  }

  /** @param {Scene} scene @param {Record<string, string>} words @param {number} width */
  show(scene, words, width) {
    // A run's own keys matter more than the word "Cluster" before each number.
    const own = scene.frame.keys ?? [];
    /** A little too much, with the gaps and the larger glyphs. @param {string[]} texts */
    const widthOf = (texts) =>
      textWidth(texts.join(""), this.em, scene.theme.font) + (16 + 0.6 * this.em) * texts.length;
    const taken = widthOf(own);
    const left = Math.min(width, (this.node.hasAttribute("data-tall") ? 2 : 1) * width - taken);
    const spans = legendEntries(scene, words, left).map(({ place, text }) => {
      if (place === undefined) return el("span", {}, text);
      const style = `color:${scene.theme.color(place)}`;
      return el("span", {}, el("i", { style }, PALETTE.glyphs[scene.shapeOf(place)]), text);
    });
    for (const text of legendKeys(scene, words)) {
      const [, glyph, rest] = text.match(/^([●○✕✚•]) (.*)/) ?? [];
      spans.push(el("span", {}, glyph ? [el("i", {}, glyph), rest] : text));
    }
    const said = [width, this.em, ...spans.map((span) => span.innerHTML)].join();
    if (said === this.said) return;
    this.said = said;
    this.node.replaceChildren(...spans);
    // Measuring makes the browser lay out the page, so it is left for a legend that may be too long.
    if (widthOf(spans.map((span) => span.textContent)) > 0.9 * width)
      this.tellLeftOut(spans, words);
  }

  /**
   * The entries that do not fit give way to their number, which names them on hover.
   * @param {HTMLElement[]} spans @param {Record<string, string>} words
   */
  tellLeftOut(spans, words) {
    const { bottom, height } = this.node.getBoundingClientRect();
    /** @param {HTMLElement} span */
    const isOutside = (span) => span.getBoundingClientRect().top + span.offsetHeight / 2 > bottom;
    const first = height ? spans.findIndex(isOutside) : -1;
    if (first < 0) return;
    const sign = this.node.appendChild(el("span", { class: "cm-left-out" }));
    for (let kept = first; kept >= 0; kept--) {
      const rest = spans.slice(kept);
      for (const span of rest) span.remove();
      sign.textContent = phrase(words.left_out, { count: rest.length });
      sign.title = rest.map((span) => span.textContent).join("\n");
      if (!isOutside(sign)) return;
    }
  }
}
