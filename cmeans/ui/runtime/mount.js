// Travels with every picture, so it is short. tab.js fetches the script that draws.
let stamp = 0;
/** @param {Component<Uint8Array<ArrayBuffer>>} component */
export default function ({ data, parentElement: host, setStateValue }) {
  // The last event of each kind stays in the state, so that no later message can overtake it.
  /** @param {unknown} event */
  const send = (event) => {
    stamp = Math.max(stamp + 1, Date.now());
    host.sent = { ...host.sent, [Object(event).kind ?? ""]: [stamp, event] };
    setStateValue("events", host.sent);
  };
  const ready = (window.cmeansReady ??= new Promise((done) =>
    window.cmeans ? done(null) : addEventListener("cmeans", done),
  ));
  ready.then(() => window.cmeans.mount(host, data, send));
  return () => ready.then(() => window.cmeans.unmount(host));
}
