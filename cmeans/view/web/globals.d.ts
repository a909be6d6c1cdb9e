// What the modules use without importing it. The specs are declared in specs.d.ts.

// bundle.py writes these at the top of the script.
declare const PALETTE: Palette;
declare const STYLES: string;
declare const SYMBOL: string;
declare const INDEXED_LETTER: string;

/** One to three coordinates in the data, or two in pixels. */
type Point = number[];

/** Takes an event to Python. An offline copy has none. */
type Send<Event> = ((event: Event) => void) | undefined;

interface Window {
  cmeans: {
    mount(
      host: HTMLElement,
      bytes: Uint8Array<ArrayBuffer>,
      send: Send<unknown>,
      isStale?: () => boolean,
    ): void;
    unmount(host: HTMLElement): void;
    fromBase64(text: string): Uint8Array<ArrayBuffer>;
  };
  cmeansEarly?: Promise<unknown>;
  cmeansScript?: string;
  cmeansReady?: Promise<unknown>;
  cmeansUrl(path: string): URL;
}

/** What Streamlit passes to a component. Each event is kept under its kind, with its time. */
type Component<Data> = {
  data: Data;
  parentElement: HTMLElement & {
    sent?: Record<string, [number, unknown]>;
    lastSent?: { session: bigint; stamp: number };
  };
  setStateValue(name: "events", events: Record<string, [number, unknown]>): void;
};
