// Samples in three dimensions, drawn by Plotly.
//
// This file moves the camera, rather than Plotly. That way a redraw cannot interrupt a drag, a
// vertical swipe still scrolls the page, and the overlay knows the pixel of every point.
import { clamp } from "../dom.js";
import { baseAxis, baseLayout, literal, PLOT_CONFIG } from "../plots.js";

/** @import { Theme } from "../theme.js" */
/** @import { Group } from "./scene.js" */

const FOCAL_LENGTH = 1 / Math.tan(Math.PI / 8); // Plotly's field of view is 45°
const TARGET = [0, 0, -0.1];
const HOME = [-2.05, 0.4, 1]; // azimuth, elevation and closeness
const HOME_OF_COLORS = [-0.9, 0.3, 0.93]; // from the side of the grays, along which a photo's colors lie
const TITLE_ROOM = 60; // pixels beside the box, for the title of the upright axis

/** @param {Point} a @param {Point} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Point} point */
const xyz = ([x, y, z]) => ({ x, y, z });

export class Space {
  /** @type {PlotSpec} */ plot;
  /** @type {PlotlyDict & { width: number, height: number, scene: PlotlyDict }} */ layout;
  /** @type {Theme} */ theme;
  /** @type {number[]} */ aspect; // the length of each side of the box
  /** @type {number} */ azimuth;
  /** @type {number} */ elevation;
  /** @type {number} */ closeness;
  /** @type {number | null} */ rotating = null; // the animation frame that will show a rotation
  usual = HOME;

  /** @param {PlotlyNode} node @param {() => void} onViewChange */
  constructor(node, onViewChange) {
    this.node = node;
    this.onViewChange = onViewChange;
    this.home();
  }

  /**
   * @param {PlotSpec} plot @param {Theme} theme @param {{ equal: boolean, zoom: number }} options
   */
  arrange(plot, theme, { equal, zoom }) {
    this.plot = plot;
    this.theme = theme;
    const isAtHome = !this.viewpoint.camera;
    this.usual = plot.photo ? HOME_OF_COLORS : HOME;
    if (isAtHome) this.home();
    const spans = plot.bounds.map(([low, high]) => high - low);
    this.aspect = spans.map((span) => (equal ? span / Math.max(...spans) : 1));
    /** @param {number} index */
    const axis = (index) => ({
      ...baseAxis(theme),
      gridcolor: theme.rule,
      title: { text: literal(plot.axes[index], 3) },
      range: [...plot.bounds[index]],
      showspikes: false,
      nticks: Math.min(this.node.clientWidth, this.node.clientHeight) < 260 * zoom ? 3 : 6,
    });
    const shape = { aspectmode: "manual", aspectratio: xyz(this.aspect) };
    this.layout = {
      ...baseLayout(theme, this.node, zoom),
      margin: { l: 0, r: 0, t: 0, b: 0 },
      scene: { xaxis: axis(0), yaxis: axis(1), zaxis: axis(2), hovermode: false, ...shape },
    };
  }

  /** @param {Group[]} groups */
  async draw(groups) {
    const traces = groups.map(({ coords: [x, y, z], marker, name }) => {
      const { size } = marker;
      const flat = {
        ...marker,
        size: typeof size === "number" ? size * 0.55 : size.map((one) => one * 0.55),
        line: { width: 0 },
        opacity: 1,
      };
      return { type: "scatter3d", mode: "markers", hoverinfo: "skip", name, x, y, z, marker: flat };
    });
    this.layout.scene.camera = this.camera();
    await Plotly.react(this.node, traces, this.layout, PLOT_CONFIG);
  }

  /** The camera's right, up and backward directions, and its position. */
  pose() {
    const [cosA, sinA] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const [cosE, sinE] = [Math.cos(this.elevation), Math.sin(this.elevation)];
    const back = [cosA * cosE, sinA * cosE, sinE];
    const narrow = Math.max(1, this.layout.height / Math.max(this.layout.width - TITLE_ROOM, 100));
    const distance = (1.27 * Math.hypot(...this.aspect) * narrow) / this.closeness;
    const eye = back.map((part, axis) => TARGET[axis] + distance * part);
    return { right: [-sinA, cosA, 0], up: [-cosA * sinE, -sinA * sinE, cosE], back, eye };
  }

  /** The camera's position, as a point of the data. */
  eye() {
    const { eye } = this.pose();
    return this.plot.bounds.map(
      ([low, high], axis) => (low + high) / 2 + (eye[axis] / this.aspect[axis]) * (high - low),
    );
  }

  camera() {
    return { eye: xyz(this.pose().eye), center: xyz(TARGET), up: xyz([0, 0, 1]) };
  }

  area() {
    return { x: 0, y: 0, width: this.layout.width, height: this.layout.height };
  }

  /**
   * A function from a point of the data to its pixel, by the same perspective as Plotly's.
   * @returns {(point: Point) => Point}
   */
  projector() {
    const { right, up, back, eye } = this.pose();
    const { width, height } = this.area();
    return (point) => {
      const seen = this.inBox(point).map((x, axis) => x - eye[axis]);
      const scale = (FOCAL_LENGTH * height) / 2 / Math.max(-dot(seen, back), 1e-3);
      return [width / 2 + scale * dot(seen, right), height / 2 - scale * dot(seen, up)];
    };
  }

  /**
   * A function from a point of the data to how near the camera it is, from about −½ to ½.
   * @returns {(point: Point) => number}
   */
  nearness() {
    const { back } = this.pose();
    return (point) => dot(this.inBox(point), back);
  }

  /** A point of the data, from the middle of the box. @param {Point} point */
  inBox(point) {
    return this.plot.bounds.map(
      ([low, high], axis) => ((point[axis] - (low + high) / 2) / (high - low)) * this.aspect[axis],
    );
  }

  /** @param {number} dx @param {number} dy */
  rotate(dx, dy) {
    this.setViewpoint({
      camera: [this.azimuth - dx / 150, this.elevation + dy / 150, this.closeness],
    });
    this.rotating ??= requestAnimationFrame(async () => {
      this.rotating = null;
      await this.moveCamera();
      this.onViewChange();
    });
  }

  async moveCamera() {
    await Plotly.relayout(this.node, { "scene.camera": this.camera() });
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.setViewpoint({ camera: [this.azimuth, this.elevation, this.closeness * factor] });
  }

  /**
   * The camera as a link spells it.
   * @returns {Record<string, string>}
   */
  get viewpoint() {
    const now = [this.azimuth, this.elevation, this.closeness];
    const camera = now.map((value) => Number(value.toFixed(3))).join("_");
    return camera === this.usual.join("_") ? {} : { camera };
  }

  /** @param {Pick<PositionSpec, "camera">} position */
  setViewpoint({ camera }) {
    if (!camera) return;
    this.azimuth = camera[0];
    this.elevation = clamp(camera[1], -1.5, 1.5);
    this.closeness = clamp(camera[2], 0.4, 5);
  }

  home() {
    this.setViewpoint({ camera: this.usual });
  }
}
