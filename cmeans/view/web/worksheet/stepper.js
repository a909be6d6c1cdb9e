// Two buttons that step the player from further down the page, for those with no keyboard.
import { el, iconButton } from "../dom.js";
/** @import { Players } from "../main.js" */

export class Stepper {
  /** @param {HTMLElement} host @param {unknown} _send @param {Players} players */
  constructor(host, _send, players) {
    this.players = players;
    this.node = host.appendChild(el("div", { class: "cmeans-share cmeans-stepper" }));
  }

  /** @param {StepperSpec} spec */
  update({ words }) {
    /** @param {"back" | "forward"} name */
    const button = (name) => iconButton(name, words[name], () => this.players.current()?.[name]());
    this.node.replaceChildren(button("back"), button("forward"));
  }

  destroy() {
    this.node.remove();
  }
}
