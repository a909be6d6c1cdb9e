// Samples in three dimensions, drawn by Plotly.
//
// The camera is ours, not Plotly's. So no redraw can swallow a drag, a vertical swipe still
// scrolls the page, and the overlay can put centers in front of the cloud.
import { clamp } from "../dom.js";
import { baseAxis, baseLayout, literal, PLOT_CONFIG } from "../theme.js";

const FOCAL_LENGTH = 1 / Math.tan(Math.PI / 8); // Plotly's field of view is 45°
const TARGET = [0, 0, -0.1];
const HOME = [-2.05, 0.4, 1]; // azimuth, elevation and closeness

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const xyz = ([x, y, z]) => ({ x, y, z });

export class Space {
  constructor(node, onViewChange) {
    Object.assign(this, { node, onViewChange });
    this.home();
  }

  arrange(plot, theme, { equal, zoom }) {
    this.plot = plot;
    const spans = plot.bounds.map(([low, high]) => high - low);
    this.aspect = spans.map((span) => (equal ? span / Math.max(...spans) : 1));
    const axis = (index) => ({
      ...baseAxis(theme),
      gridcolor: theme.rule,
      title: { text: literal(plot.axes[index], 3) },
      range: [...plot.bounds[index]],
      showspikes: false,
      nticks: 6,
    });
    this.layout = {
      ...baseLayout(theme, this.node, zoom),
      margin: { l: 0, r: 0, t: 0, b: 0 },
      scene: { xaxis: axis(0), yaxis: axis(1), zaxis: axis(2), hovermode: false },
    };
    Object.assign(this.layout.scene, { aspectmode: "manual", aspectratio: xyz(this.aspect) });
  }

  async draw(groups) {
    const traces = groups.map(({ coords: [x, y, z], marker, name }) => {
      const flat = { ...marker, size: marker.size * 0.55, line: { width: 0 }, opacity: 1 };
      return { type: "scatter3d", mode: "markers", hoverinfo: "skip", name, x, y, z, marker: flat };
    });
    this.layout.scene.camera = this.camera();
    await Plotly.react(this.node, traces, this.layout, PLOT_CONFIG);
  }

  /** The camera's right, up and backward directions, and its position. */
  frame() {
    const [cosA, sinA] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const [cosE, sinE] = [Math.cos(this.elevation), Math.sin(this.elevation)];
    const back = [cosA * cosE, sinA * cosE, sinE];
    const narrow = Math.max(1, this.layout.height / this.layout.width);
    const distance = (1.27 * Math.hypot(...this.aspect) * narrow) / this.closeness;
    const eye = back.map((part, axis) => TARGET[axis] + distance * part);
    return { right: [-sinA, cosA, 0], up: [-cosA * sinE, -sinA * sinE, cosE], back, eye };
  }

  camera() {
    return { eye: xyz(this.frame().eye), center: xyz(TARGET), up: xyz([0, 0, 1]) };
  }

  area() {
    return { x: 0, y: 0, width: this.layout.width, height: this.layout.height };
  }

  projector() {
    const { right, up, back, eye } = this.frame();
    const { width, height } = this.area();
    return (point) => {
      const seen = this.plot.bounds.map(([low, high], axis) => {
        return ((point[axis] - (low + high) / 2) / (high - low)) * this.aspect[axis] - eye[axis];
      });
      const scale = (FOCAL_LENGTH * height) / 2 / Math.max(-dot(seen, back), 1e-3);
      return [width / 2 + scale * dot(seen, right), height / 2 - scale * dot(seen, up)];
    };
  }

  turn(dx, dy) {
    this.frameAs({ camera: [this.azimuth - dx / 150, this.elevation + dy / 150, this.closeness] });
    this.turning ??= requestAnimationFrame(async () => {
      this.turning = null;
      await Plotly.relayout(this.node, { "scene.camera": this.camera() });
      this.onViewChange();
    });
  }

  zoomBy(factor) {
    this.frameAs({ camera: [this.azimuth, this.elevation, this.closeness * factor] });
  }

  /** The camera as a link spells it. */
  get framing() {
    const now = [this.azimuth, this.elevation, this.closeness];
    const camera = now.map((value) => Number(value.toFixed(3))).join("_");
    return camera === HOME.join("_") ? {} : { camera };
  }

  frameAs({ camera }) {
    if (!camera) return;
    this.azimuth = camera[0];
    this.elevation = clamp(camera[1], -1.5, 1.5);
    this.closeness = clamp(camera[2], 0.4, 5);
  }

  home() {
    this.frameAs({ camera: HOME });
  }
}
