// One setting that the visitor chooses here, and that Python holds.
const ANSWER_MS = 4000;

/**
 * The visitor's choice shows at once, and stays until Python names it too, so that the answer to an
 * earlier click does not undo it. If Python never does, Python's value comes back.
 */
export class Choice {
  held = "";
  /** @type {string | null} */
  asked = null;

  /** @param {string} kind @param {Send<Chosen>} send @param {(value: string) => void} show */
  constructor(kind, send, show) {
    this.kind = kind;
    this.send = send;
    this.show = show;
  }

  get value() {
    return this.asked ?? this.held;
  }

  /** @param {string} value */
  ask(value) {
    this.asked = value;
    this.send?.({ kind: this.kind, value });
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => {
      this.asked = null;
      this.show(this.held);
    }, ANSWER_MS);
    this.show(value);
  }

  /** @param {string} value */
  hold(value) {
    this.held = value;
    if (value === this.asked) {
      this.asked = null;
      clearTimeout(this.waiting);
    }
    this.show(this.value);
  }
}
