// The keyboard and a presenter's clicker. They need no click first, and leave typing alone.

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

function belongsToTarget({ target, key }) {
  if (target.closest?.("textarea, canvas, [contenteditable], [aria-expanded=true][role=combobox]"))
    return true;
  if (key.startsWith("Page")) return false;
  if (target.matches?.(".cm-scrub")) return false;
  if (target.matches?.("[role=combobox]")) return key === " " && !afterClick;
  if (target.matches?.("[role=slider], [type=range]")) return key !== " ";
  if (afterClick) return false;
  if (target.matches?.("input, select, [role=tab], [role=radio]")) return true;
  return key === " " && Boolean(target.closest?.("button, summary, a"));
}

export function listenToKeys(currentPlayer) {
  const options = { capture: true };
  const isField = (node) => node.matches?.("input:not([type=checkbox], [type=radio])");
  addEventListener("pointerdown", (event) => (afterClick = !isField(event.target)), options);
  addEventListener("beforeinput", () => (afterClick = false), options);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Tab") afterClick = false;
      const player = currentPlayer();
      if (event.key === "Escape") player?.escape();
      const command = COMMANDS[event.key];
      if (!player || !command || event.altKey || event.ctrlKey || event.metaKey) return;
      if (belongsToTarget(event)) return;
      event.preventDefault();
      event.stopPropagation();
      if (command === "toggle" && event.target.matches?.("button, input")) event.target.blur();
      player[command]();
    },
    options,
  );
}
