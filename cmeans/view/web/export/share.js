// Copying the link, and saving the player's current step as a picture.
import { el } from "../dom.js";

export class Share {
  constructor(host, _send, currentPlayer) {
    this.currentPlayer = currentPlayer;
    this.node = host.appendChild(el("div", { class: "cmeans-share" }));
  }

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
      if (navigator.clipboard) await navigator.clipboard.writeText(link);
      else document.execCommand("copy");
      copy.textContent = words.copied;
    };
    const save = (format) => {
      const onclick = () => this.currentPlayer().savePicture(format);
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
