// Keeping time: which step is wanted, and playing. A subclass draws it.
import { clamp } from "../dom.js";

export class Clock {
  ticks = [0]; // the steps of the history that have a frame
  tick = 0;
  speed = 1;
  playing = false;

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

  tickOf(step) {
    return Math.max(
      0,
      this.ticks.findLastIndex((tick) => tick <= step),
    );
  }

  go(tick) {
    this.pause();
    this.tick = clamp(tick, 0, this.ticks.length - 1);
    return this.refresh();
  }

  jump(step) {
    return this.go(this.tickOf(step));
  }

  first() {
    this.go(0);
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
    return this.advance(this.ended ? 0 : this.tick + 1);
  }

  async advance(tick) {
    const due = performance.now() + this.interval;
    const turn = (this.turnOfPlay = Symbol());
    this.tick = Math.min(tick, this.ticks.length - 1);
    this.playing = !this.ended;
    await this.refresh();
    if (!this.playing || turn !== this.turnOfPlay) return;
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
