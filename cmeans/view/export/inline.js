// The first script of a notebook's frame. It unpacks the page, which then takes its place.
(async () => {
  const packed = Uint8Array.from(atob(document.currentScript.dataset.page), (c) => c.charCodeAt(0));
  const page = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const html = await new Response(page).text();
  document.open();
  document.write(html);
  document.close();
})();
