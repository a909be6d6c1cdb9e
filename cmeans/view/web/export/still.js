// A scene for a picture. Plotly draws its axes once, and the samples are plain SVG: that is sharp
// at any size, and takes none of the few WebGL contexts that the page's own plots need.
import { clipTo, svg } from "../dom.js";
import { markers } from "../markers.js";
import { Plane } from "../player/plane.js";
import { Scene } from "../player/scene.js";
import { Sketch } from "../player/sketch.js";
import { copyOfPlot } from "./easel.js";

const DEPTHS = 24; // 3D samples are painted in so many layers, from the back

export class Still extends Scene {
  /** @type {SVGGElement | undefined} */ axes;

  /** @param {number} dims */
  surfaceFor(dims) {
    return dims < 3 ? Plane : Sketch;
  }

  async plotSamples() {
    if (!this.axes) await this.surface.draw([]);
    this.axes ??= copyOfPlot(this.canvas);
    this.plotted = this.places;
    this.recolored = [];
  }

  /** What `show` has drawn, as SVG of its own. */
  async copy() {
    await this.catchUp();
    const samples = svg("svg", { class: "cm-samples" }, this.samples());
    clipTo(samples, this.surface.area());
    const [below, above] = this.layers.map((layer) => layer.cloneNode(true));
    return [below, this.axes?.cloneNode(true), samples, above];
  }

  samples() {
    const { surface } = this;
    const project = surface.projector();
    const nearness = surface instanceof Sketch ? surface.nearness() : () => 0;
    const paths = this.groups().flatMap(({ coords, marker }) => {
      /** @type {Map<string, { depth: number, color: string, size: number, pixels: Point[] }>} */
      const alike = new Map();
      coords[0].forEach((_, i) => {
        const point = coords.map((values) => values[i]);
        const depth = Math.round(DEPTHS * nearness(point));
        const color = typeof marker.color === "string" ? marker.color : marker.color[i];
        const size = typeof marker.size === "number" ? marker.size : marker.size[i];
        const key = `${depth} ${color} ${size}`;
        if (!alike.has(key)) alike.set(key, { depth, color, size, pixels: [] });
        alike.get(key)?.pixels.push(project(point));
      });
      return [...alike.values()].map(({ depth, color, size, pixels }) => {
        const more = { "fill-opacity": marker.opacity, "data-count": pixels.length };
        return { depth, path: markers(pixels, marker.symbol, size / 2, color, more) };
      });
    });
    return paths.sort((a, b) => a.depth - b.depth).map(({ path }) => path);
  }
}
