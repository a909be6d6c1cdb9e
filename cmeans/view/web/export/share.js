// Copying the link, and saving the player's current step as a picture.
import { el } from "../dom.js";
import { savingHint } from "./saving.js";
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
      try {
        await navigator.clipboard.writeText(field.value);
      } catch {
        // Plain HTTP, as on a class's network, has no clipboard API, and a frame may be denied it.
        document.execCommand("copy");
      }
      copy.textContent = words.copied;
    };
    /** @param {string} format */
    const save = (format) => {
      const onclick = () => this.players.current()?.savePicture(format);
      return el("button", { class: "cm-button", "data-action": format, onclick }, words[format]);
    };
    this.node.replaceChildren(
      ...(link ? [field, copy] : []),
      ...(pictures ? [...["png", "svg"].map(save), ...savingHint(words)] : []),
    );
  }

  destroy() {
    this.node.remove();
  }
}
