// In a frame that shows the player alone: the link that opens the whole app, at the same step.
import { el, svg } from "../dom.js";

const OUTWARD = "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6";

export class Exit {
  /** @param {HTMLElement} host */
  constructor(host) {
    const sign = { viewBox: "0 0 24 24", class: "cm-icon", "aria-hidden": "true" };
    this.node = el("a", { class: "cmeans-exit", target: "_blank", rel: "noopener" });
    this.node.append(svg("svg", sign, svg("path", { d: OUTWARD })));
    // The address changes with every step, so it is read just before any use of the link.
    for (const type of ["pointerenter", "pointerdown", "focus", "click"])
      this.node.addEventListener(type, () => this.aim());
    host.append(this.node);
  }

  /** @param {ExitSpec} spec */
  update({ label, params }) {
    this.node.title = this.node.ariaLabel = label;
    this.params = params;
    this.aim();
  }

  aim() {
    const url = new URL(location.href);
    for (const name of [...url.searchParams.keys()])
      if (this.params?.includes(name.toLowerCase())) url.searchParams.delete(name);
    this.node.href = url.href;
  }

  destroy() {
    this.node.remove();
  }
}
