// Scrolls to a fold that Python has opened in answer to a click somewhere else on the page.

/** @type {Set<string>} */
const revealed = new Set([""]);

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
    // The page can scroll only as far as the fold has filled, however late its charts come.
    this.watcher.observe(fold);
    for (const type of ["wheel", "pointerdown", "keydown"])
      addEventListener(type, () => this.destroy(), { once: true, passive: true });
  }

  destroy() {
    this.watcher.disconnect();
  }
}
