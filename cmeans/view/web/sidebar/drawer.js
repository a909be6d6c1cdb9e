// In a narrow window, Streamlit's sidebar is a drawer over the page. ui/page.css has the same width.
import { closest, nextPaint } from "../dom.js";

const DRAWER_WINDOW = matchMedia("(width < 1000px)");
let isOpenedByUser = false;

/** @param {string} selector */
function pressHidden(selector) {
  const button = document.querySelector(selector);
  if (button instanceof HTMLElement) button.click();
  return Boolean(button);
}

/** @param {string} selector */
function focusOn(selector) {
  const control = document.querySelector(selector);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

export async function openSidebar() {
  isOpenedByUser = true;
  pressHidden('[data-testid="stExpandSidebarButton"]');
  await nextPaint();
  focusOn(".cmeans-data :checked");
}

/** Uncover the page, if the sidebar lies over it. */
export function closeDrawer() {
  if (!DRAWER_WINDOW.matches || !pressHidden('[data-testid="stSidebarCollapseButton"] button'))
    return;
  if (document.activeElement?.closest('[data-testid="stSidebar"]')) focusOn(".cm-opener");
  // Streamlit remembers that it is closed, and would keep it so in a wide window too.
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith("stSidebarCollapsed")) localStorage.removeItem(key);
  } catch {} // a browser may forbid it
}

/**
 * The drawer begins closed, and closes on Escape, on a press beside it, and as the window narrows.
 * @param {Element | null} sidebar @param {AbortSignal} signal
 */
export function mindDrawer(sidebar, signal) {
  // Streamlit opens it whenever the window is resized to 768 px or more, as by turning a phone.
  const observer = new MutationObserver(() => {
    if (sidebar?.getAttribute("data-collapsed") === "true") isOpenedByUser = false;
    else if (!isOpenedByUser) closeDrawer();
  });
  if (sidebar) observer.observe(sidebar, { attributeFilter: ["data-collapsed"] });
  signal.addEventListener("abort", () => observer.disconnect());
  /** @param {Event} event */
  const isBeside = (event) => closest(event, '[data-testid="stMain"]');
  addEventListener("pointerdown", (event) => isBeside(event) && closeDrawer(), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && closeDrawer(), { signal });
  DRAWER_WINDOW.addEventListener("change", closeDrawer, { signal });
  closeDrawer();
}
