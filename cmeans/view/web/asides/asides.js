// The pictures beside a scene. Each is plain SVG, so the screen and a saved picture share its painter.
/** @import { Scene } from "../player/scene.js" */

/** @typedef {{ width: number, height: number }} Size */
/**
 * Draws the scene's present frame within a size, from (0, 0).
 * @template {AsideSpec} S
 * @typedef {(spec: S, scene: Scene, size: Size) => Node[] | Promise<Node[]>} Painter
 */

/** @type {{ [S in AsideSpec as S["kind"]]: Painter<S> }} */
const PAINTERS = {
  none: () => [],
};

const ASIDE_SHARE = 0.42; // of a panel

/**
 * How a panel is shared: asides stand on the right of a wide one, and below a tall one.
 * @param {Size} size @param {number} count
 * @returns {{ scene: Size, asides: (Size & { x: number, y: number })[] }}
 */
export function shareOut({ width, height }, count) {
  if (!count) return { scene: { width, height }, asides: [] };
  const isWide = width > 1.1 * height;
  const room = Math.round(ASIDE_SHARE * (isWide ? width : height));
  const each = Math.floor((isWide ? height : width) / count);
  return {
    scene: isWide ? { width: width - room, height } : { width, height: height - room },
    asides: Array.from({ length: count }, (_, i) =>
      isWide
        ? { x: width - room, y: i * each, width: room, height: each }
        : { x: i * each, y: height - room, width: each, height: room },
    ),
  };
}

/** @param {AsideSpec} spec @param {Scene} scene @param {Size} size */
export async function paintAside(spec, scene, size) {
  return await /** @type {Painter<AsideSpec>} */ (PAINTERS[spec.kind])(spec, scene, size);
}
