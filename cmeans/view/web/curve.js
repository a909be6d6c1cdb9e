// The criterion against the step, on fixed axes, drawn only as far as the run has been seen.
import { el } from "./dom.js";
import { baseAxis, baseLayout, PLOT_CONFIG } from "./theme.js";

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

  async show(step, seen, { theme, zoom }) {
    const key = [seen, theme.mode, zoom, this.canvas.clientWidth, this.canvas.clientHeight].join();
    if (key !== this.drawn) {
      const traces = this.traces(seen, theme, zoom);
      await Plotly.react(this.canvas, traces, this.layout(theme, zoom), {
        ...PLOT_CONFIG,
        staticPlot: true,
      });
      this.drawn = key;
    }
    const dots = this.runs.flatMap((run, index) => {
      const frame = run.frames.findLast((candidate) => candidate.step <= step);
      if (frame.value === null) return [];
      const [x, y] = this.pixel(frame.step, frame.value);
      return el("i", { style: `translate:${x}px ${y}px;color:${this.color(index, theme)}` });
    });
    this.cursors.replaceChildren(...dots);
  }

  color(index, theme) {
    return this.runs.length > 1 ? theme.runs[index] : theme.accent;
  }

  /** Values that dwarf the rest are pinned to the top of the chart. */
  pinned(value) {
    return value === null ? null : Math.min(value, this.chart.ceiling);
  }

  traces(seen, theme, zoom) {
    const line = (name, x, values, style) => {
      return {
        type: "scatter",
        mode: "lines",
        name,
        x,
        y: values.map((y) => this.pinned(y)),
        line: style,
      };
    };
    const ghosts = this.chart.ghosts.map(({ x, y }) => ({
      ...line("earlier", x, y, { color: theme.muted, width: 1.3 }),
      opacity: 0.6,
    }));
    const own = this.runs.flatMap((run, index) => {
      const frames = run.frames.filter((frame) => frame.step <= seen && frame.value !== null);
      const column = (name) => frames.map((frame) => frame[name]);
      const color = this.color(index, theme);
      const above = (frame) => frame.value > this.chart.ceiling;
      const main = {
        ...line("criterion", column("step"), column("value"), {
          color,
          width: 2.2 * zoom,
          dash: DASHES[index],
        }),
        mode: "lines+markers+text",
        text: frames.map((frame, i) => (i === 0 && above(frame) ? ` ${frame.short}` : "")),
        textposition: "middle right",
        cliponaxis: false,
        marker: {
          size: frames.map(
            (frame) => zoom * (above(frame) ? 10 : run.frames.length > 60 ? 2.5 : 6),
          ),
          symbol: frames.map((frame) => (above(frame) ? "triangle-up" : "circle")),
          line: { width: 0 },
          opacity: 1,
        },
      };
      if (run.frames.length > 300) Object.assign(main, { mode: "lines+text" });
      const thin = { color: theme.soft, width: 1.5, dash: "dot" };
      const beside = this.chart.beside && line("jc", column("step"), column("jc"), thin);
      const counts = this.chart.counts && {
        ...line("clusters", column("step"), [], {
          color: theme.runs[index + 1] ?? color,
          width: 1.8,
          shape: "hv",
        }),
        y: frames.map((frame) => frame.ids.length),
        yaxis: "y2",
      };
      return [beside, counts, main].filter(Boolean);
    });
    return [...own, ...ghosts];
  }

  layout(theme, zoom) {
    const { steps, range, log, counts, stepTitle } = this.chart;
    const whole = (most) => (most <= 10 ? { dtick: most <= 6 ? 1 : 2 } : {});
    const tint = theme.runs[1];
    return {
      ...baseLayout(theme, this.canvas, zoom),
      margin: { l: 50 * zoom, r: (counts ? 40 : 10) * zoom, t: 8, b: 34 * zoom, autoexpand: false },
      xaxis: {
        ...baseAxis(theme),
        ...whole(steps),
        range: [-0.02 * steps, 1.03 * steps],
        title: { text: stepTitle, standoff: 2 },
        showgrid: false,
        showline: true,
      },
      yaxis: {
        ...baseAxis(theme),
        type: log ? "log" : "linear",
        range: log ? range.map(Math.log10) : [...range],
        minorloglabels: "complete",
        nticks: 6,
      },
      ...(counts && {
        yaxis2: {
          ...whole(counts.most),
          overlaying: "y",
          side: "right",
          range: [0, counts.most + 0.5],
          tickmode: counts.most <= 10 ? "linear" : "auto",
          title: { text: counts.title, standoff: 4 },
          color: tint,
          showgrid: false,
          zeroline: false,
        },
      }),
    };
  }

  pixel(step, value) {
    const { xaxis, yaxis } = this.canvas._fullLayout;
    return [xaxis._offset + xaxis.d2p(step), yaxis._offset + yaxis.d2p(this.pinned(value))];
  }

  /** A click on an earlier run’s curve brings it back; any other jumps to that step. */
  click(event) {
    if (!this.drawn) return;
    const { left, top } = this.node.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const gap = (steps, values) => {
      const pixels = steps.map((step, i) => this.pixel(step, values[i] ?? Infinity));
      return Math.min(...pixels.map(([u, v]) => Math.hypot(u - x, v - y)));
    };
    const own = Math.min(
      ...this.runs.map(({ frames }) =>
        gap(
          frames.map((f) => f.step),
          frames.map((f) => f.value),
        ),
      ),
    );
    const ghost = this.chart.ghosts.find(
      (earlier) => gap(earlier.x, earlier.y) < Math.min(8, own - 4),
    );
    const { xaxis } = this.canvas._fullLayout;
    if (ghost) this.player.send({ kind: "recall", run: ghost.id });
    else this.player.jump(Math.round(xaxis.p2l(x - xaxis._offset)));
  }

  destroy() {
    Plotly.purge(this.canvas);
  }
}
