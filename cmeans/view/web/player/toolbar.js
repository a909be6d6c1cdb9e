// The row above the plot: what to show, what a click does, zoom, and presenting.
import { el, iconButton, phrase } from "../dom.js";
import { savingHint } from "../export/saving.js";
/** @import { IconName } from "../dom.js" */
/** @import { Player, Tool } from "./player.js" */

/** @param {Player} player */
export function toolbar(player) {
  const { words, spec, view, mode } = player;
  /**
   * @param {string} action @param {string} label @param {boolean | null} pressed
   * @param {() => unknown} onclick @param {string} [title]
   */
  const chip = (action, label, pressed, onclick, title) => {
    const attributes = {
      class: "cm-chip",
      "data-action": action,
      "aria-pressed": pressed?.toString(),
      title,
    };
    return el("button", { ...attributes, onclick }, label);
  };
  /** @param {string} name */
  const option = (name) =>
    spec.options.includes(name) &&
    chip(name, words[name], view.has(name), () => player.toggleOption(name), words[`${name}_hint`]);

  /** @type {(HTMLElement | false)[]} */
  let left = ["cells", "lines", "classes", "both"].map(option);
  if (player.movable)
    left.push(chip("place", words.place, null, () => player.setMode("place"), words.place_hint));
  if (spec.editable && player.send)
    left.push(chip("edit", words.edit, null, () => player.setMode("edit")));
  if (mode === "place") {
    const { k = 0 } = spec;
    const progress = { number: Math.min(player.placed.length + 1, k), k };
    left = [el("b", { role: "status" }, phrase(words.placing, progress))];
    left.push(chip("cancel", words.cancel, null, () => player.setMode(null)));
  } else if (mode === "edit") {
    /** @param {Tool} name */
    const tool = (name) =>
      chip(name, words[name], player.tool === name, () => player.setTool(name));
    left = [
      tool("add"),
      tool("spray"),
      tool("remove"),
      chip("clear", words.clear, null, () => player.sendPoints([])),
    ];
    left.push(chip("done", words.done, null, () => player.setMode(null)));
  }

  const pictures = ["png", "svg"].map((format) =>
    chip(format, words[format], null, () => player.savePicture(format)),
  );
  /** @param {IconName} name @param {number | null} factor */
  const zoom = (name, factor) => iconButton(name, words[name], () => player.zoomBy(factor));
  const menu = el(
    "details",
    { class: "cm-menu", open: player.node.querySelector(".cm-menu[open]") !== null },
    el("summary", { class: "cm-button", "aria-label": words.more, title: words.more }, "⋯"),
    el(
      "div",
      {},
      el("p", {}, zoom("zoomIn", 1.4), zoom("zoomOut", 1 / 1.4), zoom("home", null)),
      option("wrong"),
      option("trails"),
      option("equal"),
      pictures,
      savingHint(words),
    ),
  );
  return [
    el("div", { class: "cm-chips" }, left),
    menu,
    iconButton("present", words.present, () => player.present()),
  ];
}
