// The way in, for the app and for offline copies: `cmeans.mount(host, bytes, send)`.

import { Chart } from "./chart.js";
import { el } from "./dom.js";
import { Answers } from "./exercises/answers.js";
import { Share } from "./export/share.js";
import { Follow } from "./follow.js";
import { Gallery } from "./gallery.js";
import { Lesson } from "./lessons/lesson.js";
import { listenToKeys } from "./player/keys.js";
import { Player } from "./player/player.js";
import { fromBase64, unpack } from "./unpack.js";
import { Stepper } from "./worksheet/stepper.js";

const mounted = new Map(); // host element → { widget, bytes, send, queue }
let touched = null;

function players() {
  return [...mounted.values()]
    .map(({ widget }) => widget)
    .filter((widget) => widget instanceof Player && widget.spec);
}

/** The player that the keys drive: the one last touched while it is in view, else the first in view. */
function currentPlayer() {
  const inView = players().filter(({ node }) => {
    const { top, bottom, height } = node.getBoundingClientRect();
    return height > 0 && bottom > 80 && top < innerHeight - 80;
  });
  return inView.find(({ node }) => node.contains(touched)) ?? inView[0] ?? players()[0];
}

/** Carries what Python works out after the first picture to the player of that run. */
class Companion {
  static all = new Set();

  constructor(_host, send) {
    this.send = send;
    Companion.all.add(this);
  }

  update(spec) {
    const report = (position) => {
      if (JSON.stringify(position) !== JSON.stringify(this.position))
        this.send({ kind: "position", ...(this.position = position) });
    };
    const cure = () => this.send({ kind: "cure", run: spec.id });
    this.extra = { cure, id: spec.id, verdict: spec.verdict, report: spec.report ? report : null };
    this.deliver();
  }

  deliver() {
    for (const player of players())
      if (player.spec.id === this.extra?.id) player.annotate(this.extra);
  }

  destroy() {
    Companion.all.delete(this);
  }
}

const WIDGETS = {
  lesson: Lesson,
  player: Player,
  companion: Companion,
  chart: Chart,
  follow: Follow,
  gallery: Gallery,
  share: Share,
  answers: Answers,
  stepper: Stepper,
};

async function render(host, entry, bytes) {
  if (entry.bytes?.length === bytes.length && entry.bytes.every((byte, i) => byte === bytes[i])) {
    return entry.widget.refresh?.(); // the theme may have changed
  }
  const spec = await unpack(bytes);
  if (mounted.get(host) !== entry) return;
  entry.widget ??= new WIDGETS[spec.kind](
    host,
    entry.send && ((value) => entry.send(value)),
    currentPlayer,
  );
  entry.bytes = bytes;
  await entry.widget.update(spec);
  if (entry.widget instanceof Player) for (const companion of Companion.all) companion.deliver();
}

function mount(host, bytes, send) {
  if (!mounted.has(host)) mounted.set(host, { queue: Promise.resolve() });
  const entry = Object.assign(mounted.get(host), { send, latest: bytes });
  const isLatest = () => mounted.get(host) === entry && entry.latest === bytes;
  entry.queue = entry.queue.then(() => isLatest() && render(host, entry, bytes)).catch(reportError);
}

function unmount(host) {
  const entry = mounted.get(host);
  mounted.delete(host);
  entry?.queue.then(() => entry.widget?.destroy());
}

document.head.append(el("style", {}, STYLES));
addEventListener(
  "pointerdown",
  (event) => (touched = event.target.closest?.(".cmeans-player") ?? touched),
  true,
);
// A link to the page that is open takes the step out of the address, and nothing is drawn anew.
addEventListener("click", ({ target }) => {
  if (target.closest?.("a")) for (const player of players()) player.remember();
});
listenToKeys(currentPlayer);
window.cmeans = { mount, unmount, fromBase64 };
