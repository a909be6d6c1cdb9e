// Fetches the script that draws while Streamlit starts. tab.js takes over if that fails.
window.cmeansEarly = new Promise((done) => {
  const { player: src, after: href } = document.currentScript?.dataset ?? {};
  const fetchPlayer = () => {
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = script.onerror = done;
    document.head.append(script);
  };
  // Streamlit's script has the network to itself at first, because it has the most to do next.
  const hint = { rel: "modulepreload", crossOrigin: "", href };
  const link = Object.assign(document.createElement("link"), hint);
  link.onload = link.onerror = fetchPlayer;
  document.head.append(link);
});
