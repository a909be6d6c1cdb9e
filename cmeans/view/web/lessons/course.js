// All the lessons in one file. It turns the slides as Python does in the app, and keeps the place
// after the # of its address.
import { keepPositionInHash } from "../player/address.js";
import { unpack } from "../unpack.js";
import { Lesson } from "./lesson.js";

export class Course extends Lesson {
  /** @type {CourseSpec["slides"]} */ slides = [];
  /** @type {Promise<unknown>} */ turning = Promise.resolve();

  /** @param {HTMLElement} host */
  constructor(host) {
    super(host, (event) => {
      if (event.kind === "turn") location.hash = this.slides[event.slide].place;
    });
    keepPositionInHash();
    addEventListener("hashchange", ({ newURL }) => this.turnToAddress(newURL));
  }

  get isInApp() {
    return false;
  }

  /** @param {CourseSpec | LessonSpec} spec */
  async update(spec) {
    if (spec.kind === "course") this.slides = spec.slides;
    await this.turnToAddress(location.href);
  }

  /** What it does not know leads to the first slide. @param {string} address */
  turnToAddress(address) {
    const given = new URLSearchParams(new URL(address).hash.slice(1));
    const place = `lesson=${given.get("lesson") ?? 0}&part=${given.get("part") ?? 1}`;
    const { packed } = this.slides.find((slide) => slide.place === place) ?? this.slides[0];
    /** @param {string} name */
    const whole = (name) => (/^\d+$/.test(given.get(name) ?? "") ? Number(given.get(name)) : null);
    const [step, pick] = [whole("step"), whole("pick")];
    const open = async () => {
      const slide = /** @type {LessonSpec} */ (await unpack(new Uint8Array(packed)));
      await super.update(step === null && pick === null ? slide : { ...slide, step, pick });
    };
    return (this.turning = this.turning.then(open).catch(reportError));
  }
}
