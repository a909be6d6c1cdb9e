// The criterion against the step, on fixed axes, drawn only as far as the run has been seen.
import { el, nextPaint, svg } from "../dom.js";
import { baseAxis, baseLayout, PLOT_CONFIG } from "../theme.js";

const DASHES = ["solid", "dash", "dot"];

export class Curve {
  constructor(player) {
    this.player = player;
    this.canvas = el("div", { class: "cm-curve-plot" });
    this.cursors = el("div", { class: "cm-cursors" });
    const onclick = (event) => this.click(event);
    this.node = el("div", { class: "cm-curve", role: "img", onclick }, this.canvas, this.cursors);
  }

  load(chart, runs) {
    Object.assign(this, { chart, runs, drawn: null });
  }

  /**
   * A redraw by Plotly takes longer than all else in most steps. So while the axes stand, the new
   * stretch is sketched over the plot, and Plotly takes it over once the step is on screen.
   */
  async show(step, seen, { theme, zoom }) {
    const axes = [theme.mode, zoom, this.width, this.height].join();
    if (axes !== this.drawn || seen !== this.seen) {
      if (axes === this.drawn) this.mark(step, seen, theme, zoom);
      // Nor does a new run's picture wait for the axes of a curve that has no points yet.
      if ((axes === this.drawn || step === 0) && !document.hidden) await nextPaint();
      const config = { ...PLOT_CONFIG, staticPlot: true };
      await Plotly.react(
        this.canvas,
        this.traces(seen, theme, zoom),
        this.layout(theme, zoom),
        config,
      );
      Object.assign(this, { drawn: axes, seen });
    }
    this.mark(step, seen, theme, zoom);
  }

  /** A dot at each run's step, and a line over whatever Plotly has not drawn yet. */
  mark(step, seen, theme, zoom) {
    const marks = this.runs.flatMap((run, index) => {
      const at = (frame) => this.pixel(frame.step, frame.value, frame.own);
      const frames = run.frames.filter((frame) => frame.value !== null && frame.step <= seen);
      const frame = frames.findLast((candidate) => candidate.step <= step);
      if (!frame) return [];
      const color = this.color(index, theme);
      const from = Math.max(
        0,
        frames.findLastIndex((candidate) => candidate.step <= this.seen),
      );
      const points = frames
        .slice(from)
        .filter(({ own }) => own === frame.own)
        .map(at)
        .join(" ");
      const sketch = svg("polyline", {
        points,
        fill: "none",
        stroke: color,
        "stroke-width": 2.2 * zoom,
      });
      const [x, y] = at(frame);
      return [svg("svg", {}, sketch), el("i", { style: `translate:${x}px ${y}px;color:${color}` })];
    });
    this.cursors.replaceChildren(...marks);
  }

  /** Read the size before a step changes the page, when that costs no layout. */
  measure() {
    Object.assign(this, { width: this.canvas.clientWidth, height: this.canvas.clientHeight });
  }

  color(index, theme) {
    return this.runs.length > 1 ? theme.runs[index] : theme.accent;
  }

  /** An algorithm's own criterion is on the left scale, and pushes J_c to the right one. */
  scale(own) {
    const { chart } = this;
    return chart.beside && !own ? { ...chart.beside, axis: "2" } : { ...chart, axis: "" };
  }

  /** Values that dwarf the rest are pinned to the top of the chart. */
  line(name, x, values, own, style) {
    const { ceiling, axis } = this.scale(own);
    const y = values.map((value) => Math.min(value, ceiling));
    return { type: "scatter", mode: "lines", name, x, y, yaxis: `y${axis}`, line: style };
  }

  traces(seen, theme, zoom) {
    const ghosts = this.chart.ghosts.map(({ x, y, own }) => ({
      ...this.line("earlier", x, y, own, { color: theme.muted, width: 1.3 }),
      opacity: 0.6,
    }));
    const runs = this.runs.flatMap((run, index) => {
      const frames = run.frames.filter((frame) => frame.step <= seen && frame.value !== null);
      const column = (name) => frames.map((frame) => frame[name]);
      const style = { color: this.color(index, theme), width: 2.2 * zoom, dash: DASHES[index] };
      const kinds = new Set(run.frames.slice(1).map((frame) => frame.own));
      const main = [...kinds].map((own) => {
        const some = frames.filter((frame) => frame.own === own);
        return this.criterion(some, own, run.frames.length, style, zoom);
      });
      const dotted = { color: theme.soft, width: 1.5, dash: "dot" };
      const beside = this.chart.beside && {
        ...this.line("jc", column("step"), [], false, dotted),
        y: column("jc"),
      };
      const counts = this.chart.counts && {
        ...this.line("clusters", [0, ...column("step")], [], false, {
          color: theme.runs[1],
          width: 1.8,
          shape: "hv",
        }),
        y: [run.frames[0], ...frames].map((frame) => frame.ids.length),
        yaxis: "y2",
      };
      return [beside, counts, ...main].filter(Boolean);
    });
    return [...runs, ...ghosts];
  }

  /** The line of some of a run's `count` frames. */
  criterion(frames, own, count, style, zoom) {
    const { ceiling } = this.scale(own);
    const above = (frame) => frame.value > ceiling;
    const [steps, values] = ["step", "value"].map((name) => frames.map((frame) => frame[name]));
    return {
      ...this.line("criterion", steps, values, own, style),
      mode: count > 300 ? "lines+text" : "lines+markers+text",
      text: frames.map((frame) => (frame.short && above(frame) ? ` ${frame.short}` : "")),
      textposition: "top right",
      cliponaxis: false,
      marker: {
        size: frames.map((frame) => zoom * (above(frame) ? 10 : count > 60 ? 2.5 : 6)),
        symbol: frames.map((frame) => (above(frame) ? "triangle-up" : "circle")),
        line: { width: 0 },
        opacity: 1,
      },
    };
  }

  layout(theme, zoom) {
    const { steps, beside, counts, stepTitle } = this.chart;
    const valueAxis = ({ range, log }) => ({
      ...baseAxis(theme),
      type: log ? "log" : "linear",
      range: log ? range.map(Math.log10) : [...range],
      minorloglabels: "complete",
      nticks: 6,
    });
    const right = { overlaying: "y", side: "right", showgrid: false, zeroline: false };
    const whole = (most) => (most <= 10 ? { dtick: most <= 6 ? 1 : 2 } : {});
    const tint = theme.runs[1];
    return {
      ...baseLayout(theme, this.canvas, zoom),
      margin: {
        l: 50 * zoom,
        r: (counts || beside ? 44 : 10) * zoom,
        t: 14 * zoom,
        b: 34 * zoom,
        autoexpand: false,
      },
      xaxis: {
        ...baseAxis(theme),
        ...whole(steps),
        range: [-0.02 * steps, 1.03 * steps],
        title: { text: stepTitle, standoff: 2 },
        showgrid: false,
        showline: true,
      },
      yaxis: valueAxis(this.chart),
      ...(beside && { yaxis2: { ...valueAxis(beside), ...right, tickmode: "auto" } }),
      ...(counts && {
        yaxis2: {
          ...whole(counts.most),
          ...right,
          range: [0, counts.most + 0.5],
          tickmode: counts.most <= 10 ? "linear" : "auto",
          title: { text: counts.title, standoff: 4 },
          color: tint,
        },
      }),
    };
  }

  pixel(step, value, own) {
    const { ceiling, axis } = this.scale(own);
    const { xaxis, yaxis, [`yaxis${axis}`]: scale = yaxis } = this.canvas._fullLayout;
    return [xaxis._offset + xaxis.d2p(step), yaxis._offset + scale.d2p(Math.min(value, ceiling))];
  }

  /** A click on an earlier run’s curve brings it back; any other jumps to that step. */
  click(event) {
    if (!this.drawn) return;
    const { left, top } = this.node.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const gap = (pixels) => Math.min(...pixels.map(([u, v]) => Math.hypot(u - x, v - y)));
    const frames = this.runs.flatMap((run) => run.frames);
    const present = gap(frames.map((f) => this.pixel(f.step, f.value ?? Infinity, f.own)));
    const ghost = this.chart.ghosts.find((earlier) => {
      const pixels = earlier.x.map((step, i) => this.pixel(step, earlier.y[i], earlier.own));
      return gap(pixels) < Math.min(8, present - 4);
    });
    const { xaxis } = this.canvas._fullLayout;
    if (ghost) this.player.send({ kind: "recall", run: ghost.id });
    else this.player.jump(Math.round(xaxis.p2l(x - xaxis._offset)));
  }

  destroy() {
    Plotly.purge(this.canvas);
  }
}
