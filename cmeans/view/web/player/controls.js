// The row of step buttons, with the scrubber and the speed.
import { el, icon, iconButton, phrase } from "../dom.js";

/** @import { Player } from "./player.js" */

const SPEEDS = [0.5, 1, 2, 4, 8];

export class Controls {
  /** @param {Player} player */
  constructor(player) {
    const { words } = player;
    this.player = player;
    /** @param {"first" | "back" | "iteration" | "last"} name */
    const button = (name) => iconButton(name, words[name], () => player[name]());
    this.next = el("span");
    const forward = {
      class: "cm-button cm-primary",
      "data-action": "forward",
      onclick: () => player.forward(),
    };
    this.backward = [button("first"), button("back")];
    this.play = iconButton("play", words.play, () => player.toggle());
    this.onward = [
      el("button", forward, this.next, icon("forward")),
      button("iteration"),
      button("last"),
    ];
    const oninput = () => player.jump(player.ticks[this.scrub.valueAsNumber]);
    this.scrub = el("input", {
      type: "range",
      class: "cm-scrub",
      min: 0,
      "aria-label": words.scrub,
      oninput,
    });
    this.count = el("span", { class: "cm-count" });
    const speeds = SPEEDS.map((value) =>
      el("option", { value, selected: value === player.speed }, `${value}×`),
    );
    const onchange = () => {
      player.speed = Number(speed.value);
    };
    const speed = el(
      "select",
      { class: "cm-button cm-speed", "aria-label": words.speed, onchange },
      speeds,
    );
    this.node = el(
      "div",
      { class: "cm-controls" },
      el("div", { class: "cm-steps" }, this.backward, this.play, this.onward),
      el("div", { class: "cm-track" }, this.scrub, this.count, speed),
    );
  }

  /** @param {string} next what the forward button says */
  update(next) {
    const { words, ticks, tick, playing } = this.player;
    // aria-disabled keeps the focus on a button that has just reached the end.
    for (const button of this.backward) button.ariaDisabled = String(tick === 0);
    for (const button of this.onward) button.ariaDisabled = String(tick === ticks.length - 1);
    this.next.textContent = next;
    const state = playing ? "pause" : "play";
    if (this.play.title !== words[state]) {
      this.play.replaceChildren(icon(state));
      this.play.title = this.play.ariaLabel = words[state];
    }
    const position = { step: ticks[tick], last: ticks.at(-1) };
    Object.assign(this.scrub, {
      max: ticks.length - 1,
      value: tick,
      ariaValueText: phrase(words.position, position),
    });
    this.count.textContent = `${position.step} / ${position.last}`;
  }
}
