// Thumbnails of partitions, as buttons. They use plain canvases: a page gets few WebGL contexts.
import { clamp, el } from "./dom.js";
import { typeset } from "./symbols.js";
import { shapeOf, themeOf } from "./theme.js";

const regular = (corners, turn, radii) =>
  Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [2 * Math.PI * (i / corners + turn), radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

const CORNERS = {
  circle: regular(20, 0, [1]),
  square: regular(4, 1 / 8, [1.25]),
  diamond: regular(4, 0, [1.3]),
  "triangle-up": regular(3, 0, [1.4]),
  "triangle-down": regular(3, 1 / 2, [1.4]),
  cross: regular(12, -1 / 24, [1.25, 1.25, 0.5]),
  star: regular(10, 0, [1.5, 0.65]),
};

/** Fill a cluster's marker on a canvas, and leave its outline as the current path. */
function paintMarker(pen, [x, y], radius, place) {
  if (radius < 1.5) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  for (const [u, v] of CORNERS[shapeOf(place, 2)]) pen.lineTo(x + radius * u, y + radius * v);
  pen.closePath();
  return pen.fill();
}

/** Clear a canvas, and give it as many pixels as it covers on the screen. */
function freshPen(canvas) {
  const scale = Math.max(devicePixelRatio, 2);
  canvas.width = canvas.clientWidth * scale;
  canvas.height = canvas.clientHeight * scale;
  // This keeps the canvas off the GPU. An emulated one takes seconds over so many small shapes.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.scale(scale, scale);
  return pen;
}

function paintThumbnail(canvas, { dots, size }, { labels, centers, colors }, theme) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = freshPen(canvas);
  const scale = Math.min((width - 18) / (size[0] || 0.01), (height - 18) / (size[1] || 0.01));
  const pixel = (points, i) => [
    width / 2 + scale * points[2 * i],
    height / 2 - scale * points[2 * i + 1],
  ];
  const radius = clamp(width / 7 / Math.sqrt(labels.length), 0.7, 4);
  pen.globalAlpha = 0.8;
  for (const place of new Set(labels)) {
    pen.fillStyle = theme.color(place);
    for (let i = 0; i < labels.length; i++)
      if (labels[i] === place) paintMarker(pen, pixel(dots, i), radius, place);
  }
  Object.assign(pen, { globalAlpha: 1, strokeStyle: theme.ink, lineJoin: "round" });
  const centerRadius = clamp(width / 13 / Math.sqrt(colors.length), 2.4, 5.5);
  pen.lineWidth = centerRadius / 4;
  colors.forEach((place, j) => {
    pen.fillStyle = theme.color(place);
    paintMarker(pen, pixel(centers, j), centerRadius, place);
    pen.stroke();
  });
}

export class Gallery {
  constructor(host, send) {
    this.send = send;
    this.node = el("div", { class: "cmeans-gallery", role: "group" });
    host.append(this.node);
    this.watcher = new ResizeObserver(() => this.spec && this.refresh());
    this.watcher.observe(this.node);
  }

  update(spec) {
    const focused = this.node.querySelector(":focus")?.dataset.id;
    this.spec = spec;
    this.node.ariaLabel = spec.label;
    this.node.dataset.layout = spec.layout;
    this.node.style.setProperty("--cards", spec.cards.length);
    this.node.style.setProperty("--shape", clamp(spec.size[0] / spec.size[1] || 1, 1.3, 2.2));
    this.node.replaceChildren(...spec.cards.map((card, i) => this.item(card, spec.cards[i - 1])));
    for (const button of this.node.querySelectorAll("button"))
      if (button.dataset.id === focused) button.focus({ preventScroll: true });
    this.refresh();
  }

  item(card, before) {
    const button = el(
      "button",
      {
        class: "cm-card",
        "data-id": card.id,
        style: card.mark && `--mark:${card.mark[1]}`,
        "aria-current": card.highlight && "true",
        onclick: () => this.send(card.id),
      },
      el("canvas", { "aria-hidden": "true" }),
      el("b", {}, el("span", {}, typeset(card.title)), card.badge && el("mark", {}, card.badge)),
      el(
        "span",
        { class: "cm-standing" },
        card.mark && el("span", { class: "cm-mark" }, card.mark[0]),
        card.share !== null && el("span", { class: "cm-share", style: `--share:${card.share}` }),
      ),
      card.lines.map((line) => el("small", {}, typeset(line))),
    );
    const opens = card.group !== before?.group;
    const heading = card.group && el("p", { "data-opens": opens }, opens && typeset(card.group));
    return el("div", { "data-tone": card.tone }, heading, button);
  }

  refresh() {
    const theme = themeOf(this.node);
    this.node.querySelectorAll("canvas").forEach((canvas, i) => {
      const look = `${theme.mode} ${canvas.clientWidth}`;
      if (canvas.dataset.look !== look)
        paintThumbnail(canvas, this.spec, this.spec.cards[i], theme);
      canvas.dataset.look = look;
    });
  }

  destroy() {
    this.watcher.disconnect();
    this.node.remove();
  }
}
