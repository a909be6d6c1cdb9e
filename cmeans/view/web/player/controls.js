// The row below the plot: k and the start, the step buttons, the scrubber and the speed.
import { el, icon, iconButton, phrase } from "../dom.js";
import { Restart } from "./restart.js";

/** @import { Player } from "./player.js" */

const SPEEDS = [0.5, 1, 2, 4, 8];

export class Controls {
  /** @param {Player} player */
  constructor(player) {
    const { words } = player;
    this.player = player;
    this.restart = new Restart(player);
    this.next = el("span");
    const forward = {
      class: "cm-button cm-primary",
      "data-action": "forward",
      onclick: () => player.forward(),
    };
    this.back = iconButton("back", words.back, () => player.back());
    this.play = iconButton("play", words.play, () => player.toggle());
    this.forward = el("button", forward, this.next, icon("forward"));
    const oninput = () => player.jump(player.ticks[this.scrub.valueAsNumber]);
    this.scrub = el("input", {
      type: "range",
      class: "cm-scrub",
      "aria-label": words.scrub,
      oninput,
    });
    this.count = el("span", { class: "cm-count" });
    const speeds = SPEEDS.map((value) =>
      el("option", { value, selected: value === player.speed }, `${value}×`),
    );
    const onchange = () => {
      player.speed = Number(this.speed.value);
    };
    this.speed = el(
      "select",
      { class: "cm-button cm-speed", "aria-label": words.speed, hidden: true, onchange },
      speeds,
    );
    this.steps = el("div", { class: "cm-steps" }, this.back, this.play, this.forward);
    this.node = el(
      "div",
      { class: "cm-controls" },
      this.restart.node,
      this.steps,
      el("div", { class: "cm-track" }, this.scrub, this.count, this.speed),
    );
  }

  /** @param {string} next what the forward button says */
  update(next) {
    const { words, ticks, tick, step, playing } = this.player;
    // aria-disabled keeps the focus on a button that has just reached the end.
    this.back.ariaDisabled = String(tick === 0);
    this.forward.ariaDisabled = String(tick === ticks.length - 1);
    this.next.textContent = next;
    if (playing) this.speed.hidden = false; // it means nothing to one who has never played
    const state = playing ? "pause" : "play";
    if (this.play.title !== words[state]) {
      this.play.replaceChildren(icon(state));
      this.play.title = this.play.ariaLabel = words[state];
    }
    const position = { step: Math.max(step, 0), last: Math.max(ticks.at(-1) ?? 0, 0) };
    Object.assign(this.scrub, {
      min: this.player.tickOf(0),
      max: ticks.length - 1,
      value: tick,
      ariaValueText: phrase(words.position, position),
    });
    this.count.textContent = `${position.step} / ${position.last}`;
  }
}
