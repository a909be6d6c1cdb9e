// Ellipses and ellipsoids as the plot shows them. Each is the unit circle or sphere, stretched by a
// symmetric matrix and moved to a center.
import { at, polyline } from "./paths.js";
import { Space } from "./space.js";

/** @import { Plane } from "./plane.js" */

const CORNERS_OF_A_RING = 48;
const HANDLE = 0.5523; // with handles this long, four Bézier curves make a circle

/** @param {Point} a @param {Point} b */
const inner = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Point} a @param {Point} b */
const across = (a, b) =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
/** @param {Point} a @param {number} factor */
const scaled = (a, factor) => a.map((x) => x * factor);

/**
 * A circle on the unit sphere: where a plane cuts it at `offset` along a `normal`.
 * @param {Point} normal of any length @param {number} offset @returns {Point[]}
 */
function sphereCut(normal, offset) {
  const length = Math.hypot(...normal);
  if (!length || !(Math.abs(offset) < 1)) return [];
  const n = scaled(normal, 1 / length);
  const side = across(n, Math.abs(n[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0]);
  const u = scaled(side, Math.sqrt(1 - offset ** 2) / Math.hypot(...side));
  const v = across(n, u);
  return Array.from({ length: CORNERS_OF_A_RING + 1 }, (_, i) => {
    const angle = (2 * Math.PI * i) / CORNERS_OF_A_RING;
    return n.map((x, axis) => offset * x + u[axis] * Math.cos(angle) + v[axis] * Math.sin(angle));
  });
}

/**
 * @typedef {object} Oval paths in pixels
 * @property {string} edge its outline
 * @property {string} near in 3D, the rings around it that lie level or upright, where they are seen
 * @property {string} far and where they pass behind it
 */

/**
 * @param {Plane | Space} surface @param {Point} center @param {ArrayLike<number>} matrix row by row
 * @returns {Oval}
 */
export function ovalOf(surface, center, matrix, hasRings = true) {
  const [project, dims] = [surface.projector(), center.length];
  const rows = center.map((_, i) => center.map((_, j) => matrix[i * dims + j]));
  /** @param {Point} unit */
  const pixel = (unit) =>
    project(center.map((x, i) => rows[i].reduce((sum, entry, j) => sum + entry * unit[j], x)));
  if (!(surface instanceof Space)) {
    const quarters = [0, 1, 2, 3].map((turns) => {
      const [c, s] = [[1, 0, -1, 0][turns], [0, 1, 0, -1][turns]];
      const stops = [HANDLE, 1, 1].map((y, i) => [[1, HANDLE, 0][i], y]);
      return `C${stops.map(([x, y]) => at(pixel([c * x - s * y, s * x + c * y]))).join(" ")}`;
    });
    return { edge: `M${at(pixel([1, 0]))}${quarters.join("")}z`, near: "", far: "" };
  }
  // Where the ellipsoid is the unit sphere, the eye lies at `eye / volume`, and sees the circle at
  // which its rays touch. The adjugate stands in for the inverse, which a flat ellipsoid lacks.
  const size = Math.max(...rows.flat().map(Math.abs)) || 1;
  const unit = rows.map((row) => scaled(row, 1 / size));
  const adjugate = unit.map((_, i) => across(unit[(i + 1) % 3], unit[(i + 2) % 3]));
  const toEye = surface.eye().map((x, axis) => (x - center[axis]) / size);
  const eye = adjugate.map((row) => inner(row, toEye));
  const volume = Math.max(0, inner(unit[0], adjugate[0]));
  // From the inside it has no outline.
  if (volume > 0 && Math.hypot(...eye) <= volume) return { edge: "", near: "", far: "" };
  const oval = {
    edge: polyline(sphereCut(eye, volume / Math.hypot(...eye)).map(pixel)),
    near: "",
    far: "",
  };
  for (const normal of hasRings ? unit : []) {
    const corners = sphereCut(normal, 0);
    let last = "";
    for (let i = 1; i < corners.length; i++) {
      const side = inner(corners[i], eye) >= volume ? "near" : "far";
      if (side !== last) oval[side] += `M${at(pixel(corners[i - 1]))}`;
      oval[side] += `L${at(pixel(corners[i]))}`;
      last = side;
    }
  }
  return oval;
}
