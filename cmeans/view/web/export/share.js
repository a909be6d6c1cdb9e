// Copying the link, or the HTML that shows it in a frame on another page.
import { el } from "../dom.js";

export class Share {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.node = host.appendChild(el("div", { class: "cmeans-share" }));
    this.snippet = el("div", { class: "cm-snippet", hidden: true });
  }

  /** @param {ShareSpec} spec */
  update({ link, snippet, words }) {
    const field = textToCopy("input", link ?? "", words.link);
    const copy = copyButton(field, "copy", words);
    copy.classList.add("cm-primary");
    const code = textToCopy("textarea", snippet ?? "", words.snippet);
    this.snippet.replaceChildren(el("small", {}, words.snippet_hint), code);
    // The HTML shows once it is asked for, so that it can also be read, or copied by hand.
    const embed = copyButton(code, "embed", words, () => (this.snippet.hidden = false));
    this.node.replaceChildren(
      ...(link ? [field, copy] : []),
      ...(snippet ? [embed, this.snippet] : []),
    );
  }

  destroy() {
    this.node.remove();
  }
}

/** @param {"input" | "textarea"} tag @param {string} text @param {string} label */
function textToCopy(tag, text, label) {
  const field = el(tag, { readonly: true, "aria-label": label, onfocus: () => field.select() });
  field.defaultValue = text;
  return field;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} action
 * @param {Record<string, string>} words @param {() => unknown} [show]
 */
function copyButton(field, action, words, show) {
  const button = el("button", { class: "cm-button", "data-action": action }, words[action]);
  button.onclick = async () => {
    show?.();
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
    } catch {
      // Plain HTTP, as on a class's network, has no clipboard API, and a frame may be denied it.
      document.execCommand("copy");
    }
    button.textContent = words.copied;
  };
  return button;
}
