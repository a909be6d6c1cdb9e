// An invisible widget. It brings a player what Python works out after the first picture, and
// takes the player's position and its choice of a cure back to Python.
/** @import { Players } from "../main.js" */

export class Companion {
  /** @type {Set<Companion>} */
  static all = new Set();
  /** @type {CompanionSpec} */ spec;
  lastReport = "";

  /** @param {HTMLElement} _host @param {Send<CompanionEvent>} send @param {Players} players */
  constructor(_host, send, players) {
    this.send = send;
    this.players = players;
  }

  /** @param {CompanionSpec} spec */
  update(spec) {
    this.spec = spec;
    Companion.all.add(this);
    this.deliver();
  }

  deliver() {
    for (const player of this.players.all())
      if (player.spec.id === this.spec.id) player.accompany(this, this.spec);
  }

  /** @param {PositionReported} position */
  report(position) {
    if (JSON.stringify(position) === this.lastReport) return;
    this.lastReport = JSON.stringify(position);
    this.send?.(position);
  }

  destroy() {
    Companion.all.delete(this);
  }
}
