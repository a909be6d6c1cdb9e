// Three dimensions in a browser with no WebGL: the same perspective, drawn as a flat plot.
import { literal, PLOT_CONFIG } from "../plots.js";
import { Space } from "./space.js";

/** @import { Group } from "./scene.js" */

export class Sketch extends Space {
  /** @type {Group[]} */ groups = [];

  /** @param {Group[]} groups */
  async draw(groups) {
    this.groups = groups;
    const project = this.projector();
    /** @param {Point[]} points */
    const trace = (points) => {
      const pixels = points.map(project);
      return { type: "scatter", x: pixels.map(([x]) => x), y: pixels.map(([, y]) => y) };
    };
    const traces = groups.map(({ coords: [x, y, z], marker, name }) => {
      const points = Array.from(x, (_, i) => [x[i], y[i], z[i]]);
      return { ...trace(points), mode: "markers", name, marker };
    });
    const { scene: _, ...layout } = this.layout;
    // The three axes are edges of the box, from its lowest corner.
    const corner = this.plot.bounds.map(([low]) => low);
    const [x0, y0] = project(corner);
    const ends = this.plot.bounds.map(([, high], axis) =>
      project(corner.map((low, other) => (other === axis ? high : low))),
    );
    const line = { color: "#888", width: 1 }; // for either theme
    const flat = {
      xaxis: { visible: false, range: [0, layout.width] },
      yaxis: { visible: false, range: [layout.height, 0] },
      shapes: ends.map(([x1, y1]) => ({ type: "line", layer: "below", line, x0, y0, x1, y1 })),
      annotations: ends.map(([x, y], axis) => {
        return { x, y, text: literal(this.plot.axes[axis]), showarrow: false, yshift: 10 };
      }),
    };
    await Plotly.react(this.node, traces, { ...layout, ...flat }, PLOT_CONFIG);
  }

  moveCamera() {
    return this.draw(this.groups);
  }
}
