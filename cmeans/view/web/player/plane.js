// Samples in one or two dimensions, drawn by Plotly.
import { clamp } from "../dom.js";
import { baseAxis, baseLayout, literal, PLOT_CONFIG, tickRoom } from "../plots.js";

/** @import { Theme } from "../theme.js" */
/** @import { Group } from "./scene.js" */

const WEBGL_ABOVE = 1000;
/** @type {boolean | undefined} */
let webgl;

export function hasWebGL() {
  webgl ??= Boolean(document.createElement("canvas").getContext("webgl"));
  return webgl;
}

export class Plane {
  /** @type {PlotSpec} */ plot;
  /** @type {PlotlyDict} */ layout;
  /** @type {number[][] | null} */ zoomed = null; // the ends of both axes, unless all is in view

  /** @param {PlotlyNode} node @param {() => void} onViewChange */
  constructor(node, onViewChange) {
    this.node = node;
    this.onViewChange = onViewChange;
  }

  /**
   * Build the layout anew. Zoom is kept unless `home` is called.
   * @param {PlotSpec} plot @param {Theme} theme @param {{ equal: boolean, zoom: number }} options
   */
  arrange(plot, theme, { equal, zoom }) {
    this.plot = plot;
    /** @param {number} index */
    const axis = (index) => ({
      ...baseAxis(theme),
      title: { text: literal(plot.axes[index] ?? ""), standoff: 4 },
      range: [...(this.zoomed?.[index] ?? plot.bounds[index] ?? [-1, 1.4])],
    });
    const line = plot.dims === 1;
    const upright = line
      ? {
          showgrid: false,
          showticklabels: false,
          fixedrange: true,
          zeroline: true,
          zerolinecolor: theme.muted,
        }
      : { scaleanchor: equal && "x" };
    this.layout = {
      ...baseLayout(theme, this.node, zoom),
      margin: {
        l: (line ? 8 : 30 + tickRoom(plot.bounds[1])) * zoom,
        r: 8,
        t: 4,
        b: 38 * zoom,
        autoexpand: false,
      },
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      xaxis: axis(0),
      yaxis: { ...axis(1), ...upright },
    };
  }

  get isLarge() {
    return this.plot.coords[0].length > WEBGL_ABOVE;
  }

  /** @param {Group[]} groups */
  async draw(groups) {
    const type = this.isLarge && hasWebGL() ? "scattergl" : "scatter";
    const traces = groups.map(({ coords: [x, y], marker, name }) => {
      return { type, mode: "markers", name, x, y: y ?? new Float64Array(x.length), marker };
    });
    const fresh = !this.node.data;
    await Plotly.react(this.node, traces, this.layout, {
      ...PLOT_CONFIG,
      doubleClick: false,
      plotGlPixelRatio: devicePixelRatio,
    });
    if (fresh) this.listen();
  }

  listen() {
    this.node.on("plotly_relayout", (changes) => {
      if (!Object.keys(changes).length) return; // Plotly reports a tap as a drag that moved nothing
      this.zoomed = this.ranges();
      this.onViewChange();
    });
  }

  axes() {
    return [this.node._fullLayout.xaxis, this.node._fullLayout.yaxis];
  }

  ranges() {
    return this.axes().map((axis) => [...axis.range]);
  }

  /** The plotting area, in pixels. */
  area() {
    const [x, y] = this.axes();
    return { x: x._offset, y: y._offset, width: x._length, height: y._length };
  }

  /**
   * A function from a point of the data to its pixel.
   * @returns {(point: Point) => Point}
   */
  projector() {
    const { x, y, width, height } = this.area();
    const [[left, right], [bottom, top]] = this.ranges();
    return ([u, v = 0]) => [
      x + ((u - left) / (right - left)) * width,
      y + ((top - v) / (top - bottom)) * height,
    ];
  }

  /**
   * The point under a pixel, with no more digits than a pixel can tell.
   * @param {Point} pixel
   */
  pointAt(pixel) {
    return this.axes()
      .slice(0, this.plot.dims)
      .map((axis, index) => {
        const value = axis.p2l(pixel[index] - axis._offset);
        const digits = -Math.floor(Math.log10(Math.abs(axis.p2l(1) - axis.p2l(0))));
        return digits >= 0 && digits < 100 ? Number(value.toFixed(digits)) : value;
      });
  }

  /** Keep the present view, whatever data comes next. */
  freezeView() {
    this.zoomed = this.ranges();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoomed = this.ranges().map(([low, high], axis) => {
      const [middle, half] = [(low + high) / 2, (high - low) / 2 / factor];
      return axis < this.plot.dims ? [middle - half, middle + half] : [low, high];
    });
  }

  /**
   * The zoom as a link spells it, with no more digits than a pixel can tell.
   * @returns {Record<string, string>}
   */
  get viewpoint() {
    /** @param {number[]} range */
    const rounded = ([low, high]) => {
      const digits = Math.ceil(Math.log10((Math.max(-low, high) / (high - low)) * 1e4));
      return [low, high].map((edge) => Number(edge.toPrecision(clamp(digits, 1, 17))));
    };
    return this.zoomed ? { zoom: this.zoomed.flatMap(rounded).join("_") } : {};
  }

  /** @param {Pick<PositionSpec, "zoom">} position */
  setViewpoint({ zoom }) {
    if (zoom) this.zoomed = [zoom.slice(0, 2), zoom.slice(2)];
  }

  home() {
    this.zoomed = null;
  }
}
