// Pictures of a chart, a map and a gallery.
import { Chart } from "../chart.js";
import { svg } from "../dom.js";
import { cardMarkers, shapeOfCards } from "../gallery.js";
import { markers } from "../markers.js";
import { shapeOf } from "../theme.js";
import { copyOfPlot, cutStrip, PAD, placed } from "./easel.js";
import { LEADING, legend, paragraph, titleLine } from "./writing.js";

/** @import { Box } from "../labels.js" */
/** @import { Theme } from "../theme.js" */
/** @import { Easel } from "./easel.js" */

/** @typedef {{ parts: Node[], height: number }} Figure */

const TITLE_HEIGHT = 30;
const CARD = { width: 190, gap: 12, line: 18 };

/**
 * A chart that is small on screen, among others, gets more height on its own.
 * @param {Easel} easel @param {ChartSpec} spec @param {number} width @returns {Promise<Figure>}
 */
async function chartFigure(easel, spec, width) {
  const height = Math.max(spec.height, Math.round(width / 2));
  const chart = Object.assign(new Chart(easel.node), { zoom: 1.15 });
  easel.hold(chart.node, { width, height });
  try {
    await chart.update({ ...spec, height });
    return { parts: [copyOfPlot(chart.node)], height };
  } finally {
    chart.destroy();
  }
}

/**
 * The map, above what each of its letters stands for.
 * @param {Easel} easel @param {MapSpec} spec @param {number} width @returns {Promise<Figure>}
 */
async function mapFigure(easel, spec, width) {
  const [wide, tall] = [spec.x, spec.y].map((ticks) => ticks[ticks.length - 1] - ticks[0]);
  const fitting = Math.min(spec.chart.height, Math.round(((width - 50) * tall) / wide + 60));
  const { parts, height } = await chartFigure(easel, { ...spec.chart, height: fitting }, width);
  const annotations = /** @type {{ text: string }[]} */ (spec.chart.layout.annotations ?? []);
  const letters = annotations.map(({ text }) => `${text} · `);
  const keys = spec.outcomes.filter((text) => letters.some((letter) => text.startsWith(letter)));
  const box = { x: 0, y: height, width, height: Math.ceil(keys.length / 3) * 13 * LEADING + 1 };
  const type = { size: 13, color: easel.theme.ink };
  const entries = keys.map((text) => ({ text: `${text}\u2003` }));
  return {
    parts: [...parts, ...legend(entries, box, type)],
    height: Math.ceil(height + box.height),
  };
}

/**
 * @param {GallerySpec} gallery @param {CardSpec} card @param {Box} box @param {number} dotsHeight
 * @param {Theme} theme
 */
function cardFigure(gallery, card, box, dotsHeight, theme) {
  const edge = { stroke: card.highlight ? theme.ink : theme.rule, fill: "none", rx: 10 };
  const frame = svg("rect", { ...box, ...edge });
  const area = cutStrip(box, dotsHeight);
  const dots = cardMarkers(gallery, card, area).map(({ place, pixels, radius, isCenter }) => {
    const shape = shapeOf(place, 2, theme.mode);
    const ringed = { stroke: theme.ink, "stroke-width": radius / 4, "stroke-linejoin": "round" };
    const fill = theme.mode === "print" ? theme.paper : theme.color(place);
    const paint = isCenter ? { ...ringed, fill } : { "fill-opacity": 0.8 };
    return markers(pixels, shape, radius, theme.color(place), paint);
  });
  const text = { ...box, x: box.x + 10, width: box.width - 20 };
  const title = [card.mark?.[0], card.title].filter(Boolean).join(" · ");
  const small = { size: 12.5, color: theme.soft };
  const lines = [card.badge, ...card.lines, card.group].filter(Boolean);
  return [
    frame,
    card.picture
      ? svg("image", { ...area, y: area.y + 8, height: area.height - 12, href: card.picture })
      : svg("svg", area, dots),
    ...titleLine(title, "", cutStrip(text, CARD.line + 2), { size: 14, color: theme.ink }),
    ...lines.flatMap((line) => paragraph(line, cutStrip(text, CARD.line), small)),
  ];
}

/** @param {Easel} easel @param {GallerySpec} spec @param {number} width @returns {Figure} */
function galleryFigure({ theme }, spec, width) {
  const { cards } = spec;
  const rows = Math.ceil(cards.length / Math.max(1, Math.floor(width / CARD.width)));
  const abreast = Math.ceil(cards.length / rows);
  const across = Math.min((width + CARD.gap) / abreast, 2 * CARD.width);
  const dotsHeight = Math.round((across - CARD.gap) / shapeOfCards(spec));
  const lines = cards.map((card) => [card.badge, ...card.lines, card.group].filter(Boolean).length);
  const height = dotsHeight + CARD.line * (1 + Math.max(...lines)) + 8;
  const left = (width + CARD.gap - across * abreast) / 2;
  const parts = cards.flatMap((card, i) => {
    const [x, y] = [left + (i % abreast) * across, Math.floor(i / abreast) * (height + CARD.gap)];
    return cardFigure(spec, card, { x, y, width: across - CARD.gap, height }, dotsHeight, theme);
  });
  return { parts, height: rows * (height + CARD.gap) - CARD.gap };
}

/** What a figure is called. @param {ChartSpec | GallerySpec | MapSpec} spec */
export function labelOf(spec) {
  return spec.kind === "map" ? spec.chart.label : spec.label;
}

/**
 * @param {Easel} easel @param {ChartSpec | GallerySpec | MapSpec} spec @param {number} width
 * @param {boolean} titled
 */
export async function figurePicture(easel, spec, width, titled) {
  const inner = width - 2 * PAD;
  const { parts, height } =
    spec.kind === "gallery"
      ? galleryFigure(easel, spec, inner)
      : await (spec.kind === "map"
          ? mapFigure(easel, spec, inner)
          : chartFigure(easel, spec, inner));
  const top = { x: PAD, y: PAD, width: inner, height: titled ? TITLE_HEIGHT : 0 };
  const type = { size: 16, color: easel.theme.ink, bold: true };
  return easel.picture(
    width,
    top.height + height + 2 * PAD,
    titled && paragraph(labelOf(spec), top, type),
    placed({ x: PAD, y: PAD + top.height }, parts),
  );
}
