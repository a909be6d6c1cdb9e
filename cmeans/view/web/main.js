// The way in, for the app and for offline copies: `cmeans.mount(host, bytes, send)`.
import { Chart } from "./chart.js";
import { closest, el } from "./dom.js";
import { Answers } from "./exercises/answers.js";
import { ExportMenu } from "./export/menu.js";
import { Share } from "./export/share.js";
import { Studio } from "./export/studio.js";
import { Follow } from "./follow.js";
import { Gallery } from "./gallery.js";
import { waitBeforeLeaving } from "./leaving.js";
import { Course } from "./lessons/course.js";
import { Lesson } from "./lessons/lesson.js";
import { GridMap } from "./map.js";
import { Companion } from "./player/companion.js";
import { listenToKeys } from "./player/keys.js";
import { Player } from "./player/player.js";
import { Reveal } from "./reveal.js";
import { Bar } from "./sidebar/bar.js";
import { DataPictures } from "./sidebar/data.js";
import { Exit } from "./sidebar/exit.js";
import { Menus } from "./sidebar/menus.js";
import { fromBase64, unpack } from "./unpack.js";
import { Stepper } from "./worksheet/stepper.js";

/**
 * @template {Spec} S
 * @typedef {{ update(spec: S): unknown, refresh?(): unknown, destroy(): unknown,
 *   isAhead?: boolean }} Widget
 */
/**
 * @typedef {{ all(): Player[], current(): Player | undefined,
 *   figures(): (ChartSpec | GallerySpec | MapSpec)[] }} Players
 */
/**
 * @typedef {object} Mounted
 * @property {Widget<Spec>} [widget]
 * @property {Uint8Array} [drawn] the packed spec that is on screen
 * @property {Uint8Array} [latest] the one that came last
 * @property {Send<unknown>} [send]
 * @property {() => boolean} [isStale] whether Python made that one before it heard the last event
 * @property {Promise<unknown>} queue so that one spec is drawn at a time
 */

/**
 * @type {{ [S in Spec as S["kind"]]:
 *   new (host: HTMLElement, send: Send<unknown>, players: Players) => Widget<S> }}
 */
const WIDGETS = {
  bar: Bar,
  data: DataPictures,
  menus: Menus,
  exit: Exit,
  lesson: Lesson,
  course: Course,
  player: Player,
  companion: Companion,
  chart: Chart,
  follow: Follow,
  gallery: Gallery,
  map: GridMap,
  reveal: Reveal,
  share: Share,
  export: ExportMenu,
  studio: Studio,
  answers: Answers,
  stepper: Stepper,
};

/** @type {Map<HTMLElement, Mounted>} */
const mounted = new Map();
/** @type {Element | null} */
let lastTouched = null;

/** @type {Players} */
const players = {
  all() {
    return [...mounted.values()].flatMap(({ widget }) =>
      widget instanceof Player && widget.spec ? [widget] : [],
    );
  },

  /** The charts, galleries and maps on the page, from the top. */
  figures() {
    const widgets = [...mounted.values()].map(({ widget }) => {
      return widget instanceof Lesson ? widget.figure : widget;
    });
    const follows = Node.DOCUMENT_POSITION_FOLLOWING;
    return widgets
      .filter((one) => one instanceof Chart || one instanceof Gallery || one instanceof GridMap)
      .sort((a, b) => (a.node.compareDocumentPosition(b.node) & follows ? -1 : 1))
      .flatMap(({ spec }) => spec ?? []);
  },

  /** The player that the keys drive: of those in view, the last touched or else the first. */
  current() {
    const all = players.all();
    const inView = all.filter(({ node }) => {
      const { top, bottom, height } = node.getBoundingClientRect();
      return height > 0 && bottom > 80 && top < innerHeight - 80;
    });
    return inView.find(({ node }) => node.contains(lastTouched)) ?? inView[0] ?? all[0];
  },
};

/** @param {HTMLElement} host @param {Mounted} entry @param {Uint8Array<ArrayBuffer>} bytes */
async function render(host, entry, bytes) {
  const { widget, drawn } = entry;
  const isAhead = () => widget?.isAhead;
  if (!isAhead() && drawn?.length === bytes.length && drawn.every((byte, i) => byte === bytes[i]))
    return widget?.refresh?.(); // the theme may have changed
  const spec = await unpack(bytes);
  // An answer to an earlier press would take back the later ones.
  if (mounted.get(host) !== entry || (isAhead() && entry.isStale?.())) return;
  /** @type {Send<unknown>} */
  const send = entry.send && ((event) => entry.send?.(event)); // each mount brings a new one
  entry.widget ??= new WIDGETS[spec.kind](host, send, players);
  entry.drawn = bytes;
  await entry.widget.update(spec);
  if (entry.widget instanceof Player) for (const companion of Companion.all) companion.deliver();
  for (const menu of ExportMenu.all) menu.refresh();
}

/** @type {Window["cmeans"]["mount"]} */
function mount(host, bytes, send, isStale) {
  const entry = mounted.get(host) ?? { queue: Promise.resolve() };
  mounted.set(host, entry);
  entry.send = send;
  entry.isStale = isStale;
  entry.latest = bytes;
  const isLatest = () => mounted.get(host) === entry && entry.latest === bytes;
  entry.queue = entry.queue.then(() => isLatest() && render(host, entry, bytes)).catch(reportError);
}

/** @param {HTMLElement} host */
function unmount(host) {
  const entry = mounted.get(host);
  mounted.delete(host);
  entry?.queue.then(() => entry.widget?.destroy());
  for (const menu of ExportMenu.all) menu.refresh();
}

/** Whether the visitor did something in a player or on an answer sheet that Python has not heard. */
function isUnheard() {
  return [...mounted.values()].some(({ widget, isStale }) =>
    widget instanceof Player
      ? widget.isAhead || isStale?.()
      : widget instanceof Answers && isStale?.(),
  );
}

document.head.append(el("style", {}, STYLES));
addEventListener(
  "pointerdown",
  (event) => (lastTouched = closest(event, ".cmeans-player") ?? lastTouched),
  true,
);
// A link to the page that is already open takes the step out of the address, but redraws nothing.
// So the players write their position there again.
addEventListener("click", (event) => {
  if (closest(event, "a")) for (const player of players.all()) player.rememberPosition();
});
listenToKeys(players);
waitBeforeLeaving(isUnheard);
window.cmeans = { mount, unmount, fromBase64 };
