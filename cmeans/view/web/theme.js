// Colors and shapes, and what every Plotly plot here has in common.

export const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

/** The theme of the page around an element. PALETTE comes from palette.py. */
export function themeOf(node) {
  const style = getComputedStyle(node);
  // An element that a change of page has just removed has no color.
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? [0, 0, 0]).map(Number);
  const mode = red + green + blue > 384 ? "dark" : "light";
  const { clusters, ...rest } = PALETTE[mode];
  const color = (index) => (index < 0 ? rest.muted : clusters[index % clusters.length]);
  return { ...rest, mode, color, font: style.fontFamily };
}

export function shapeOf(index, dims) {
  const shapes = dims === 3 ? PALETTE.shapes3d : PALETTE.shapes;
  return shapes[Math.max(index, 0) % shapes.length];
}

export function glyphOf(index, dims) {
  return PALETTE.glyphs[shapeOf(index, dims)];
}

/** `share` of the first #rrggbb color, and the rest of the second. */
export function blend(first, second, share) {
  const channel = (color, at) => parseInt(color.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map(
    (at) => share * channel(first, at) + (1 - share) * channel(second, at),
  );
  return `rgb(${mixed.map(Math.round)})`;
}

/** Plotly reads tags, entities and templates in text. Its 3D titles read tags alone. */
export function literal(text, dims = 2) {
  if (dims === 3) return text.replaceAll("<", "<\u200b");
  return text.replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function baseLayout(theme, node, zoom = 1) {
  return {
    width: Math.max(node.clientWidth, 80),
    height: Math.max(node.clientHeight, 80),
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: theme.font, size: 12 * zoom, color: theme.soft },
    showlegend: false,
    hovermode: false,
  };
}

export function baseAxis(theme) {
  return { gridcolor: theme.grid, linecolor: theme.grid, zeroline: false };
}
