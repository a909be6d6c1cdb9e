// The row above the plot: the headline or what a click does, a menu of options, and presenting.
import { el, icon, iconButton, phrase } from "../dom.js";
import { savingHint } from "../export/saving.js";
import { typeset } from "../symbols.js";

/** @import { IconName } from "../dom.js" */
/** @import { Player, Tool } from "./player.js" */

/**
 * @param {string} action @param {string} label @param {boolean | null} pressed
 * @param {() => unknown} onclick @param {string} [title]
 */
function chip(action, label, pressed, onclick, title) {
  const attributes = { class: "cm-chip", "data-action": action, title, onclick };
  return el("button", { ...attributes, "aria-pressed": pressed?.toString() }, label);
}

/** @param {Player} player */
export function toolbar(player) {
  const { words, spec, mode } = player;
  const place =
    player.movable &&
    chip("place", words.place, null, () => player.setMode("place"), words.place_hint);
  const edit =
    Boolean(spec.editable && player.send) &&
    chip("edit", words.edit, null, () => player.setMode("edit"));
  // What a page is there for stays in sight.
  const inSight = spec.kind === "lesson" ? place : spec.drawn ? edit : false;
  const folded = mode ? [] : [place, edit].filter((one) => one && one !== inSight);
  const left = mode ? modeTools(player) : [headline(player), inSight];
  return [
    el("div", { class: "cm-chips" }, left),
    chip("unzoom", words.home, null, () => player.zoomBy(null)),
    menu(player, /** @type {HTMLElement[]} */ (folded)),
    iconButton("present", words.present, () => player.present()),
  ];
}

/** What this is, and what to do. @param {Player} player */
function headline({ spec, words, movable }) {
  if (!spec.headline) return null;
  const hand = matchMedia("(pointer: coarse)").matches ? "touch" : "keys";
  const what = movable ? "drag" : spec.plot.dims === 3 ? "turn" : "step";
  const hint = spec.headline.rest ?? words[`hint_${what}_${hand}`];
  const parts = [el("b", {}, typeset(spec.headline.lead)), " ", el("span", {}, typeset(hint))];
  return el("p", { class: "cm-headline" }, parts);
}

/** @param {Player} player */
function modeTools(player) {
  const { words, spec } = player;
  if (player.mode === "place") {
    const { k = 0 } = spec;
    const progress = { number: Math.min(player.placed.length + 1, k), k };
    return [
      el("b", { role: "status" }, phrase(words.placing, progress)),
      chip("cancel", words.cancel, null, () => player.setMode(null)),
    ];
  }
  /** @param {Tool} name */
  const tool = (name) => chip(name, words[name], player.tool === name, () => player.setTool(name));
  return [
    tool("add"),
    tool("spray"),
    tool("remove"),
    chip("clear", words.clear, null, () => player.sendPoints([])),
    chip("done", words.done, null, () => player.setMode(null)),
  ];
}

/** @param {Player} player @param {HTMLElement[]} modes the buttons that begin one */
function menu(player, modes) {
  const { words, spec, view } = player;
  /** @param {string} name */
  const option = (name) =>
    chip(name, words[name], view.has(name), () => player.toggleOption(name), words[`${name}_hint`]);
  /** @param {string} format */
  const picture = (format) => chip(format, words[format], null, () => player.savePicture(format));
  /** @param {IconName} name @param {number | null} factor */
  const zoom = (name, factor) => iconButton(name, words[name], () => player.zoomBy(factor));
  /** @param {"first" | "iteration" | "last"} name */
  const jump = (name) => iconButton(name, words[name], () => player[name]());
  /** @param {string} name @param {HTMLElement[]} controls */
  const group = (name, controls) =>
    controls.length > 0 &&
    el("div", { role: "group", "aria-label": words[name] }, el("small", {}, words[name]), controls);
  return el(
    "details",
    { class: "cm-menu", open: player.node.querySelector(".cm-menu[open]") !== null },
    el(
      "summary",
      { class: "cm-button", "aria-label": words.options, title: words.options },
      icon("options"),
      el("span", {}, words.options),
    ),
    el(
      "div",
      {},
      group("show", spec.options.map(option)),
      group("by_hand", modes),
      group("go_to", [jump("first"), jump("iteration"), jump("last")]),
      group("zoom", [zoom("zoomIn", 1.4), zoom("zoomOut", 1 / 1.4), zoom("home", null)]),
      // The app has its Export menu for this.
      player.isInApp ? [] : [group("picture", ["png", "svg"].map(picture)), ...savingHint(words)],
    ),
  );
}
