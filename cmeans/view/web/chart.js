// Any other Plotly figure, in the page's theme. See `figures.py` for what Python sends.
import { el } from "./dom.js";
import { baseAxis, baseLayout, PLOT_CONFIG, themeOf } from "./theme.js";

/** Replace color names such as "@ink" and "@cluster3" with the theme's colors. */
export function recolor(value, theme, key = "") {
  if (typeof value === "string" && /color/.test(key) && value.startsWith("@")) {
    const [, name, index] = value.match(/^@([a-z]+)(-?\d+)?$/);
    return name === "cluster"
      ? theme.color(Number(index))
      : name === "run"
        ? theme.runs[index]
        : theme[name];
  }
  if (Array.isArray(value)) return value.map((item) => recolor(item, theme, key));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, recolor(item, theme, name)]),
  );
}

export class Chart {
  constructor(host, send) {
    this.send = send;
    this.node = el("div", { class: "cmeans-chart", role: "img" });
    host.append(this.node);
    this.watcher = new ResizeObserver(() => this.spec && this.refresh());
    this.watcher.observe(this.node);
  }

  update(spec) {
    this.spec = spec;
    this.node.style.height = `${spec.height}px`;
    this.node.ariaLabel = spec.label;
    return this.refresh();
  }

  async refresh() {
    const theme = themeOf(this.node);
    const { data, layout } = recolor({ data: this.spec.data, layout: this.spec.layout }, theme);
    const whole = {
      ...baseLayout(theme, this.node),
      hovermode: "closest",
      dragmode: false,
      margin: { l: 8, r: 8, t: 8, b: 8 },
      ...layout,
    };
    for (const name of new Set([
      "xaxis",
      "yaxis",
      ...Object.keys(layout).filter((key) => /^[xy]axis/.test(key)),
    ])) {
      whole[name] = { ...baseAxis(theme), automargin: true, fixedrange: true, ...layout[name] };
    }
    const fresh = !this.node.data;
    await Plotly.react(this.node, data, whole, PLOT_CONFIG);
    if (fresh) this.node.on("plotly_click", (click) => this.click(click));
    this.node.dataset.drawn = this.spec.label;
  }

  click({ points: [point] }) {
    if (!this.spec.clickable || !point) return;
    this.send({ trace: point.curveNumber, index: point.pointNumber, x: point.x, y: point.y });
  }

  destroy() {
    this.watcher.disconnect();
    Plotly.purge(this.node);
    this.node.remove();
  }
}
