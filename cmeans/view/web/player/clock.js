// Keeping time: which step is wanted, and playing.
import { clamp } from "../dom.js";

export class Clock {
  ticks = [0]; // the steps that have a frame; those below 0 show how the start was picked
  tick = 0;
  speed = 1;
  playing = false;
  /** @type {Promise<void> | null} */ drawing = null;

  /** A subclass draws the wanted step here. */
  async draw() {}

  get step() {
    return this.ticks[this.tick];
  }

  get ended() {
    return this.tick === this.ticks.length - 1;
  }

  /** Milliseconds for one tick. A long run goes faster, so that it takes about half a minute. */
  get interval() {
    return clamp(30_000 / this.ticks.length, 40, 900) / this.speed;
  }

  /** @param {number} step */
  tickOf(step) {
    return Math.max(
      0,
      this.ticks.findLastIndex((tick) => tick <= step),
    );
  }

  /** @param {number} tick */
  go(tick) {
    this.pause();
    this.tick = clamp(tick, 0, this.ticks.length - 1);
    return this.refresh();
  }

  /** @param {number} step */
  jump(step) {
    return this.go(this.tickOf(step));
  }

  first() {
    this.jump(0);
  }

  back() {
    this.go(this.tick - 1);
  }

  forward() {
    this.go(this.tick + 1);
  }

  last() {
    this.go(Infinity);
  }

  toggle() {
    if (this.playing) return this.go(this.tick);
    this.playing = true;
    return this.advance(this.ended ? this.tickOf(0) : this.tick + 1);
  }

  /**
   * Show a tick, and go on to the next when its time is up.
   * @param {number} tick
   */
  async advance(tick) {
    const due = performance.now() + this.interval;
    // If the user pauses and plays again during the draw, only the newer call may go on.
    const call = (this.latestAdvance = Symbol());
    this.tick = Math.min(tick, this.ticks.length - 1);
    this.playing = !this.ended;
    await this.refresh();
    if (!this.playing || call !== this.latestAdvance) return;
    this.timer = setTimeout(() => this.advance(this.tick + 1), due - performance.now());
  }

  pause() {
    clearTimeout(this.timer);
    this.playing = false;
  }

  /** Draw the wanted step. Requests that come during a draw are served by one more draw. */
  refresh() {
    this.stale = true;
    this.drawing ??= (async () => {
      try {
        do {
          this.stale = false;
          await this.draw();
        } while (this.stale);
      } finally {
        this.drawing = null;
      }
    })();
    return this.drawing;
  }
}
