// Building elements. Text always goes in as text, never as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {(Child | Child[])[]} Children */
/** @typedef {string | number | boolean | null | undefined} Value */
/** @typedef {Record<string, Value | EventListener>} Attributes and listeners: `onclick` */
/** @typedef {keyof typeof ICONS} IconName */
/** @typedef {(event: PointerEvent) => unknown} OnPointer */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const ICONS = {
  first: "M6 5v14M18 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  play: "M7 4.5l12 7.5-12 7.5z",
  pause: "M8 5v14M16 5v14",
  forward: "M9 5l7 7-7 7",
  iteration: "M5 5l7 7-7 7M12 5l7 7-7 7",
  last: "M18 5v14M6 5l9 7-9 7z",
  zoomIn: "M12 5v14M5 12h14",
  zoomOut: "M5 12h14",
  fewer: "M6 12h12",
  more: "M12 6v12M6 12h12",
  options: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  home: "M4 11l8-7 8 7M7 10v9h10v-9",
  present: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
};

/**
 * @template {Element} E
 * @param {E} node @param {Attributes} attributes @param {Children} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false)
      node.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat())
    if (child != null && child !== false)
      node.append(child instanceof Node ? child : String(child));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Children} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Children} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/**
 * Make an inner SVG show only this area of the outer one, in the same pixels.
 * @param {SVGSVGElement} node @param {{ x: number, y: number, width: number, height: number }} area
 */
export function clipTo(node, area) {
  fill(node, { ...area, viewBox: Object.values(area).join(" ") }, []);
}

/** @param {IconName} name */
export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", class: "cm-icon", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  const attributes = { class: "cm-button", "data-action": name, "aria-label": label, title: label };
  return el("button", { ...attributes, onclick }, icon(name));
}

/**
 * Put values into the {placeholders} of a sentence that came from Python.
 * @param {string} template @param {Record<string, Value>} values
 */
export function phrase(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * The nearest element around an event's target that matches a selector.
 * @param {Event} event @param {string} selector
 */
export function closest({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * Rebuild a node's content. The control that had the focus is found again by its attribute `key`.
 * @param {Element} node @param {string} key @param {() => void} rebuild
 */
export function keepingFocus(node, key, rebuild, { state = ":focus", preventScroll = false } = {}) {
  const focused = node.querySelector(state)?.getAttribute(key);
  rebuild();
  for (const control of node.querySelectorAll("button"))
    if (focused && control.getAttribute(key) === focused) control.focus({ preventScroll });
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * Follow a pointer from its press to its release, wherever it goes.
 * @param {PointerEvent} press @param {OnPointer | undefined} move
 * @param {(event: PointerEvent, how: { moved: boolean, canceled: boolean }) => unknown} release
 */
export function followPointer(press, move, release) {
  const stop = new AbortController();
  /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {OnPointer} handle */
  const listen = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: stop.signal,
    });
  let moved = false;
  listen("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
    if (moved) move?.(event);
  });
  /** @param {PointerEvent} event */
  const end = (event) => {
    stop.abort();
    release(event, { moved, canceled: event.type === "pointercancel" });
  };
  listen("pointerup", end);
  listen("pointercancel", end);
}

export function nextPaint() {
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}
