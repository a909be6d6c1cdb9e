// The keyboard and a presenter's clicker. They need no click first, and leave typing alone.
import { closest } from "../dom.js";

/** @import { Players } from "../main.js" */

/** @type {Record<string, "forward" | "back" | "toggle" | "first" | "last" | undefined>} */
const COMMANDS = {
  ArrowRight: "forward",
  PageDown: "forward",
  ArrowLeft: "back",
  PageUp: "back",
  " ": "toggle",
  Home: "first",
  End: "last",
};

// A click on a button or a menu leaves the focus there, or in the field that it belongs to.
// That is not typing, so the keys stay with the player until the user types or tabs.
let afterClick = false;

/**
 * Whether the focused element needs this key for itself.
 * @param {KeyboardEvent} event
 */
function belongsToTarget({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("textarea, canvas, [contenteditable], [aria-expanded=true][role=combobox]"))
    return true;
  if (key.startsWith("Page")) return false;
  if (target.matches(".cm-scrub")) return false;
  if (target.matches("[role=combobox]")) return key === " " && !afterClick;
  if (target.matches("[role=slider], [type=range]")) return key !== " ";
  if (afterClick) return false;
  if (target.matches("input, select, [role=tab], [role=radio]")) return true;
  return key === " " && Boolean(target.closest("button, summary, a"));
}

/** @param {Players} players */
export function listenToKeys(players) {
  const options = { capture: true };
  const field = "input:not([type=checkbox], [type=radio])";
  addEventListener("pointerdown", (event) => (afterClick = !closest(event, field)), options);
  addEventListener("beforeinput", () => (afterClick = false), options);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Tab") afterClick = false;
      const player = players.current();
      if (event.key === "Escape") player?.escape();
      const command = COMMANDS[event.key];
      if (!player || !command || event.altKey || event.ctrlKey || event.metaKey) return;
      if (belongsToTarget(event)) return;
      event.preventDefault();
      event.stopPropagation();
      const { target } = event;
      // Or the release of Space would also press the button that has the focus.
      if (command === "toggle" && target instanceof HTMLElement && target.matches("button, input"))
        target.blur();
      player[command]();
    },
    options,
  );
}
