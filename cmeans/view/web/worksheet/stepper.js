// Two buttons that step the player from further down the page, for those with no keyboard.
import { el, iconButton } from "../dom.js";

export class Stepper {
  constructor(host, _send, currentPlayer) {
    this.currentPlayer = currentPlayer;
    this.node = host.appendChild(el("div", { class: "cmeans-share cmeans-stepper" }));
  }

  update({ words }) {
    const button = (name) => iconButton(name, words[name], () => this.currentPlayer()?.[name]());
    this.node.replaceChildren(button("back"), button("forward"));
  }

  destroy() {
    this.node.remove();
  }
}
