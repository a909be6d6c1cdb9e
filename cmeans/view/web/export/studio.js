// Draws the pictures of a file that Python packs, and sends them there in batches.
import { el, phrase } from "../dom.js";
import { asPng, picturesOf } from "./picture.js";

const BATCH_CHARACTERS = 3e6;

/** A picture holds up the page while it is drawn, so the page catches up between two. */
function pageAtRest() {
  return new Promise((done) => {
    if ("requestIdleCallback" in window && !document.hidden)
      requestIdleCallback(done, { timeout: 500 });
    else done(null);
  });
}

/** The drawing of one file's pictures. It goes on while the page changes. */
class Sitting {
  /** @type {Map<string, Sitting>} */
  static all = new Map();
  /** @type {string[]} */ pictures = []; // emptied as Python gets them
  /** @type {"drawing" | "drawn" | "failed" | "stopped"} */ state = "drawing";
  onChange = () => {};

  /** @param {StudioSpec} spec */
  constructor(spec) {
    this.draw(spec)
      .catch((error) => {
        this.state = "failed";
        reportError(error);
      })
      .finally(() => this.onChange());
  }

  /** @param {StudioSpec} spec */
  async draw({ subjects, scale }) {
    for (const subject of subjects)
      for await (const picture of picturesOf(subject, "bare")) {
        if (this.state === "stopped") return;
        this.pictures.push(await asPng(picture, scale));
        this.onChange();
        await pageAtRest();
      }
    // A sitting that was given up while the page was away has lost its subjects.
    if (this.state === "drawing") this.state = subjects.length ? "drawn" : "failed";
  }

  /** The pictures from `first` on, once they fill a batch or are the last. @param {number} first */
  batch(first) {
    this.pictures.fill("", 0, first);
    let [end, size] = [first, 0];
    while (end < this.pictures.length && size < BATCH_CHARACTERS)
      size += this.pictures[end++].length;
    const isDue = size >= BATCH_CHARACTERS || this.state === "drawn";
    return isDue ? this.pictures.slice(first, end) : [];
  }
}

export class Studio {
  /** @type {StudioSpec} */ spec;
  /** @type {Sitting} */ sitting;
  sentFrom = -1; // the first picture of the batch that was sent last

  status = el("span");
  bar = el("progress", { role: "progressbar" });
  stop = el("button", { class: "cm-button", onclick: () => this.giveUp("stopped") });

  /** @param {HTMLElement} host @param {Send<StudioEvent>} send */
  constructor(host, send) {
    this.send = send;
    const progress = el("label", {}, this.status, this.bar);
    this.node = host.appendChild(
      el("div", { class: "cmeans-studio cm-widget" }, progress, this.stop),
    );
  }

  /** @param {StudioSpec} spec */
  update(spec) {
    this.spec = spec;
    this.stop.textContent = spec.stop;
    this.sitting = Sitting.all.get(spec.id) ?? new Sitting(spec);
    Sitting.all.set(spec.id, this.sitting);
    this.sitting.onChange = () => this.proceed();
    this.proceed();
  }

  proceed() {
    const { spec, sitting } = this;
    const done = sitting.pictures.length;
    this.status.textContent = phrase(spec.doing, { done, count: spec.count });
    Object.assign(this.bar, { max: 2 * spec.count, value: done + spec.received });
    if (sitting.state === "failed") this.giveUp("failed");
    // Only the last event reaches Python for sure, so a batch waits until the one before is there.
    if (sitting.state === "stopped" || this.sentFrom === spec.received) return;
    const pictures = sitting.batch(spec.received);
    if (!pictures.length) return;
    this.sentFrom = spec.received;
    this.send?.({ kind: "pictures", first: spec.received, pictures });
  }

  /** @param {"stopped" | "failed"} why */
  giveUp(why) {
    this.sitting.state = "stopped";
    this.send?.({ kind: why });
  }

  destroy() {
    const { sitting, spec } = this;
    this.node.remove();
    const idle = (sitting.onChange = () => {});
    // After a change of page, another studio takes the sitting over. Otherwise it is done with.
    setTimeout(() => {
      if (sitting.onChange !== idle) return;
      sitting.state = "stopped";
      Sitting.all.delete(spec.id);
    }, 30_000);
  }
}
