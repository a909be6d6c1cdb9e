// A photo, repainted in its clusters' colors. Python has found the sample that each pixel goes with.
import { el, followPointer, phrase, svg } from "../dom.js";
import { presentColors } from "../paints.js";
import { inflate } from "../unpack.js";
import { asideCaption, captionHeight } from "./caption.js";

/** @import { Scene } from "../player/scene.js" */
/** @import { Size } from "./asides.js" */

const PHOTO_MARGIN = 6;

/** @type {WeakMap<PhotoSpec, Promise<Uint16Array>>} */
const samplesOfPixels = new WeakMap();

/** @param {PhotoSpec} photo */
async function readSamples(photo) {
  const planes = await inflate(photo.samples.slice());
  const count = photo.width * photo.height;
  return new Uint16Array(count).map((_, i) => 256 * planes[i] + planes[count + i]);
}

/** As a data URL, which a saved picture can hold too. @param {PhotoSpec} photo @param {Uint8Array} colors */
async function repainted(photo, colors) {
  const reading = samplesOfPixels.get(photo) ?? readSamples(photo);
  samplesOfPixels.set(photo, reading);
  const [samples, { width, height, alpha }] = [await reading, photo];
  const image = new ImageData(width, height);
  const { data } = image;
  for (let i = 0; i < samples.length; i++) {
    const from = 3 * samples[i];
    data[4 * i] = colors[from];
    data[4 * i + 1] = colors[from + 1];
    data[4 * i + 2] = colors[from + 2];
    data[4 * i + 3] = alpha ? alpha[i] : 255;
  }
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/** @param {Scene} scene @param {Uint8Array} colors @param {Record<string, string>} words */
function photoTitle({ replay: { labels }, frame }, colors, words) {
  if (labels.every((id) => id < 0)) return words.original;
  // While clusters merge, a sample with no label is a cluster of its own.
  if (labels.includes(-1) && !frame.merge) return words.partly;
  const each = Array.from(labels, (_, i) => colors.subarray(3 * i, 3 * i + 3));
  const count = new Set(each.map(([r, g, b]) => (r << 16) | (g << 8) | b)).size;
  return count > 1 ? phrase(words.colors, { count: count.toLocaleString("en") }) : words.color;
}

/** @param {PhotoAside} spec @param {Scene} scene @param {Size} size */
export async function paintPhoto({ words }, scene, size) {
  const { photo } = scene.plot;
  if (!photo) return [];
  const room = [size.width - 2 * PHOTO_MARGIN, size.height - PHOTO_MARGIN - captionHeight(scene)];
  const scale = Math.max(0, Math.min(room[0] / photo.width, room[1] / photo.height));
  const [width, height] = [photo.width * scale, photo.height * scale];
  const box = {
    x: (size.width - width) / 2,
    y: PHOTO_MARGIN + (room[1] - height) / 2,
    width,
    height,
  };
  const colors = presentColors(scene, photo);
  const title = photoTitle(scene, colors, words);
  const isOriginal = title === words.original;
  const href = isOriginal ? photo.original : await repainted(photo, colors);
  const look = { "pointer-events": "none", style: scale > 4 && "image-rendering:pixelated" };
  const image = svg("image", { ...box, href, ...look, role: "img", "aria-label": title });
  // An image that is not yet decoded would leave a gap for a moment, at every step.
  await /** @type {{ decode?: () => Promise<void> }} */ (image).decode?.().catch(() => {});
  const frame = svg("rect", { ...box, fill: "none", stroke: scene.theme.rule });
  const canHold = !isOriginal && scene.node.isConnected; // a saved picture's scene is on no page
  if (canHold) {
    frame.classList.add("cm-hold");
    frame.addEventListener("pointerdown", (press) => {
      if (press.button !== 0) return;
      image.setAttribute("href", photo.original);
      followPointer(press, undefined, () => image.setAttribute("href", href));
    });
  }
  const titles = canHold ? [`${title} · ${words.hold}`, title] : [title];
  return [image, frame, asideCaption(titles, scene, size.width, box.y + height)];
}
