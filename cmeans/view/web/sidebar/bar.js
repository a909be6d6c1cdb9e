// The line above every page: the button that opens the sidebar, and the language.
import { el, svg } from "../dom.js";
import { openSidebar } from "./drawer.js";

const SLIDERS = "M3 7h9M18 7h3M3 17h3M12 17h9M15 4a3 3 0 1 0 .01 0M9 14a3 3 0 1 0 .01 0";

export class Bar {
  isAhead = false; // whether the user has chosen what Python has yet to answer

  /** @param {HTMLElement} host @param {Send<Chosen>} send */
  constructor(host, send) {
    this.send = send;
    this.title = el("b", { class: "cm-brand" });
    this.holds = el("span");
    const sign = { viewBox: "0 0 24 24", "aria-hidden": "true" };
    this.opener = el(
      "button",
      { class: "cm-opener", "aria-controls": "stSidebar", onclick: openSidebar },
      svg("svg", sign, svg("path", { d: SLIDERS })),
      this.holds,
    );
    this.languages = el("div", { class: "cm-languages", role: "radiogroup" });
    this.node = el("div", { class: "cmeans-bar" }, this.title, this.opener, this.languages);
    host.append(this.node);
  }

  /** @param {BarSpec} spec */
  update({ title, drawer, label, languages, chosen }) {
    this.title.textContent = title;
    this.holds.textContent = drawer;
    this.title.hidden = Boolean(drawer);
    this.opener.hidden = !drawer;
    this.languages.setAttribute("aria-label", label);
    if (!this.languages.firstChild)
      for (const [lang, name] of Object.entries(languages)) {
        const onchange = () => {
          this.isAhead = true;
          this.send?.({ kind: "lang", value: lang });
        };
        const radio = el("input", { type: "radio", name: "cm-lang", value: lang, onchange });
        this.languages.append(el("label", { lang }, radio, name));
      }
    for (const radio of this.languages.querySelectorAll("input"))
      radio.checked = radio.value === chosen;
    this.isAhead = false;
  }

  destroy() {
    this.node.remove();
  }
}
