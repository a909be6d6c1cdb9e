// The parts of Plotly.js that are used. Names that begin with _ are private to Plotly.

type PlotlyDict = Record<string, unknown>;

type PlotlyAxis = {
  range: number[];
  _offset: number;
  _length: number;
  /** From data to pixels. */
  d2p(value: number): number;
  /** From pixels to data, on a linear axis. */
  p2l(pixel: number): number;
};

type PlotlyClick = {
  points: { curveNumber: number; pointNumber: number | number[]; x: number; y: number }[];
};

/** Plotly adds these members to an element when it first draws in it. */
interface PlotlyNode extends HTMLDivElement {
  data?: PlotlyDict[];
  _fullLayout: { xaxis: PlotlyAxis; yaxis: PlotlyAxis; yaxis2?: PlotlyAxis };
  on(event: "plotly_click", listener: (click: PlotlyClick) => void): void;
  on(event: "plotly_relayout", listener: (changes: object) => void): void;
}

declare const Plotly: {
  react(node: PlotlyNode, data: object[], layout: object, config: object): Promise<unknown>;
  relayout(node: PlotlyNode, changes: object): Promise<unknown>;
  toImage(node: PlotlyNode, options: object): Promise<string>;
  purge(node: PlotlyNode): void;
};
