// A chart of a grid that also works by keyboard: the arrows move a cursor, and Enter clicks there.
import { Chart } from "./chart.js";
import { clamp, el, nextPaint } from "./dom.js";
import { typeset } from "./symbols.js";

/** @type {Record<string, number[] | undefined>} by how many rows and columns */
const MAP_MOVES = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MAP_STRIDES = 10; // with Shift, so many presses cross the map

export class GridMap {
  /** @type {MapSpec} */ spec;
  row = 0;
  column = 0;
  cursor = el("div", { class: "cm-map-cursor" });
  said = el("p", { role: "status" });
  keys = el("p", { id: "cm-map-keys" });

  /** @param {HTMLElement} host @param {Send<ChartClicked>} send */
  constructor(host, send) {
    this.send = send;
    this.area = el("div", { role: "application", tabindex: 0, "aria-describedby": this.keys.id });
    this.area.addEventListener("keydown", (event) => this.press(event));
    this.area.addEventListener("focus", () => this.moveTo(this.row, this.column));
    this.node = el("div", { class: "cmeans-map" }, this.said, this.area, this.keys);
    host.append(this.node);
    this.chart = new Chart(this.area, send);
    this.area.append(this.cursor);
    this.watcher = new ResizeObserver(() => nextPaint().then(() => this.placeCursor()));
    this.watcher.observe(this.area);
  }

  /** @param {MapSpec} spec */
  async update(spec) {
    if (String([spec.first, spec.x]) !== String([this.spec?.first, this.spec?.x]))
      [this.row, this.column] = spec.first;
    this.spec = spec;
    this.area.ariaLabel = spec.chart.label;
    const [wide, tall] = [spec.x, spec.y].map((ticks) => ticks[ticks.length - 1] - ticks[0]);
    this.node.style.setProperty("--tall", String(tall / wide));
    this.keys.textContent = spec.keys;
    await this.chart.update(spec.chart);
    if (this.area.matches(":focus")) this.moveTo(this.row, this.column);
  }

  refresh() {
    return this.chart.refresh();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { row, column, spec } = this;
    const move = MAP_MOVES[event.key];
    const plays = event.key === "Enter" || event.key === " ";
    if (!(move || plays) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (move) {
      const stride = event.shiftKey ? Math.ceil(spec.x.length / MAP_STRIDES) : 1;
      this.moveTo(row + stride * move[0], column + stride * move[1]);
      this.cursor.scrollIntoView({ block: "nearest" });
    } else this.send?.({ trace: 0, index: [row, column], x: spec.x[column], y: spec.y[row] });
  }

  /** @param {number} row @param {number} column */
  moveTo(row, column) {
    const { x, y, places, outcomes, unfinished } = this.spec;
    this.row = clamp(row, 0, y.length - 1);
    this.column = clamp(column, 0, x.length - 1);
    const outcome = outcomes[places[this.row * x.length + this.column]] ?? unfinished;
    const where = [x[this.column], y[this.row]].map((value) => Number(value.toPrecision(12)));
    const text = `(${where.join(", ").replaceAll("-", "−")}) → ${outcome}`;
    this.said.replaceChildren(...typeset(text));
    this.placeCursor();
  }

  placeCursor() {
    if (!this.chart.node.dataset.drawn || !this.chart.node.data) return;
    const { xaxis, yaxis } = this.chart.node._fullLayout;
    this.cursor.style.left = `${xaxis._offset + xaxis.d2p(this.spec.x[this.column])}px`;
    this.cursor.style.top = `${yaxis._offset + yaxis.d2p(this.spec.y[this.row])}px`;
  }

  destroy() {
    this.watcher.disconnect();
    this.chart.destroy();
    this.node.remove();
  }
}
