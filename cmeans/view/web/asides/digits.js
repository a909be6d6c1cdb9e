// Centers and samples as small gray pictures.
import { phrase, svg } from "../dom.js";
import { asideCaption, captionHeight } from "./caption.js";

/** @import { Scene } from "../player/scene.js" */
/** @import { Size } from "./asides.js" */

const TILE_SHARE = 0.84; // of its place in the grid
const WIDEST_PLACE = 130;
const TIP_TILE = 80;

/**
 * One of the tiles, as ink on paper.
 * @param {TilesSpec} tiles @param {number} number @param {string} color of the ink
 * @param {{ x?: number, y?: number, width: number, height: number }} box
 */
function tileOf({ width, height, ink }, number, color, box) {
  const pixels = [...ink.subarray(number * width * height, (number + 1) * width * height)];
  const squares = pixels.map((gray, i) => {
    const d = `M${i % width} ${Math.floor(i / width)}h1v1h-1z`;
    return gray > 0 && svg("path", { d, "fill-opacity": (gray / 255).toFixed(2) });
  });
  const look = { fill: color, "shape-rendering": "crispEdges", class: "cm-tile" };
  return svg("svg", { ...box, viewBox: `0 0 ${width} ${height}`, ...look }, squares);
}

/** For a sample's tip, if it is a picture. @param {Scene} scene @param {number} sample */
export function sampleTile({ plot, theme }, sample) {
  const box = { width: TIP_TILE, height: TIP_TILE };
  return plot.tiles ? [tileOf(plot.tiles, sample, theme.ink, box)] : [];
}

/**
 * The grid in which so many pictures are largest, each with a line of text above it.
 * @param {number} count @param {number} width @param {number} height @param {number} line
 */
function tileGrid(count, width, height, line) {
  const grids = Array.from({ length: count }, (_, i) => {
    const rows = i + 1;
    const columns = Math.ceil(count / rows);
    return { rows, columns, side: Math.max(1, Math.min(width / columns, height / rows - line)) };
  });
  return grids.reduce((best, grid) => (grid.side > best.side ? grid : best));
}

/** @param {DigitsAside} spec @param {Scene} scene @param {Size} size */
export function paintDigits({ words, tiles, frames, most, hasCenters }, scene, size) {
  const { theme, replay, zoom } = scene;
  const index = scene.index - replay.run.picks.length;
  // Before step 0, its centers are picked one by one.
  const pairs = frames[index] ?? frames[0].slice(0, 2 * scene.frame.ids.length);
  const count = pairs.length / 2;
  const height = size.height - captionHeight(scene);
  if (!count) return [asideCaption([words.none], scene, size.width, height / 2)];
  // While clusters are still coming, each already stands where it will at the end.
  const places = Math.max(count, frames[frames.length - 1].length / 2);
  const line = (size.width * height > 3000 * places ? 14 : 10) * zoom;
  const grid = tileGrid(places, size.width, height, line);
  const side = Math.min(grid.side, WIDEST_PLACE * zoom);
  const [inner, rim] = [TILE_SHARE * side, Math.max(1.5, side / 22)];
  const left = (size.width - grid.columns * side + side - inner) / 2;
  const top = (height - grid.rows * (side + line)) / 2;
  const pictures = Array.from({ length: count }, (_, i) => {
    const [id, number] = pairs.slice(2 * i, 2 * i + 2);
    const x = left + (i % grid.columns) * side;
    const y = top + Math.floor(i / grid.columns) * (side + line) + line + rim;
    const box = { x, y, width: inner, height: inner };
    const stroke = scene.view.has("classes") ? theme.soft : theme.color(replay.palettePlace(id));
    const label = { x: x + inner / 2, y: y - rim - 1, "text-anchor": "middle", fill: theme.soft };
    return svg(
      "g",
      { "data-cluster": id },
      tileOf(tiles, number, theme.ink, box),
      svg("rect", { ...box, rx: rim, fill: "none", stroke, "stroke-width": rim }),
      svg("text", { ...label, "font-size": line - 1.5 * zoom }, id + 1),
    );
  });
  const isCut = count === most && new Set(replay.labels).size > most;
  const title = isCut ? phrase(words.largest, { count }) : words[hasCenters ? "centers" : "means"];
  return [...pictures, asideCaption([title], scene, size.width, top + grid.rows * (side + line))];
}
