// Three dimensions with no WebGL, as in a saved picture: the same perspective, drawn as a flat plot.
import { literal, PLOT_CONFIG } from "../plots.js";
import { Space } from "./space.js";

/** @import { Group } from "./scene.js" */

const TICK_GAP = 30; // pixels, at least

/** Round values between two ends, at most about `count`. @param {number[]} ends @param {number} count */
function roundValues([low, high], count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(14)));
}

/** @param {number} value */
function tickText(value) {
  const isPlain = !value || (Math.abs(value) >= 1e-5 && Math.abs(value) < 1e7);
  const notation = isPlain ? "standard" : "scientific";
  const text = value.toLocaleString("en-US", { notation, maximumSignificantDigits: 14 });
  return text.replace(/E(.*)/, "×10<sup>$1</sup>").replaceAll("-", "−");
}

/** @param {Point[]} pixels @param {PlotlyDict} more */
function flatTrace(pixels, more) {
  return { type: "scatter", x: pixels.map(([x]) => x), y: pixels.map(([, y]) => y), ...more };
}

/** @param {Point} point @param {number} axis @param {number} value */
const movedTo = (point, axis, value) => point.map((x, other) => (other === axis ? value : x));

export class Sketch extends Space {
  /** @type {Group[]} */ groups = [];

  /** @param {Group[]} groups */
  async draw(groups) {
    this.groups = groups;
    const project = this.projector();
    const traces = groups.map(({ coords: [x, y, z], marker, name }) => {
      const pixels = Array.from(x, (_, i) => project([x[i], y[i], z[i]]));
      return flatTrace(pixels, { mode: "markers", name, marker });
    });
    const { scene: _, ...layout } = this.layout;
    const axes = [0, 1, 2].map((axis) => this.axisOf(axis));
    const flat = {
      xaxis: { visible: false, range: [0, layout.width] },
      yaxis: { visible: false, range: [layout.height, 0] },
      annotations: axes.flatMap(({ title }) => title),
    };
    const box = axes.flatMap((axis) => axis.traces);
    await Plotly.react(this.node, [...box, ...traces], { ...layout, ...flat }, PLOT_CONFIG);
  }

  /**
   * An axis's lines on the far walls of the box, and its numbers and title along an outer edge.
   * @param {number} axis
   */
  axisOf(axis) {
    const { bounds, axes } = this.plot;
    const [project, { back }] = [this.projector(), this.pose()];
    const far = bounds.map((ends, other) => ends[back[other] > 0 ? 0 : 1]);
    const near = bounds.map((ends, other) => ends[back[other] > 0 ? 1 : 0]);
    const others = [0, 1, 2].filter((other) => other !== axis);
    const edges = others.map((other) => movedTo(far, other, near[other]));
    // A level axis is numbered on the floor, and the upright one on the left.
    const edge = axis === 2 && project(edges[1])[0] < project(edges[0])[0] ? edges[1] : edges[0];
    const [from, to] = bounds[axis].map((end) => project(movedTo(edge, axis, end)));
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const length = Math.hypot(dx, dy);
    const values = roundValues(bounds[axis], Math.max(2, Math.min(6, length / TICK_GAP)));
    const lines = [...bounds[axis], ...values].flatMap((value) => [
      ...[edges[0], far, edges[1]].map((corner) => project(movedTo(corner, axis, value))),
      [NaN, NaN],
    ]);
    const grid = flatTrace(lines, { mode: "lines", line: { color: this.theme.rule, width: 1 } });
    if (length < TICK_GAP) return { traces: [grid], title: [] }; // it is seen from its end
    const middle = project(bounds.map(([low, high]) => (low + high) / 2));
    const side = Math.sign(dx * (from[1] - middle[1]) - dy * (from[0] - middle[0])) / length;
    const text = values.map(tickText);
    const longest = Math.max(...text.map((one) => one.replace(/<.*?>/g, "").length));
    const room = 12 + 3.5 * longest * Math.abs(dy / length);
    /** @param {number} value @param {number} gap */
    const outside = (value, gap) => {
      const [x, y] = project(movedTo(edge, axis, value));
      return [x - gap * side * dy, y + gap * side * dx];
    };
    const numbers = flatTrace(
      values.map((value) => outside(value, room)),
      { mode: "text", text },
    );
    const [x, y] = outside((bounds[axis][0] + bounds[axis][1]) / 2, 2 * room + 8);
    const along = axis === 2 ? -90 : (Math.atan(dy / dx) * 180) / Math.PI;
    const textangle = axes[axis].length > 2 ? along : 0;
    const title = { x, y, text: literal(axes[axis]), textangle, showarrow: false };
    return { traces: [grid, numbers], title: [title] };
  }

  moveCamera() {
    return this.draw(this.groups);
  }
}
