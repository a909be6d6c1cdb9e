// Saving a file that was made in the browser.
import { el } from "../dom.js";

// The browsers inside these apps are reported to drop such a file without a word.
const IN_APP =
  /MicroMessenger| QQ\/|DingTalk|AlipayClient|Weibo|Lark\/|FBAN|FBAV|Instagram| Line\//;

/** @param {Blob} blob @param {string} name */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * What to put beside a button that calls `save`: a warning inside such an app, and else nothing.
 * @param {Record<string, string>} words
 */
export function savingHint(words) {
  return IN_APP.test(navigator.userAgent)
    ? [el("small", { class: "cm-in-app" }, words.in_app)]
    : [];
}
