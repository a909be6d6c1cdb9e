// The names in an exercise's picture. One that found no room shows when its sample is tapped.
import { svg } from "../dom.js";
import { drawLabel, Labeler, pixelsApart, sampleLabels } from "../labels.js";
import { themeOf } from "../theme.js";

/** @import { Label } from "../labels.js" */

const TAP_REACH = 24;

export class PictureNames {
  /** @type {PictureSpec} */ spec;
  /** @type {Point[]} */ pixels = []; // of the samples
  picked = -1;
  labeler = new Labeler();
  layer = svg("svg", { class: "cm-picture-names" });

  /** @param {PlotlyNode} plot */
  constructor(plot) {
    this.plot = plot;
    plot.addEventListener("pointerdown", (event) => this.pick(event), true);
  }

  /** @param {PointerEvent} event */
  pick({ clientX, clientY }) {
    const { left, top } = this.plot.getBoundingClientRect();
    const distances = this.pixels.map((at) => pixelsApart(at, [clientX - left, clientY - top]));
    this.picked = distances.indexOf(Math.min(TAP_REACH, ...distances));
    this.show(this.spec);
  }

  /** @param {PictureSpec} spec */
  show(spec) {
    if (`${spec.samples.map(({ point }) => point)}` !== this.shown) this.picked = -1;
    this.shown = `${spec.samples.map(({ point }) => point)}`;
    this.spec = spec;
    const theme = themeOf(this.plot);
    const { xaxis, yaxis } = this.plot._fullLayout;
    /** @param {Point} point */
    const pixel = ([x, y]) => [xaxis._offset + xaxis.d2p(x), yaxis._offset + yaxis.d2p(y)];
    this.pixels = spec.samples.map(({ point }) => pixel(point));
    const samples = spec.samples.map(({ name, radius, needed }, i) => {
      return { name, at: this.pixels[i], r: radius, needed: needed || i === this.picked };
    });
    /** @type {Label[]} */
    const centers = spec.centers.map(({ name, point, radius, needed }) => {
      const anchor = { at: pixel(point), r: radius, owner: name };
      const anchors = [{ ...anchor, kind: /** @type {const} */ ("center") }];
      return { key: name, text: name, size: 14, anchors, needed };
    });
    const labels = [...centers, ...sampleLabels(samples, 12, theme.font)];
    const area = { x: xaxis._offset, y: 0, width: xaxis._length, height: yaxis._length };
    area.height += yaxis._offset;
    const marks = labels.flatMap(({ anchors }) => anchors);
    const spots = [...this.labeler.place(labels, marks, area, theme.font).values()];
    const drawn = spots.flatMap((spot) => {
      const name = centers.some(({ key }) => key === spot.label.key) ? "cm-number" : "cm-name";
      return drawLabel(spot, theme.ink, theme, { class: name });
    });
    const ring = { r: 10, fill: "none", stroke: theme.accent, "stroke-width": 1.5 };
    const [cx, cy] = this.pixels[this.picked] ?? [];
    this.layer.replaceChildren(...drawn, cx ? svg("circle", { cx, cy, ...ring }) : "");
    this.plot.append(this.layer);
  }
}
