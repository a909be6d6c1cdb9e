// Thumbnails of partitions, as buttons. They use plain canvases: a page gets few WebGL contexts.
import { clamp, el, keepingFocus } from "./dom.js";
import { cornersOf } from "./markers.js";
import { typeset } from "./symbols.js";
import { shapeOf, themeOf } from "./theme.js";

/** @import { Theme } from "./theme.js" */

/**
 * Fill a cluster's marker on a canvas, and leave its outline as the current path.
 * @param {CanvasRenderingContext2D} pen @param {Point} pixel @param {number} radius
 * @param {Point[]} corners
 */
function paintMarker(pen, [x, y], radius, corners) {
  if (radius < 1.5) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  for (const [u, v] of corners) pen.lineTo(x + radius * u, y + radius * v);
  pen.closePath();
  return pen.fill();
}

/**
 * Clear a canvas, and give it as many pixels as it covers on the screen.
 * @param {HTMLCanvasElement} canvas
 */
function freshPen(canvas) {
  const scale = Math.max(devicePixelRatio, 2);
  canvas.width = canvas.clientWidth * scale;
  canvas.height = canvas.clientHeight * scale;
  // This option keeps the canvas off the GPU: an emulated GPU takes seconds over so many shapes.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return null; // the browser has no memory left for canvases
  pen.scale(scale, scale);
  return pen;
}

/** How many times wider than tall the thumbnails are. @param {GallerySpec} gallery */
export function shapeOfCards({ size }) {
  return clamp(size[0] / size[1] || 1, 1.3, 2.2);
}

/**
 * The markers of a card's thumbnail: each cluster's samples, and then each center.
 * @param {GallerySpec} gallery @param {CardSpec} card
 * @param {{ width: number, height: number }} area
 */
export function cardMarkers({ dots, size }, { labels, centers, colors }, { width, height }) {
  const scale = Math.min((width - 18) / (size[0] || 0.01), (height - 18) / (size[1] || 0.01));
  /** @param {Float32Array} points @param {number} i */
  const pixel = (points, i) => [
    width / 2 + scale * points[2 * i],
    height / 2 - scale * points[2 * i + 1],
  ];
  /** @type {Map<number, Point[]>} */
  const members = new Map([...new Set(labels)].map((place) => [place, []]));
  for (const [i, place] of labels.entries()) members.get(place)?.push(pixel(dots, i));
  const radius = clamp(width / 7 / Math.sqrt(labels.length), 0.7, 4);
  const center = { radius: clamp(width / 13 / Math.sqrt(colors.length), 2.4, 5.5), isCenter: true };
  return [
    ...[...members].map(([place, pixels]) => ({ place, pixels, radius, isCenter: false })),
    ...[...colors].map((place, j) => ({ place, pixels: [pixel(centers, j)], ...center })),
  ];
}

/**
 * @param {HTMLCanvasElement} canvas @param {GallerySpec} gallery @param {CardSpec} card
 * @param {Theme} theme
 */
function paintThumbnail(canvas, gallery, card, theme) {
  const area = { width: canvas.clientWidth, height: canvas.clientHeight };
  const pen = freshPen(canvas);
  if (!pen) return;
  Object.assign(pen, { strokeStyle: theme.ink, lineJoin: "round" });
  for (const { place, pixels, radius, isCenter } of cardMarkers(gallery, card, area)) {
    const corners = cornersOf(shapeOf(place, 2));
    const look = { fillStyle: theme.color(place), globalAlpha: isCenter ? 1 : 0.8 };
    Object.assign(pen, { ...look, lineWidth: radius / 4 });
    for (const pixel of pixels) paintMarker(pen, pixel, radius, corners);
    if (isCenter) pen.stroke();
  }
}

export class Gallery {
  /** @type {GallerySpec} */ spec;

  /** @param {HTMLElement} host @param {Send<CardSpec["id"]>} send */
  constructor(host, send) {
    this.send = send;
    this.node = el("div", { class: "cmeans-gallery", role: "group" });
    this.node.addEventListener("keydown", (event) => this.press(event));
    host.append(this.node);
    this.watcher = new ResizeObserver(() => this.spec && this.refresh());
    this.watcher.observe(this.node);
  }

  /** @param {GallerySpec} spec */
  update(spec) {
    const framed = spec.cards.findIndex((card) => card.highlight);
    const isNews = framed !== this.spec?.cards.findIndex((card) => card.highlight);
    this.spec = spec;
    this.node.ariaLabel = spec.label;
    this.node.dataset.layout = spec.layout;
    this.node.toggleAttribute("data-scrolls", spec.layout === "row");
    this.node.style.setProperty("--cards", String(spec.cards.length));
    this.node.style.setProperty("--shape", String(shapeOfCards(spec)));
    const cards = spec.cards.map((card, i) => this.item(card, spec.cards[i - 1]));
    keepingFocus(this.node, "data-id", () => this.node.replaceChildren(...cards), {
      preventScroll: true,
    });
    if (isNews && framed >= 0) this.center(cards[framed]);
    this.refresh();
  }

  /**
   * Scroll a row to an item, and leave the page where it is.
   * @param {HTMLElement} item
   */
  center(item) {
    const [row, card] = [this.node, item].map((node) => node.getBoundingClientRect());
    this.node.scrollLeft += card.left - row.left - (row.width - card.width) / 2;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const cards = [...this.node.querySelectorAll("button")];
    const at = cards.findIndex((card) => card.matches(":focus"));
    const abreast = cards.filter((card) => card.offsetTop === cards[0].offsetTop).length;
    /** @type {Record<string, number>} */
    const places = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - abreast,
      ArrowDown: at + abreast,
      Home: 0,
      End: cards.length - 1,
    };
    const next = cards[places[event.key]];
    if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {CardSpec} card @param {CardSpec | undefined} before */
  item(card, before) {
    const button = el(
      "button",
      {
        class: "cm-card",
        "data-id": card.id,
        style: card.mark && `--mark:${card.mark[1]}`,
        "aria-current": card.highlight && "true",
        onclick: () => this.send?.(card.id),
      },
      card.picture
        ? el("img", { src: card.picture, alt: "" })
        : el("canvas", { "aria-hidden": "true" }),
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
