// Any Plotly figure but the player's, in the page's theme. See figures.py for what Python sends.
import { PictureNames } from "./exercises/names.js";
import { baseAxis, baseLayout, PLOT_CONFIG, plotlyNode } from "./plots.js";
import { grayOf, themeOf } from "./theme.js";

/** @import { Theme } from "./theme.js" */

/**
 * The theme's color for a name such as "@ink" or "@cluster3".
 * @param {string} text @param {Theme} theme
 */
function namedColor(text, theme) {
  const [, name, index] = text.match(/^@([a-z]+)(-?\d+)?$/) ?? [];
  if (name === "cluster") return theme.color(Number(index));
  return name === "run" ? theme.runs[Number(index)] : theme[/** @type {keyof Theme} */ (name)];
}

/**
 * A copy of a trace or a layout, with the theme's colors in place of their names.
 * @param {object} attributes @param {Theme} theme @returns {PlotlyDict}
 */
function recolor(attributes, theme) {
  /** @param {string} key @param {unknown} value @returns {unknown} */
  const copy = (key, value) => {
    if (typeof value === "string" && /color/.test(key)) {
      if (value.startsWith("@")) return namedColor(value, theme);
      // A heat map lies behind samples and letters, which must stand out in black and white too.
      return theme.mode === "print" ? grayOf(value, key === "colorscale" ? 0.45 : 1) : value;
    }
    if (Array.isArray(value)) return value.map((item) => copy(key, item));
    return value?.constructor === Object ? recolor(value, theme) : value;
  };
  return Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [key, copy(key, value)]),
  );
}

export class Chart {
  /** @type {ChartSpec | PictureSpec} */ spec;
  /** @type {PictureNames | undefined} */ names;

  zoom = 1; // how much larger its text is

  /** @param {HTMLElement} host @param {Send<ChartClicked>} [send] */
  constructor(host, send) {
    this.send = send;
    this.node = plotlyNode({ class: "cmeans-chart", role: "img" });
    host.append(this.node);
    this.watcher = new ResizeObserver(() => this.spec && this.refresh());
    this.watcher.observe(this.node);
  }

  /** @param {ChartSpec} spec */
  update(spec) {
    this.spec = spec;
    this.node.style.height = `${spec.height}px`;
    this.node.ariaLabel = spec.label;
    return this.refresh();
  }

  async refresh() {
    const theme = themeOf(this.node);
    const data = this.spec.data.map((trace) => recolor(trace, theme));
    const given = recolor(this.spec.layout, theme);
    /** @type {PlotlyDict} */
    const layout = {
      ...baseLayout(theme, this.node, this.zoom),
      hovermode: "closest",
      dragmode: false,
      margin: { l: 8, r: 8, t: 8, b: 8 },
      ...given,
    };
    const axes = Object.keys(given).filter((key) => /^[xy]axis/.test(key));
    for (const name of new Set(["xaxis", "yaxis", ...axes])) {
      const usual = { ...baseAxis(theme), automargin: true, fixedrange: true };
      layout[name] = Object.assign(usual, given[name]);
    }
    const fresh = !this.node.data;
    // Plotly would take a quick tap on another point for a double click, and drop it.
    const singly = this.spec.clickable && { doubleClickDelay: 0 };
    await Plotly.react(this.node, data, layout, { ...PLOT_CONFIG, ...singly });
    if (fresh) this.node.on("plotly_click", (click) => this.click(click));
    if ("samples" in this.spec) {
      this.names ??= new PictureNames(this.node);
      this.names.show(this.spec);
    }
    this.node.dataset.drawn = this.spec.label;
  }

  /** @param {PlotlyClick} click */
  click({ points: [point] }) {
    if (!this.spec.clickable || !point) return;
    this.send?.({ trace: point.curveNumber, index: point.pointNumber, x: point.x, y: point.y });
  }

  destroy() {
    this.watcher.disconnect();
    Plotly.purge(this.node);
    this.node.remove();
  }
}
