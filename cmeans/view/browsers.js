// Helps a browser that is a little old, and tells one that is too old.
// It is JavaScript of 2009, so that any browser runs it.
// biome-ignore-all lint/complexity: the shorter forms are syntax errors in an old browser
// biome-ignore-all lint/correctness/noUnusedVariables: browsers.py adds the calls

/** The newest features that Streamlit, Plotly.js and our own code cannot do without. */
function isRecent() {
  try {
    return (
      new RegExp("(?<=a)b", "v").test("ab") &&
      "toSorted" in Array.prototype &&
      "DecompressionStream" in window &&
      "OffscreenCanvas" in window &&
      CSS.supports("selector(:has(a))") &&
      CSS.supports("color", "color-mix(in srgb, red, blue)")
    );
  } catch (_error) {
    return false;
  }
}

/** Streamlit does not start without this one method, which Safari has only from 18.4. */
function lendToArray() {
  if (!Array.from) return;
  var iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (iterators.toArray) return;
  Object.defineProperty(iterators, "toArray", {
    value: function () {
      return Array.from(this);
    },
    configurable: true,
    writable: true,
  });
}

/** @param {Record<string, { lang: string, text: string, close: string }>} notes by language */
function tellIfOld(notes) {
  if (isRecent()) return;
  var inLink = /[?&]lang=(en|zh)(&|$)/.exec(location.search);
  var note = notes[inLink ? inLink[1] : /^zh/i.test(navigator.language) ? "zh" : "en"];
  var box = document.body.appendChild(document.createElement("div"));
  box.setAttribute("role", "alert");
  box.lang = note.lang;
  box.style.cssText =
    "position: fixed; top: 0; left: 0; right: 0; z-index: 9999999; padding: 16px;" +
    "background: #fff3d6; color: #1c2230; font: 16px/1.5 sans-serif";
  box.appendChild(document.createTextNode(note.text));
  // Much of the page may work all the same.
  var button = box.appendChild(document.createElement("button"));
  button.textContent = note.close;
  button.style.cssText = "margin-left: 12px; padding: 8px 16px; color: inherit; background: #fff";
  button.onclick = function () {
    document.body.removeChild(box);
  };
}
