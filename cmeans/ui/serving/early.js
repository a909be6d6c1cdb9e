// Fetches the script that draws, and the font, while Streamlit starts. If that fails, tab.js tries.
window.cmeansEarly = (async ({ player: src, after: href } = {}) => {
  // Streamlit's script has the network to itself at first, because it has the most to do next.
  await new Promise((done) => {
    const hint = { rel: "modulepreload", crossOrigin: "", href, onload: done };
    document.head.append(Object.assign(document.createElement("link"), hint));
    addEventListener("DOMContentLoaded", done); // Safari 16 ignores the hint
  });
  document.fonts.load('1em "Source Sans"').catch(() => {});
  await new Promise((done) => {
    const script = { src, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("script"), script));
  });
})(document.currentScript?.dataset);
