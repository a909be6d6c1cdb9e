// Follows a link for Python, once: to a file that is ready, or to another page.
import { el } from "./dom.js";

/** @type {Set<string>} */
const followed = new Set();

export class Follow {
  /** @param {HTMLElement} _host @param {Send<string>} send */
  constructor(_host, send) {
    this.send = send;
  }

  /** @param {FollowSpec} spec */
  update({ id, file }) {
    if (!file) return this.turnPage(id);
    if (!followed.has(id)) el("a", { href: window.cmeansUrl(file).href, download: "" }).click();
    followed.add(id);
    this.send?.(id);
  }

  /**
   * Click a hidden link of Streamlit's, which keeps the session. It may be drawn a moment later.
   * @param {string} id
   */
  turnPage(id) {
    if (followed.has(id)) return;
    const links = [...document.querySelectorAll(".st-key-cm-unseen-going a")];
    const link = links.find(({ textContent }) => textContent === id);
    if (link instanceof HTMLElement) {
      followed.add(id);
      link.click();
    } else this.waiting = setTimeout(() => this.turnPage(id), 20);
  }

  destroy() {
    clearTimeout(this.waiting);
  }
}
