// One recorded run: the labels, centers and trails at any frame, rebuilt from what changed.

export class Replay {
  constructor(run, plot) {
    this.run = run;
    this.frames = run.frames;
    this.labels = new Int16Array(plot.coords[0].length).fill(-1);
    this.memberships = [];
    for (const [index, frame] of this.frames.entries()) this.learn(frame, index, plot.dims);
    this.at = this.frames.length - 1;
  }

  /** Apply a frame for the first time, and note how to take it back. */
  learn(frame, index, dims) {
    frame.changed ??= Uint16Array.from(frame.to.keys());
    frame.from = Int16Array.from(frame.changed, (sample) => this.labels[sample]);
    this.apply(frame, frame.to);
    frame.ids ??= this.frames[index - 1].ids;
    const earlier = this.frames[index - 1];
    frame.paths = frame.ids.map((id) => this.pathOf(id, frame, index));
    frame.gone = (earlier?.ids ?? []).flatMap((id, position) =>
      frame.ids.includes(id) ? [] : { id, point: earlier.points[position] },
    );
    frame.points = frame.paths.map((path, position) => {
      const point = [...frame.centers.subarray(position * dims, (position + 1) * dims)];
      if (!path.at(-1)?.point.every((x, axis) => x === point[axis])) path.push({ index, point });
      return point;
    });
    // Memberships come as differences from the last ones, modulo 256.
    const before = this.memberships.at(-1);
    const after = frame.shares?.map((change, i) => change + (before?.[i] ?? 0));
    this.memberships.push(frame.fuzzy ? (after ?? before) : undefined);
  }

  /** A new cluster’s path begins at the center that it split from, even if its id is an old one. */
  pathOf(id, frame, index) {
    const { ids = [], paths, points } = this.frames[index - 1] ?? {};
    if (ids.includes(id)) return paths[ids.indexOf(id)];
    const parent = ids.indexOf(frame.from[frame.to.indexOf(id)]);
    return parent < 0 ? [] : [{ index: index - 1, point: points[parent] }];
  }

  apply(frame, labels) {
    for (let i = 0; i < labels.length; i++) this.labels[frame.changed[i]] = labels[i];
  }

  seek(index) {
    for (; this.at < index; this.at++)
      this.apply(this.frames[this.at + 1], this.frames[this.at + 1].to);
    for (; this.at > index; this.at--) this.apply(this.frames[this.at], this.frames[this.at].from);
    return this.frames[index];
  }

  /** The last frame at or before a step of the history. */
  frameAt(step) {
    return Math.max(
      0,
      this.frames.findLastIndex((frame) => frame.step <= step),
    );
  }

  /** Where a center has been before this frame, thinned when the way was very long. */
  trail(position, index) {
    const past = this.frames[index].paths[position].filter((stop) => stop.index < index);
    const stride = Math.ceil(past.length / 150);
    return past.filter((_, i) => i % stride === 0).map((stop) => stop.point);
  }

  /** The place of a cluster in the palette. */
  slot(id) {
    return this.run.colors?.[id] ?? id;
  }
}
