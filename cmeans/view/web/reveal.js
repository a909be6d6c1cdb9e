// Scrolls to a fold that Python has opened in answer to a click somewhere else on the page.

/** @type {Set<string>} */
const revealed = new Set([""]);
const FILLING_MS = 1500; // a fold's charts may come so much later, and only then can the page scroll

export class Reveal {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    this.watcher = new ResizeObserver(([{ target }]) => target.scrollIntoView({ block: "start" }));
  }

  /** @param {RevealSpec} spec */
  update({ id }) {
    const fold = this.host.closest("details");
    if (!fold || revealed.has(id)) return;
    revealed.add(id);
    fold.style.scrollMarginTop = "4rem"; // Streamlit's header lies over the page
    fold.querySelector("summary")?.focus({ preventScroll: true });
    this.destroy();
    this.watcher.observe(fold);
    this.waiting = setTimeout(() => this.destroy(), FILLING_MS);
    for (const type of ["wheel", "pointerdown", "keydown"])
      addEventListener(type, () => this.destroy(), { once: true, passive: true });
  }

  destroy() {
    clearTimeout(this.waiting);
    this.watcher.disconnect();
  }
}
