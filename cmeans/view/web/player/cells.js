// The outline of each center's Voronoi cell, within the rectangle on view.

/**
 * The part of a polygon that is at least as near to `keep` as to `other`.
 * @param {Point[]} polygon @param {Point} keep @param {Point} other
 */
function cut(polygon, keep, other) {
  const direction = [other[0] - keep[0], other[1] - keep[1]];
  const middle = [(other[0] + keep[0]) / 2, (other[1] + keep[1]) / 2];
  /** @param {Point} point */
  const beyond = ([x, y]) => (x - middle[0]) * direction[0] + (y - middle[1]) * direction[1];
  return polygon.flatMap((corner, index) => {
    const next = polygon[(index + 1) % polygon.length];
    const [here, there] = [beyond(corner), beyond(next)];
    const kept = here <= 0 ? [corner] : [];
    if (here <= 0 === there <= 0) return kept;
    const share = here / (here - there);
    return [...kept, corner.map((value, axis) => value + share * (next[axis] - value))];
  });
}

/** @param {Point[]} centers @param {number[][]} ranges */
export function cellsOf(centers, [[left, right], [bottom, top]]) {
  const sites = centers.map(([x, y = 0]) => [x, y]);
  const view = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  return sites.map((site, index) => {
    // Of centers that coincide, the first takes the cell, as it takes the samples.
    if (sites.findIndex(([x, y]) => x === site[0] && y === site[1]) < index) return [];
    return sites.reduce((polygon, other) => cut(polygon, site, other), view);
  });
}
