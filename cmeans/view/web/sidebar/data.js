// The data sets as small pictures: one radio group, of which a few are always in sight.
import { el, svg } from "../dom.js";
import { typeset } from "../symbols.js";
import { fromBase64 } from "../unpack.js";
import { closeDrawer, mindDrawer } from "./drawer.js";
import { THUMBNAIL_SIDE, THUMBNAILS } from "./thumbnails.js";

/** @type {Record<string, string>} A table and a pencil, for the sets that have no samples yet. */
const OWN_SIGNS = {
  upload: "M12 6h36v27H12zM12 15h36M12 24h36M25 6v27",
  points: "M12 48l3-12 26-26 9 9-26 26zM36 15l9 9",
};

// A landscape in four colors, for the photo: the sky, the sun and two hills.
const LANDSCAPE = {
  "#a9d6f5": "M-2 4h64v52H-2z",
  "#f0ab2b": "M38 18a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
  "#009e73": "M24 56l22-24 16 16v8z",
  "#2f5d50": "M-2 56V44l19-22 30 34z",
};

/** @param {string} name */
function thumbnail(name) {
  const groups = (THUMBNAILS[name] ?? []).map(fromBase64);
  const size = groups.reduce((sum, bytes) => sum + bytes.length / 2, 0) > 50 ? 3.6 : 6;
  const colors = PALETTE.light.clusters;
  const paths = groups.map((bytes, group) => {
    const d = [...bytes].map((at, i) => (i % 2 ? ` ${at}h.01` : `M${at}`)).join("");
    const place = group % colors.length;
    const style = groups.length > 1 && `stroke:var(--cm-${place},${colors[place]})`;
    return svg("path", { d, style, "stroke-width": size });
  });
  const sign = OWN_SIGNS[name] && svg("path", { d: OWN_SIGNS[name], "stroke-width": 2.5 });
  if (name === "photo")
    for (const [fill, d] of Object.entries(LANDSCAPE))
      paths.push(svg("path", { d, style: `fill:${fill};stroke:none` }));
  const viewBox = `-7 -7 ${THUMBNAIL_SIDE + 14} ${THUMBNAIL_SIDE + 14}`;
  return svg("svg", { viewBox, "aria-hidden": "true" }, paths, sign);
}

export class DataPictures {
  /** @type {Map<string, { node: HTMLElement, radio: HTMLInputElement, text: HTMLElement }>} */
  sets = new Map();
  gone = new AbortController();
  chosen = "";
  isAhead = false; // whether the user has chosen what Python has yet to answer

  /** @param {HTMLElement} host @param {Send<Chosen>} send */
  constructor(host, send) {
    this.send = send;
    this.label = el("span", { id: "cm-data-label" });
    this.own = el("small", { "aria-hidden": "true" });
    this.front = el("div", { class: "cm-tiles" });
    this.rest = el("div", { class: "cm-more-sets", id: "cm-more-sets", hidden: true });
    const onclick = () => this.unfold(Boolean(this.rest.hidden));
    const opens = { "aria-controls": this.rest.id, "aria-expanded": "false", onclick };
    this.more = el("button", opens);
    this.name = el("b");
    this.note = el("p", { class: "cm-remark" });
    const group = { role: "radiogroup", "aria-labelledby": this.label.id };
    this.node = el(
      "div",
      { class: "cmeans-data" },
      el("div", { class: "cm-data-head" }, this.label, this.more),
      el("div", group, this.front, this.rest),
      this.name,
      this.note,
    );
    host.append(this.node);
    mindDrawer(host.closest('[data-testid="stSidebar"]'), this.gone.signal);
  }

  /** @param {DataSpec} spec */
  update(spec) {
    this.spec = spec;
    this.label.textContent = spec.words.label;
    this.more.textContent = spec.words.more;
    this.own.textContent = spec.words.own;
    for (const [name, words] of Object.entries(spec.names)) {
      const { node, radio, text } = this.sets.get(name) ?? this.add(name);
      node.title = text.textContent = words;
      radio.setAttribute("aria-label", words);
    }
    this.note.replaceChildren(...typeset(spec.note));
    this.chosen = spec.chosen;
    this.isAhead = false;
    this.show();
  }

  /** @param {string} name */
  add(name) {
    const radio = el("input", { type: "radio", name: "cm-data", value: name });
    radio.addEventListener("click", ({ detail }) => {
      if (name !== this.chosen) this.choose(name);
      // An arrow key clicks too, but whoever presses it is still looking around.
      if (!detail) return;
      this.unfold(false);
      closeDrawer();
    });
    const text = el("span");
    const node = el("label", {}, radio, thumbnail(name), text, name === "upload" && this.own);
    this.sets.set(name, { node, radio, text });
    return { node, radio, text };
  }

  /** @param {string} name */
  choose(name) {
    this.chosen = name;
    this.isAhead = true;
    this.send?.({ kind: "data", value: name });
    this.show();
  }

  /** @param {boolean} isOpen */
  unfold(isOpen) {
    this.rest.hidden = !isOpen;
    this.more.setAttribute("aria-expanded", String(isOpen));
    this.show();
  }

  show() {
    const { spec, chosen } = this;
    if (!spec) return;
    const front = Object.keys(spec.names).slice(0, spec.front);
    // While the others are folded away, the chosen one takes the place before the visitor's own.
    if (this.rest.hidden && !front.includes(chosen)) front[spec.front - 2] = chosen;
    if (String(front) !== this.arranged) this.arrange(front);
    for (const [name, { radio }] of this.sets) radio.checked = name === chosen;
    this.name.textContent = spec.names[chosen];
  }

  /** @param {string[]} front */
  arrange(front) {
    const focused = this.node.querySelector("input:focus");
    /** @param {string[]} names */
    const nodes = (names) => names.flatMap((name) => this.sets.get(name)?.node ?? []);
    this.front.replaceChildren(...nodes(front));
    this.rest.replaceChildren(...nodes([...this.sets.keys()].filter((n) => !front.includes(n))));
    if (focused instanceof HTMLElement) focused.focus();
    this.arranged = String(front);
  }

  destroy() {
    this.gone.abort();
    this.node.remove();
  }
}
