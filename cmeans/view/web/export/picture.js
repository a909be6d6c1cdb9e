// The current step as one SVG or PNG picture.
import { svg } from "../dom.js";
import { textWidth } from "../labels.js";
import { legendEntries } from "../player/panel.js";
import { svgSymbols } from "../symbols.js";
import { save } from "./saving.js";

/** @import { Child } from "../dom.js" */
/** @import { Scene } from "../player/scene.js" */

const FOOTER_HEIGHT = 52;

/**
 * The page's font does not travel with a file, so each text is held to the width that it has now.
 * @param {SVGSVGElement} layer
 */
function copyOf(layer) {
  const copy = /** @type {SVGSVGElement} */ (layer.cloneNode(true));
  const texts = layer.querySelectorAll("text");
  copy.querySelectorAll("text").forEach((text, index) => {
    text.setAttribute("textLength", texts[index].getComputedTextLength().toFixed(1));
    text.setAttribute("lengthAdjust", "spacingAndGlyphs");
  });
  return copy;
}

/** @param {Scene} scene @param {Record<string, string>} words */
async function compose(scene, words) {
  const { clientWidth: width, clientHeight: height } = scene.canvas;
  const { theme, frame } = scene;
  const plot = await Plotly.toImage(scene.canvas, {
    format: "svg",
    width,
    height,
    imageDataOnly: true,
  });
  const samples = new DOMParser().parseFromString(plot, "image/svg+xml").documentElement;
  const [below, above] = scene.layers.map(copyOf);
  const legend = legendEntries(scene, words).flatMap(({ glyph, color, text }) => [
    svg("tspan", { fill: color }, `${glyph} `),
    svg("tspan", {}, `${text}\u2003`),
  ]);
  /**
   * A line of the footer, in smaller letters if it is too long.
   * @param {number} y @param {number} size @param {Child[]} content
   */
  const line = (y, size, content) => {
    const text = svg("text", { x: 12, y: height + y, fill: theme.ink }, content);
    const needed = textWidth(text.textContent ?? "", size, "sans-serif");
    text.setAttribute("font-size", (size * Math.min(1, (width - 24) / needed)).toFixed(1));
    return text;
  };
  return svg(
    "svg",
    {
      width,
      height: height + FOOTER_HEIGHT,
      viewBox: `0 0 ${width} ${height + FOOTER_HEIGHT}`,
      "font-family": theme.font,
    },
    svg("rect", { width: "100%", height: "100%", fill: theme.paper }),
    [below, samples, above],
    line(16, 12, legend),
    line(40, 15, svgSymbols(`${frame.title}\u2003${frame.score}`)),
  );
}

/** @param {Scene} scene @param {Record<string, string>} words @param {string} format */
export async function savePicture(scene, words, format) {
  const markup = new XMLSerializer().serializeToString(await compose(scene, words));
  const name = `cmeans-step-${scene.frame.step}.${format}`;
  if (format === "svg") return save(new Blob([markup], { type: "image/svg+xml" }), name);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return save(await canvas.convertToBlob(), name);
}
