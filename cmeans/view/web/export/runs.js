// Pictures of a player's runs: their panels, their curve and their captions, on one sheet.
import { asidesIn, paintAside, shareOut } from "../asides/asides.js";
import { svg } from "../dom.js";
import { Curve } from "../player/curve.js";
import { legendEntries, legendKeys } from "../player/legend.js";
import { panelPlans } from "../player/panel.js";
import { frameIndexAt } from "../player/replay.js";
import { copyOfPlot, cutStrip, PAD, placed } from "./easel.js";
import { Still } from "./still.js";
import { LEADING, legend, paragraph, titleLine } from "./writing.js";

/** @import { Box } from "../labels.js" */
/** @import { Plan } from "../player/panel.js" */
/** @import { Look } from "../player/player.js" */
/** @import { Easel } from "./easel.js" */

/** @typedef {{ draw(step: number): Promise<Node[]>, destroy(): void }} Part */

const GAP = 18; // between parts that stand side by side
const SIZE = { heading: 15, caption: 16, small: 13 };
const KEY_WIDTH = 120; // of a usual entry in a legend
const RUN_DASHES = ["none", "7 5", "2 3"]; // as in curve.js
const CURVE_SHARES = [0.38, 0.3]; // of the width, beside one panel and beside two

/** @param {number} size */
const heightOf = (size, lines = 1) => Math.ceil(lines * size * LEADING) + 2;

/**
 * A run's plot under its heading, with its legend, and below that as much of its caption as asked.
 * @param {Easel} easel @param {Playable} spec @param {[RunSpec, Plan]} plan @param {Look} look
 * @param {Box} box @param {"nothing" | "title" | "caption"} says @returns {Part}
 */
function panelPart(easel, spec, [run, { heading, color, pinned }], look, box, says) {
  const { ink, soft } = look.theme;
  const top = cutStrip(box, heading ? heightOf(SIZE.heading) : 0);
  const story = cutStrip(box, says === "caption" ? -heightOf(SIZE.small, 4) : 0);
  const title = cutStrip(box, says === "nothing" ? 0 : -heightOf(SIZE.heading) - 2);
  const entries =
    2 + Math.max(...run.frames.map(({ ids, keys }) => (ids?.length ?? 0) + (keys?.length ?? 0)));
  const keys = cutStrip(box, -heightOf(SIZE.small, entries * KEY_WIDTH > box.width ? 2 : 1));
  const scene = new Still(() => {});
  const room = shareOut(box, asidesIn(run, box, heading ? 2 : 1));
  easel.hold(scene.canvas, room.scene);
  scene.load(spec.plot, run);
  scene.surface.setViewpoint(spec);
  const last = Math.max(...spec.runs.map(({ steps }) => steps)) - 1;
  return {
    async draw(step) {
      scene.highlights = step >= last && !pinned ? { disputed: spec.disputed } : {};
      await scene.show(frameIndexAt(run, pinned ? 0 : step), look);
      const clusters = legendEntries(scene, spec.words, Infinity).map(({ place, text }) => {
        if (place === undefined) return { text };
        return { text, shape: scene.shapeOf(place), color: scene.theme.color(place) };
      });
      const marks = legendKeys(scene, spec.words).map((text) => ({ text }));
      const asides = room.asides.map(async (aside) =>
        svg("svg", aside.box, await paintAside(aside.spec, scene, aside.box)),
      );
      const { frame } = scene;
      const type = { size: SIZE.heading, color: ink };
      return [
        ...paragraph(heading ?? "", top, { ...type, color: color ?? ink, bold: true }),
        placed(box, await scene.copy(), await Promise.all(asides)),
        ...legend([...clusters, ...marks], keys, { size: SIZE.small, color: soft }),
        ...(title.height ? titleLine(frame.title, frame.score, title, type) : []),
        ...(story.height ? paragraph(frame.text, story, { ...type, size: SIZE.small }) : []),
      ];
    },
    destroy: () => scene.destroy(),
  };
}

/**
 * The curve as far as a step. The earlier runs behind it on screen are no part of this one.
 * @param {Easel} easel @param {Playable} spec @param {Look} look @param {Box} box
 * @param {boolean} isAlone or beside panels, whose step it marks and whose headings name its lines
 * @returns {Part}
 */
function curvePart(easel, { chart, runs, words }, { theme, zoom }, box, isAlone) {
  const type = { size: SIZE.small + 1, color: theme.soft };
  const top = cutStrip(box, heightOf(type.size));
  const isNamed = isAlone && runs.length > 1;
  const isCut = runs.some(
    ({ frames }) => frames[1]?.short && Number(frames[1].value) > chart.ceiling,
  );
  const keys = cutStrip(box, isNamed || isCut ? -heightOf(SIZE.small, isNamed ? 2 : 1) : 0);
  const curve = new Curve();
  easel.hold(curve.canvas, box);
  const steps = Math.max(1, ...runs.map((run) => run.steps - 1));
  curve.load({ ...chart, steps, ghosts: [] }, runs);
  const lines = runs.map(({ label }, i) => {
    return { text: label, color: curve.color(i, theme), dashes: RUN_DASHES[i] };
  });
  const entries = [...(isNamed ? lines : []), ...(isCut ? [{ text: `▲ ${words.cut_key}` }] : [])];
  return {
    async draw(step) {
      await curve.plot(step, theme, zoom);
      const dots = curve.cursorsAt(step, theme).map(({ at: [cx, cy], color }) => {
        return svg("circle", { cx, cy, r: 6, fill: theme.paper, stroke: color, "stroke-width": 3 });
      });
      return [
        ...paragraph(chart.title, top, { ...type, bold: true }),
        placed(box, copyOfPlot(curve.canvas), !isAlone && dots),
        ...legend(entries, keys, { ...type, size: SIZE.small }),
      ];
    },
    destroy: () => curve.destroy(),
  };
}

/** @param {RunSpec} run @param {Look} look @param {Box} box @returns {Part} */
function captionPart(run, { theme }, box) {
  cutStrip(box, 8);
  const wash = { ...box, rx: 10, fill: theme.grid, "fill-opacity": 0.55 };
  const inner = { x: box.x + 14, y: box.y + 10, width: box.width - 28, height: box.height - 18 };
  const type = { size: SIZE.caption, color: theme.ink };
  const title = cutStrip(inner, heightOf(type.size) + 2);
  const score = cutStrip(inner, heightOf(type.size + 4) + 2);
  return {
    async draw(step) {
      const frame = run.frames[frameIndexAt({ ...run, picks: [] }, step)];
      return [
        svg("rect", wash),
        ...paragraph(frame.title, title, { ...type, bold: true }),
        ...paragraph(frame.text, inner, type),
        ...paragraph(frame.score, score, { ...type, size: type.size + 4, bold: true }),
      ];
    },
    destroy() {},
  };
}

/**
 * Set out the parts that a subject asks for.
 * @param {Easel} easel @param {Playable} spec @param {SubjectSpec["part"]} part @param {Box} box
 * @param {boolean} titled whether a panel that stands alone says which step it shows
 */
function partsOf(easel, spec, part, box, titled) {
  const view = new Set((spec.view ?? spec.usualView).filter((one) => spec.options.includes(one)));
  const look = { theme: easel.theme, view, zoom: 1.1, glide: 0 };
  if (part === "curve") return [curvePart(easel, spec, look, box, true)];
  const plans = panelPlans(spec, view.has("both"), easel.theme);
  const isOneRun = spec.runs.length === 1;
  /** @type {Part[]} */
  const beside = [];
  if (part !== "plot" && isOneRun) {
    const width = Math.round(box.width * CURVE_SHARES[plans.length - 1]);
    box.width -= width + GAP;
    const side = { ...box, x: box.x + box.width + GAP, width };
    if (part === "captioned")
      beside.push(captionPart(spec.runs[0], look, cutStrip(side, -Math.round(0.42 * side.height))));
    beside.push(curvePart(easel, spec, look, side, false));
  } else if (part !== "plot") {
    const foot = cutStrip(box, -Math.round(0.28 * box.height));
    cutStrip(box, -6);
    beside.push(curvePart(easel, spec, look, foot, false));
  }
  const isTitled = isOneRun ? titled && part === "plot" : titled || part !== "plot";
  const says = part === "captioned" && !isOneRun ? "caption" : isTitled ? "title" : "nothing";
  const width = Math.floor((box.width + GAP) / plans.length) - GAP;
  const panels = plans.map((plan, i) =>
    panelPart(easel, spec, plan, look, { ...box, x: box.x + i * (width + GAP), width }, says),
  );
  return [...panels, ...beside];
}

/**
 * A picture for each of the subject's steps. With no steps it shows the end.
 * @param {Easel} easel @param {Playable} spec @param {Omit<SubjectSpec, "spec">} subject
 * @param {boolean} titled
 */
export async function* runPictures(easel, spec, subject, titled) {
  const { width, height = Math.round(0.6 * width), part = "plot", steps = [Infinity] } = subject;
  const box = { x: PAD, y: PAD, width: width - 2 * PAD, height: height - 2 * PAD };
  // A picture that goes out alone must say that it is a projection, or of a sample.
  const isAlone = part === "plot" ? titled : part !== "curve";
  const notes = isAlone ? spec.notes.join(" ") : "";
  const foot = cutStrip(box, notes ? -heightOf(SIZE.small - 1, notes.length > 150 ? 2 : 1) - 4 : 0);
  const parts = partsOf(easel, spec, part, box, titled);
  const small = { size: SIZE.small - 1, color: easel.theme.soft };
  try {
    for (const step of steps) {
      const drawn = await Promise.all(parts.map((one) => one.draw(step)));
      const footnote = paragraph(notes, { ...foot, y: foot.y + 6 }, small);
      yield easel.picture(width, height, drawn.flat(), footnote);
    }
  } finally {
    for (const one of parts) one.destroy();
  }
}
