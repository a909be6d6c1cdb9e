// From a subject to its pictures, and from a picture to an SVG or a PNG file.
import { el } from "../dom.js";
import { fromBase64 } from "../unpack.js";
import { Easel } from "./easel.js";
import { figurePicture } from "./figures.js";
import { runPictures } from "./runs.js";
import { save } from "./saving.js";

/** @import { Player } from "../player/player.js" */

/** @typedef {Omit<SubjectSpec, "spec"> & { spec: SubjectSpec["spec"] | LessonSpec }} Subject */

const SAVED_SCALE = 2.5; // a picture of 760 pixels then prints at 300 dots an inch on A4
// A table's cell may hold control characters, which no XML file can.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * A "titled" picture says what it shows. One for a document is "bare", or in black and white "print".
 * @param {Subject} subject @param {"titled" | "bare" | "print"} style
 */
export async function* picturesOf(subject, style) {
  const { spec } = subject;
  const easel = new Easel(style === "print");
  try {
    if (spec.kind === "player" || spec.kind === "lesson")
      yield* runPictures(easel, spec, subject, style === "titled");
    else yield await figurePicture(easel, spec, subject.width, style === "titled");
  } finally {
    easel.clear();
  }
}

/** @param {SVGSVGElement} picture */
function asSvg(picture) {
  const markup = new XMLSerializer().serializeToString(picture).replace(NOT_XML, "");
  return new Blob([markup], { type: "image/svg+xml" });
}

/** In Base64. @param {SVGSVGElement} picture @param {number} scale */
export async function asPng(picture, scale) {
  const image = new Image();
  image.src = URL.createObjectURL(asSvg(picture));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = [image.width, image.height].map((side) => Math.round(scale * side));
  const canvas = el("canvas", { width, height });
  // The last option keeps the canvas off the GPU, from which it would have to be fetched back.
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  pen?.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL().split(",")[1]; // Chrome's toBlob waits for idle time, up to seconds
}

/**
 * What a player shows now, with these options switched on as well.
 * @param {Player} player @param {string[]} options @returns {Subject}
 */
export function subjectOf({ spec, view, step, position }, ...options) {
  const [zoom, camera] = [position.zoom, position.camera].map((one) => one?.split("_").map(Number));
  const shown = [...view, ...options];
  const panels = shown.includes("both") ? 2 : spec.runs.length;
  const size = panels > 1 ? { width: 420 * panels, height: 480 } : { width: 760, height: 560 };
  return { spec: { ...spec, view: shown, zoom, camera }, ...size, steps: [step] };
}

/** @param {Subject} subject @param {string} name @param {string} format */
export async function savePicture(subject, name, format, inPrint = false) {
  for await (const picture of picturesOf(subject, inPrint ? "print" : "titled")) {
    const png = format === "png" && fromBase64(await asPng(picture, SAVED_SCALE));
    const file = png ? new Blob([png], { type: "image/png" }) : asSvg(picture);
    save(file, `cmeans-${name}.${format}`);
  }
}
