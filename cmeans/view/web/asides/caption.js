// The line of text under a picture in an aside.
import { svg } from "../dom.js";
import { textWidth } from "../labels.js";

/** @import { Scene } from "../player/scene.js" */

const CAPTION_SIZE = 13;

/** @param {Scene} scene */
export const captionHeight = ({ zoom }) => 1.6 * CAPTION_SIZE * zoom;

/**
 * The first of some texts that fits the width, or else the last in smaller letters.
 * @param {string[]} texts @param {Scene} scene @param {number} width @param {number} top
 */
export function asideCaption(texts, { theme, zoom }, width, top) {
  const usual = CAPTION_SIZE * zoom;
  /** @param {string} text */
  const fit = (text) => Math.min(1, (width - 4) / textWidth(text, usual, theme.font));
  const text = texts.find((one) => fit(one) === 1) ?? texts[texts.length - 1];
  const place = { x: width / 2, y: top + 1.2 * usual, "text-anchor": "middle" };
  return svg("text", { ...place, "font-size": usual * fit(text), fill: theme.soft }, text);
}
