// One recorded run: the labels, centers and trails at any frame, rebuilt from what changed.

/** @typedef {{ index: number, point: Point }} Stop where a center stood from that frame on */
/**
 * @typedef {object} Rebuilt what a frame leaves out, because it follows from the earlier ones
 * @property {number[]} ids
 * @property {Uint16Array} changed
 * @property {Int32Array} from the cluster that each changed sample left
 * @property {number[]} moved the samples that went from one cluster to another by their own choice
 * @property {Point[]} points the centers
 * @property {Stop[][]} paths of the centers, through the whole run
 * @property {{ id: number, point: Point }[]} gone the centers that were deleted or merged away
 * @property {Uint8Array | undefined} percents the n × k memberships of a fuzzy step
 */
/** @typedef {FrameSpec & Rebuilt} Frame */

const DENSITY_PLACES = 20; // each place takes two traces, and there may be thousands of clusters

const MOST_RINGED_PIXELS = 20;

export class Replay {
  /** @type {Frame[]} */ frames = [];

  /** @param {RunSpec} run @param {PlotSpec} plot */
  constructor(run, plot) {
    this.run = run;
    this.labels = new Int32Array(plot.coords[0].length).fill(-1);
    for (const frame of framesOf(run)) this.frames.push(this.rebuild(frame, plot.dims));
    this.at = this.frames.length - 1;
  }

  /**
   * Apply the next frame for the first time, and note how to take it back.
   * @param {FrameSpec} sent @param {number} dims @returns {Frame}
   */
  rebuild(sent, dims) {
    const [index, earlier] = [this.frames.length, this.frames.at(-1)];
    const changed = sent.changed ?? Uint16Array.from(sent.to.keys());
    const from = Int32Array.from(changed, (sample) => this.labels[sample]);
    this.relabel(changed, sent.to);
    const ids = sent.ids ?? earlier?.ids ?? [];
    const left = sent.merge ? [] : [...changed].filter((_, i) => from[i] >= 0);
    // Many rings would look like one more color of a photo.
    const moved = sent.paints && left.length > MOST_RINGED_PIXELS ? [] : left;
    const centered = sent.centers.length ? ids : [];
    const paths = centered.map((id) => this.pathOf(id, from[sent.to.indexOf(id)]));
    const centersBefore = earlier?.points.map((point, i) => ({ id: earlier.ids[i], point })) ?? [];
    const gone = centersBefore.filter(({ id }) => !ids.includes(id));
    const points = paths.map((path, position) => {
      const point = [...sent.centers.subarray(position * dims, (position + 1) * dims)];
      if (sent.merge) path.length = 0; // a center that jumps at a merge leaves no trail
      if (!path.at(-1)?.point.every((x, axis) => x === point[axis])) path.push({ index, point });
      return point;
    });
    // Memberships come as differences from the last ones, modulo 256.
    const before = earlier?.percents;
    const after = sent.shares?.map((change, i) => change + (before?.[i] ?? 0));
    const percents = sent.fuzzy ? (after ?? before) : undefined;
    return { ...sent, ids, changed, from, moved, points, paths, gone, percents };
  }

  /**
   * A cluster's path so far. A new cluster's begins at the center that it split from.
   * @param {number} id @param {number} parentId @returns {Stop[]}
   */
  pathOf(id, parentId) {
    const index = this.frames.length - 1;
    if (index < 0) return [];
    const { ids, paths, points } = this.frames[index];
    if (ids.includes(id)) return paths[ids.indexOf(id)];
    return ids.includes(parentId) ? [{ index, point: points[ids.indexOf(parentId)] }] : [];
  }

  /** @param {Uint16Array} samples @param {Int16Array | Int32Array} labels */
  relabel(samples, labels) {
    for (let i = 0; i < labels.length; i++) this.labels[samples[i]] = labels[i];
  }

  /** @param {number} index */
  seek(index) {
    for (; this.at < index; this.at++)
      this.relabel(this.frames[this.at + 1].changed, this.frames[this.at + 1].to);
    for (; this.at > index; this.at--)
      this.relabel(this.frames[this.at].changed, this.frames[this.at].from);
    return this.frames[index];
  }

  /**
   * Where a center has been before this frame, thinned when the way was very long.
   * @param {number} position @param {number} index
   */
  trail(position, index) {
    const past = this.frames[index].paths[position].filter((stop) => stop.index < index);
    const stride = Math.ceil(past.length / 150);
    return past.filter((_, i) => i % stride === 0).map((stop) => stop.point);
  }

  /**
   * What the user calls a cluster, with its number, or "". Names are given at the end of a run,
   * so an earlier cluster that only had the same id has none.
   * @param {number} id @param {Frame} frame
   */
  givenName(id, frame) {
    const [here, atEnd] = [frame, this.frames[this.frames.length - 1]].map(
      ({ ids, paths }) => paths[ids.indexOf(id)],
    );
    return (here === atEnd && this.run.names[id]) || "";
  }

  /** @param {number} id of a cluster */
  palettePlace(id) {
    const place = this.run.colors?.[id] ?? id;
    return this.run.density ? place % DENSITY_PLACES : place;
  }
}

/** @param {RunSpec} run */
export function framesOf({ picks, frames }) {
  return picks.length ? [...picks, ...frames] : frames;
}

/**
 * The index of a run's last frame at or before a step of its history.
 * @param {RunSpec} run @param {number} step
 */
export function frameIndexAt(run, step) {
  return Math.max(
    0,
    framesOf(run).findLastIndex((frame) => frame.step <= step),
  );
}
