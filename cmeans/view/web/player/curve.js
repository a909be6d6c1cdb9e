// The criterion against the step, on fixed axes, drawn only as far as the run has been seen.
import { el, nextPaint, svg } from "../dom.js";
import { baseAxis, baseLayout, PLOT_CONFIG, plotlyNode, tickRoom } from "../plots.js";

/** @import { Theme } from "../theme.js" */
/** @import { Look, Player } from "./player.js" */

const DOTTED_UP_TO = 100; // frames
const DASHES = ["solid", "dash", "dot"];

/** @typedef {FrameSpec & { value: number }} OnCurve */

/**
 * The frames that have a value, up to a step.
 * @template {FrameSpec} F
 * @param {F[]} frames @param {number} step
 */
function framesUpTo(frames, step) {
  return /** @type {(F & OnCurve)[]} */ (
    frames.filter((frame) => frame.value !== null && frame.step <= step)
  );
}

export class Curve {
  /** @type {CurveSpec} */ chart;
  /** @type {RunSpec[]} */ runs;
  /** @type {string | null} */ drawnAxes = null;
  drawnUpTo = -1; // the last step that Plotly has drawn

  /** @param {Player} [player] none, in a picture */
  constructor(player) {
    this.player = player;
    this.canvas = plotlyNode({ class: "cm-curve-plot" });
    this.cursors = el("div", { class: "cm-cursors" });
    this.node = el("div", { class: "cm-curve", role: "img" }, this.canvas, this.cursors);
    this.node.addEventListener("click", (event) => this.click(event));
  }

  /** @param {CurveSpec} chart @param {RunSpec[]} runs */
  load(chart, runs) {
    this.chart = chart;
    this.runs = runs;
    this.drawnAxes = null;
  }

  /**
   * Draw the curve up to the step `seen`, with a dot at `step`.
   *
   * Plotly's redraw is the slowest part of most steps. So if the axes have not changed, the new
   * stretch is first sketched in SVG, and Plotly draws it once the browser has painted the step.
   * @param {number} step @param {number} seen @param {Look} look
   */
  async show(step, seen, { theme, zoom }) {
    const axes = [theme.mode, zoom, this.width, this.height].join();
    if (axes !== this.drawnAxes || seen !== this.drawnUpTo) {
      if (axes === this.drawnAxes) this.mark(step, seen, theme, zoom);
      // At step 0 the curve is empty, so there too the samples are painted first.
      if ((axes === this.drawnAxes || step === 0) && !document.hidden) await nextPaint();
      await this.plot(seen, theme, zoom);
      this.drawnAxes = axes;
      this.drawnUpTo = seen;
    }
    this.mark(step, seen, theme, zoom);
  }

  /** @param {number} seen @param {Theme} theme @param {number} zoom */
  plot(seen, theme, zoom) {
    const [traces, layout] = [this.traces(seen, theme, zoom), this.layout(theme, zoom)];
    return Plotly.react(this.canvas, traces, layout, { ...PLOT_CONFIG, staticPlot: true });
  }

  /** Where each run stands at a step, once it has a value. @param {number} step @param {Theme} theme */
  cursorsAt(step, theme) {
    return this.runs.flatMap((run, index) => {
      const frame = framesUpTo(run.frames, step).at(-1);
      if (!frame) return [];
      const at = this.pixel(frame.step, frame.value, frame.own);
      return [{ run, own: frame.own, at, color: this.color(index, theme) }];
    });
  }

  /**
   * A dot at each run's step, and a line over whatever Plotly has not drawn yet.
   * @param {number} step @param {number} seen @param {Theme} theme @param {number} zoom
   */
  mark(step, seen, theme, zoom) {
    const marks = this.cursorsAt(step, theme).flatMap(({ run, own, at: [x, y], color }) => {
      /** @param {OnCurve} frame */
      const at = (frame) => this.pixel(frame.step, frame.value, frame.own);
      const frames = framesUpTo(run.frames, seen);
      const from = Math.max(
        0,
        frames.findLastIndex((candidate) => candidate.step <= this.drawnUpTo),
      );
      const points = frames
        .slice(from)
        .filter((frame) => frame.own === own)
        .map(at)
        .join(" ");
      const sketch = svg("polyline", {
        points,
        fill: "none",
        stroke: this.chart.beside && !own ? "none" : color,
        "stroke-width": 2.2 * zoom,
      });
      return [svg("svg", {}, sketch), el("i", { style: `translate:${x}px ${y}px;color:${color}` })];
    });
    this.cursors.replaceChildren(...marks);
  }

  /** Read the size before a step changes the page. Afterward, that would force a new layout. */
  measure() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
  }

  /** @param {number} index @param {Theme} theme */
  color(index, theme) {
    return this.runs.length > 1 ? theme.runs[index] : theme.accent;
  }

  /**
   * An algorithm's own criterion is on the left scale, and pushes J_c to the right one.
   * @param {boolean} [own]
   */
  scale(own) {
    const { chart } = this;
    return chart.beside && !own ? { ...chart.beside, axis: "2" } : { ...chart, axis: "" };
  }

  /**
   * Values that dwarf the rest are pinned to the top of the chart.
   * @param {string} name @param {number[]} x @param {number[]} values
   * @param {boolean | undefined} own @param {PlotlyDict} style
   */
  line(name, x, values, own, style) {
    const { ceiling, axis } = this.scale(own);
    const y = values.map((value) => Math.min(value, ceiling));
    return { type: "scatter", mode: "lines", name, x, y, yaxis: `y${axis}`, line: style };
  }

  /** @param {number} seen @param {Theme} theme @param {number} zoom */
  traces(seen, theme, zoom) {
    const ghosts = this.chart.ghosts.map(({ x, y, own }) => ({
      ...this.line("earlier", x, y, own, { color: theme.muted, width: 1.3 }),
      opacity: 0.6,
    }));
    const runs = this.runs.flatMap((run, index) => {
      const frames = framesUpTo(run.frames, seen);
      const style = { color: this.color(index, theme), width: 2.2 * zoom, dash: DASHES[index] };
      const kinds = new Set(run.frames.slice(1).map((frame) => frame.own));
      // A stage whose criterion is J_c has only the dotted line, which belongs to the right scale.
      if (this.chart.beside) kinds.delete(undefined);
      const main = [...kinds].flatMap((own) => {
        const some = frames.filter((frame) => frame.own === own);
        if (run.frames.length <= DOTTED_UP_TO)
          return this.criterion(some, own, run.frames.length, style, zoom);
        // Plotly would make a text for each point of a long curve, for the sake of the first.
        const first = some.slice(0, 1).filter(({ value }) => value > this.scale(own).ceiling);
        const [steps, values] = [some.map(({ step }) => step), some.map(({ value }) => value)];
        const label = first.length ? [this.criterion(first, own, 1, style, zoom)] : [];
        return [this.line("criterion", steps, values, own, style), ...label];
      });
      const dotted = { color: theme.soft, width: 1.5, dash: "dot" };
      const beside = this.chart.beside && {
        ...this.line(
          "jc",
          frames.map((frame) => frame.step),
          [],
          false,
          dotted,
        ),
        y: frames.map((frame) => frame.jc),
      };
      const counts = this.chart.counts && this.clusterCounts(seen, theme);
      return [beside, counts, ...main].filter((trace) => trace !== null);
    });
    return [...runs, ...ghosts];
  }

  /**
   * The number of clusters at each step of a single run, on the right scale.
   * @param {number} seen @param {Theme} theme
   */
  clusterCounts(seen, theme) {
    const [{ frames }] = this.runs;
    const counted = [frames[0], ...framesUpTo(frames, seen)];
    const dims = frames[0].centers.length / (frames[0].ids?.length ?? 1);
    const style = { color: theme.runs[1], width: 1.8, shape: "hv" };
    return {
      ...this.line(
        "clusters",
        counted.map((frame) => frame.step),
        [],
        false,
        style,
      ),
      y: counted.map((frame) => frame.centers.length / dims),
      yaxis: "y2",
    };
  }

  /**
   * A line through these frames. The more frames the whole run has (`count`), the smaller its dots.
   * @param {OnCurve[]} frames @param {boolean | undefined} own @param {number} count
   * @param {PlotlyDict} style @param {number} zoom
   */
  criterion(frames, own, count, style, zoom) {
    const { ceiling } = this.scale(own);
    /** @param {OnCurve} frame */
    const above = (frame) => frame.value > ceiling;
    const [steps, values] = [frames.map((frame) => frame.step), frames.map((frame) => frame.value)];
    return {
      ...this.line("criterion", steps, values, own, style),
      mode: "lines+markers+text",
      text: frames.map((frame) => (frame.short && above(frame) ? `  ${frame.short}` : "")),
      textposition: "middle right",
      cliponaxis: false,
      marker: {
        size: frames.map((frame) => zoom * (above(frame) ? 10 : count > 60 ? 2.5 : 6)),
        symbol: frames.map((frame) => (above(frame) ? "triangle-up" : "circle")),
        line: { width: 0 },
        opacity: 1,
      },
    };
  }

  /** @param {Theme} theme @param {number} zoom */
  layout(theme, zoom) {
    const { steps, beside, counts, stepTitle } = this.chart;
    /** @param {ScaleSpec} scale */
    const valueAxis = ({ range, log }) => ({
      ...baseAxis(theme),
      type: log ? "log" : "linear",
      range: log ? range.map(Math.log10) : [...range],
      minorloglabels: "complete",
      nticks: isLow ? 4 : 6,
    });
    const right = { overlaying: "y", side: "right", showgrid: false, zeroline: false };
    /** @param {number} most */
    const wholeTicks = (most) => (most <= 10 ? { dtick: most <= 6 ? 1 : 2 } : {});
    const tint = theme.runs[1];
    const isLow = this.canvas.clientHeight < 150 * zoom;
    return {
      ...baseLayout(theme, this.canvas, zoom),
      margin: {
        l: (20 + tickRoom(this.chart.range)) * zoom,
        r: (beside ? 20 + tickRoom(beside.range) : counts ? 44 : 10) * zoom,
        t: 14 * zoom,
        b: (isLow ? 20 : 34) * zoom,
        autoexpand: false,
      },
      xaxis: {
        ...baseAxis(theme),
        ...wholeTicks(steps),
        range: [-0.02 * steps, 1.03 * steps],
        title: { text: isLow ? "" : stepTitle, standoff: 2 },
        showgrid: false,
        showline: true,
      },
      yaxis: valueAxis(this.chart),
      ...(beside && { yaxis2: { ...valueAxis(beside), ...right, tickmode: "auto" } }),
      ...(counts && {
        yaxis2: {
          ...wholeTicks(counts.most),
          ...right,
          range: [0, counts.most + 0.5],
          tickmode: counts.most <= 10 ? "linear" : "auto",
          title: { text: counts.title, standoff: 4 },
          color: tint,
        },
      }),
    };
  }

  /** @param {number} step @param {number} value @param {boolean} [own] */
  pixel(step, value, own) {
    const { ceiling, axis } = this.scale(own);
    const { xaxis, yaxis, yaxis2 = yaxis } = this.canvas._fullLayout;
    const scale = axis ? yaxis2 : yaxis;
    return [xaxis._offset + xaxis.d2p(step), yaxis._offset + scale.d2p(Math.min(value, ceiling))];
  }

  /**
   * A click on an earlier run’s curve brings it back; any other jumps to that step.
   * @param {MouseEvent} event
   */
  click(event) {
    if (!this.drawnAxes) return;
    const { left, top } = this.node.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    /** @param {Point[]} pixels */
    const gap = (pixels) => Math.min(...pixels.map(([u, v]) => Math.hypot(u - x, v - y)));
    const frames = this.runs.flatMap((run) => run.frames);
    const present = gap(frames.map((f) => this.pixel(f.step, f.value ?? Infinity, f.own)));
    const ghost = this.chart.ghosts.find((earlier) => {
      const pixels = earlier.x.map((step, i) => this.pixel(step, earlier.y[i], earlier.own));
      return gap(pixels) < Math.min(8, present - 4);
    });
    const { xaxis } = this.canvas._fullLayout;
    if (ghost) this.player?.send?.({ kind: "recall", run: ghost.id });
    else this.player?.jump(Math.max(0, Math.round(xaxis.p2l(x - xaxis._offset))));
  }

  destroy() {
    Plotly.purge(this.canvas);
  }
}
