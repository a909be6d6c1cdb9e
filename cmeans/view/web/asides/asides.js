// The pictures beside a scene. Each is plain SVG, so the screen and a saved picture share its painter.

import { paintDendrogram } from "./dendrogram.js";
import { paintDigits } from "./digits.js";
import { paintDistances } from "./distances.js";
import { paintPhoto } from "./photo.js";

/** @import { Box } from "../labels.js" */
/** @import { Scene } from "../player/scene.js" */

/** @typedef {{ width: number, height: number }} Size */
/** @typedef {{ spec: AsideSpec, box: Box }} Aside */
/**
 * Draws the scene's present frame within a size, from (0, 0).
 * @template {AsideSpec} S
 * @typedef {(spec: S, scene: Scene, size: Size) => Node[] | Promise<Node[]>} Painter
 */

/** @type {{ [S in AsideSpec as S["kind"]]: Painter<S> }} */
const PAINTERS = {
  photo: paintPhoto,
  digits: paintDigits,
  dendrogram: paintDendrogram,
  distances: paintDistances,
};

const ASIDE_SHARE = 0.42; // of a panel
/** @type {Partial<Record<AsideSpec["kind"], number>>} */
const OWN_SHARES = { dendrogram: 0.39, distances: 0.31, photo: 0.52 };
const CHARTS = ["dendrogram", "distances"];
const CHARTS_FROM = 150_000; // square pixels of a panel that stands among others

/**
 * The asides that a panel shows. Among other panels, a chart is not worth a tiny plot.
 * @param {RunSpec} run @param {Size} size @param {number} panels
 */
export function asidesIn({ asides = [] }, { width, height }, panels) {
  const isCramped = panels > 1 && width * height < CHARTS_FROM;
  return asides.filter(({ kind }) => !(isCramped && CHARTS.includes(kind)));
}

/**
 * How a panel is shared: asides stand on the right of a wide one, and below a tall one.
 * @param {Size} size @param {AsideSpec[]} specs @returns {{ scene: Size, asides: Aside[] }}
 */
export function shareOut({ width, height }, specs) {
  if (!specs.length) return { scene: { width, height }, asides: [] };
  const hasLandscape = specs.some((spec) => spec.kind === "photo" && spec.isLandscape);
  const isWide = width > (width < 450 || hasLandscape ? 1.5 : 1.1) * height;
  const share = Math.max(...specs.map(({ kind }) => OWN_SHARES[kind] ?? ASIDE_SHARE));
  const room = Math.round(share * (isWide ? width : height));
  const each = Math.floor((isWide ? height : width) / specs.length);
  return {
    scene: isWide ? { width: width - room, height } : { width, height: height - room },
    asides: specs.map((spec, i) => ({
      spec,
      box: isWide
        ? { x: width - room, y: i * each, width: room, height: each }
        : { x: i * each, y: height - room, width: each, height: room },
    })),
  };
}

/** @param {AsideSpec} spec @param {Scene} scene @param {Size} size */
export async function paintAside(spec, scene, size) {
  return await /** @type {Painter<AsideSpec>} */ (PAINTERS[spec.kind])(spec, scene, size);
}
