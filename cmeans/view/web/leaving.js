// The links to the other pages carry the settings along, so they wait for the last press.
// Streamlit's change of page would overtake it, and drop what the old page has yet to tell Python.
import { closest } from "./dom.js";

const LINKS = ".st-key-cm-pages a";
const LONGEST_MS = 5000; // an answer may never come
const LOOK_MS = 15;

/** @param {() => boolean} isUnheard whether Python has yet to answer what the visitor did */
export function waitBeforeLeaving(isUnheard) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let waiting;
  let isFollowing = false;

  /** @param {number} index of the link, which the answer may draw anew @param {number} deadline */
  function follow(index, deadline) {
    if (isUnheard() && performance.now() < deadline) {
      waiting = setTimeout(follow, LOOK_MS, index, deadline);
      return;
    }
    const link = document.querySelectorAll(LINKS)[index];
    isFollowing = true;
    if (link instanceof HTMLElement) link.click();
    isFollowing = false;
  }

  /** @param {MouseEvent} event */
  function hold(event) {
    const link = closest(event, '[data-testid="stPageLink"] a');
    if (!link || isFollowing || event.ctrlKey || event.metaKey || event.shiftKey) return;
    clearTimeout(waiting);
    const index = [...document.querySelectorAll(LINKS)].indexOf(link);
    if (index < 0 || !isUnheard()) return; // any other link names its own run
    event.preventDefault();
    event.stopPropagation();
    follow(index, performance.now() + LONGEST_MS);
  }

  addEventListener("click", hold, true);
  addEventListener("popstate", () => clearTimeout(waiting));
}
