// While a center is dragged, asks the server where the run would end. The drag never waits for it.
import { Outcome } from "./outcome.js";

/** @import { Player } from "./player.js" */
/** @import { Scene } from "./scene.js" */

const LATE_MS = 250; // a picture that is so far behind the pointer fades
const PATIENCE_MS = 5000; // for an answer, and for the new run after the drop

/**
 * @typedef {object} Following one drag, from its first move until the new run is drawn
 * @property {CenterDragged} drag where the center is now
 * @property {string} asked the last drag that was sent, as JSON
 * @property {boolean} isDropped
 * @property {boolean} hasFailed
 */

/**
 * The step whose centers a drag starts from. The picks before step 0 have that step's centers.
 * @param {Scene} scene
 */
export function stepOf(scene) {
  return Math.max(scene.frame.step, 0);
}

export class Preview {
  /** @type {Following | null} */ following = null;
  isAsking = false;

  /** @param {Scene} scene @param {Player} player */
  constructor(scene, player) {
    this.player = player;
    this.outcome = new Outcome(scene);
    // The player writes its step on its root whenever it has drawn.
    this.draws = new MutationObserver(() => this.playerDrew());
  }

  /** @param {CenterDragged} drag */
  follow(drag) {
    if (!this.following) {
      this.following = { drag, asked: "", isDropped: false, hasFailed: false };
      this.draws.observe(this.player.node, { attributeFilter: ["data-step"] });
    }
    this.following.drag = drag;
    this.ask();
  }

  /**
   * The picture stays until the new run takes its place.
   * @param {CenterDragged} drag
   */
  drop(drag) {
    if (!this.following) return;
    this.following.isDropped = true;
    this.follow(drag);
    delete this.player.node.dataset.previewJc;
    this.waiting = setTimeout(() => this.end(), PATIENCE_MS);
  }

  end() {
    this.following = null;
    this.draws.disconnect();
    clearTimeout(this.waiting);
    this.show(null);
  }

  /** @param {CenterDragged} drag */
  isOnScreen({ run }) {
    return this.player.spec.id === run && this.outcome.scene.ready;
  }

  playerDrew() {
    if (!this.following) return;
    const { drag, isDropped } = this.following;
    const step = stepOf(this.outcome.scene);
    if (!this.isOnScreen(drag) || (isDropped && step !== drag.step)) return this.end();
    this.outcome.redraw();
    this.follow({ ...drag, step }); // the keys work during a drag
  }

  /** One request at a time, and always about the latest place. */
  async ask() {
    const { following, player } = this;
    const offer = player.companionSpec?.id === player.spec.id && player.companionSpec.preview;
    if (!following || following.hasFailed || !offer || this.isAsking) return;
    const question = JSON.stringify({ ...following.drag, token: offer.token });
    if (question === following.asked) return;
    following.asked = question;
    this.isAsking = true;
    const late = setTimeout(() => this.outcome.fade(true), LATE_MS);
    const answer = await fetchPreview(offer.path, question);
    clearTimeout(late);
    this.isAsking = false;
    following.hasFailed = !answer;
    this.ask();
    if (following === this.following && this.isOnScreen(following.drag)) this.show(answer);
  }

  /** @param {PreviewSpec | null} answer */
  show(answer) {
    const { dataset, classList } = this.player.node;
    classList.toggle("cm-reading", Boolean(answer));
    this.outcome.show(answer);
    if (answer && !this.following?.isDropped) dataset.previewJc = String(answer.jc);
    else delete dataset.previewJc;
  }
}

/**
 * Null if the server has no preview, or does not answer in time.
 * @param {string} path @param {string} body @returns {Promise<PreviewSpec | null>}
 */
async function fetchPreview(path, body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  try {
    const request = { method: "POST", body, signal: stop.signal };
    const response = await fetch(window.cmeansUrl(path), request);
    return response.status === 200 ? await response.json() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
