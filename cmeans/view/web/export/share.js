// Copying the link, and saving the player's current step as a picture.
import { el } from "../dom.js";
/** @import { Players } from "../main.js" */

export class Share {
  /** @param {HTMLElement} host @param {unknown} _send @param {Players} players */
  constructor(host, _send, players) {
    this.players = players;
    this.node = host.appendChild(el("div", { class: "cmeans-share" }));
  }

  /** @param {ShareSpec} spec */
  update({ link, words, pictures }) {
    const field = el("input", {
      readonly: true,
      value: link,
      "aria-label": words.link,
      onfocus: () => field.select(),
    });
    const copy = el("button", { class: "cm-button cm-primary", "data-action": "copy" }, words.copy);
    copy.onclick = async () => {
      field.select();
      // A class on the local network is served over plain HTTP, which has no clipboard API.
      if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
      else document.execCommand("copy");
      copy.textContent = words.copied;
    };
    /** @param {string} format */
    const save = (format) => {
      const onclick = () => this.players.current()?.savePicture(format);
      return el("button", { class: "cm-button", "data-action": format, onclick }, words[format]);
    };
    this.node.replaceChildren(
      ...(link ? [field, copy] : []),
      ...(pictures ? ["png", "svg"].map(save) : []),
    );
  }

  destroy() {
    this.node.remove();
  }
}
