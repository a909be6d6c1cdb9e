// Follows a link for Python, once: to a file that is ready, or to another page.
import { el } from "./dom.js";

const followed = new Set();

export class Follow {
  constructor(_host, send) {
    this.send = send;
  }

  update({ id, file }) {
    if (!file) return this.turnPage(id);
    if (!followed.has(id)) el("a", { href: window.cmeansUrl(file), download: "" }).click();
    followed.add(id);
    this.send(id);
  }

  /** Streamlit's own link keeps the session. It may be drawn a moment after this. */
  turnPage(id) {
    if (followed.has(id)) return;
    const links = [...document.querySelectorAll(".st-key-cm-unseen-going a")];
    const link = links.find(({ textContent }) => textContent === id);
    if (link) {
      followed.add(id);
      link.click();
    } else this.waiting = setTimeout(() => this.turnPage(id), 20);
  }

  destroy() {
    clearTimeout(this.waiting);
  }
}
