// Travels with every picture, so it is short. tab.js fetches the script that draws.
let stamp = 0;
/** @param {Component<Uint8Array<ArrayBuffer>>} component */
export default function ({ data, parentElement: host, setStateValue }) {
  const receipt = new DataView(data.buffer, data.byteOffset);
  const session = receipt.getBigUint64(0);
  // The last event of each kind stays in the state, so that no later message can overtake it.
  /** @param {unknown} event */
  const send = (event) => {
    stamp = Math.max(stamp + 1, Date.now());
    host.sent = { ...host.sent, [Object(event).kind ?? ""]: [stamp, event] };
    host.lastSent = { session, stamp };
    setStateValue("events", host.sent);
  };
  const ready = (window.cmeansReady ??= new Promise((done) =>
    window.cmeans ? done(null) : addEventListener("cmeans", done),
  ));
  const isStale = () =>
    host.lastSent?.session === session && host.lastSent.stamp > receipt.getFloat64(8, true);
  ready.then(() => window.cmeans.mount(host, data.subarray(16), send, isStale));
  return () => ready.then(() => window.cmeans.unmount(host));
}
