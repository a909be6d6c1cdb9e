// The first script of a notebook's frame. It unpacks the page, which then takes its place.
(async () => {
  // A frame takes its theme from its element. Jupyter sets none there, but its text's color tells.
  const frame = /** @type {HTMLElement | null} */ (window.frameElement);
  if (frame) {
    const [red, green, blue] = (getComputedStyle(frame).color.match(/[\d.]+/g) ?? []).map(Number);
    frame.style.colorScheme = red + green + blue > 384 ? "dark" : "light";
  }
  const text = atob(document.currentScript?.dataset.page ?? "");
  const packed = Uint8Array.from(text, (character) => character.charCodeAt(0));
  const page = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const html = await new Response(page).text();
  document.open();
  document.write(html);
  document.close();
})();
