// In a frame nothing scrolls, so a slide's words that do not fit go on in further columns, out of
// sight (see player/fitted.css). Each column is a page. Anywhere else there is only one.

export class TextPages {
  /** @param {HTMLElement} node */
  constructor(node) {
    this.node = node;
  }

  get areOn() {
    return this.node.closest(".cm-fitted") !== null;
  }

  /** How far one page lies from the next, in pixels. */
  get stride() {
    return this.node.getBoundingClientRect().width || 1;
  }

  get at() {
    return Math.round(this.node.scrollLeft / this.stride);
  }

  get hasMore() {
    return this.areOn && this.at + 1 < Math.round(this.node.scrollWidth / this.stride);
  }

  /** @param {number} page */
  show(page) {
    this.node.scrollLeft = page * this.stride;
  }

  /** Show the page on which this element begins. @param {Element} part */
  reveal(part) {
    const left = (part.getClientRects()[0]?.left ?? 0) - this.node.getBoundingClientRect().left;
    this.show(this.at + Math.round(left / this.stride));
  }
}
