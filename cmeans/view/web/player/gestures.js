// What a mouse or a finger does in a scene: point, pick, rotate, drag or place centers, and draw.
import { sampleTile } from "../asides/digits.js";
import { clamp, closest, el, followPointer, phrase } from "../dom.js";
import { clusterName } from "./lettering.js";
import { Preview, stepOf } from "./preview.js";
import { roleOf } from "./waves.js";

/** @import { OnPointer } from "../dom.js" */
/** @import { Player, Tool } from "./player.js" */
/** @import { Scene } from "./scene.js" */

/** @typedef {{ clientX: number, clientY: number }} Pointer */

const SPRAY = { points: 12, pixels: 20 };

export class Gestures {
  isDragging = false;
  tipped = -1; // the sample whose values are shown

  /** @param {Scene} scene @param {Player} player */
  constructor(scene, player) {
    this.scene = scene;
    this.player = player;
    this.preview = new Preview(scene, player);
    const { node } = scene;
    node.addEventListener("pointerdown", (event) => this.press(event), true);
    node.addEventListener(
      "pointermove",
      (event) => event.pointerType !== "touch" && this.hover(event),
    );
    node.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && this.showTip(-1),
    );
    node.addEventListener("dblclick", () => !player.mode && player.zoomBy(null));
    node.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    // Only a touch that begins on a center keeps the page from scrolling.
    /** @param {TouchEvent} event */
    const stopScroll = (event) => this.scene.dragged && event.preventDefault();
    node.addEventListener("touchstart", stopScroll, { passive: false, capture: true });
  }

  /** @param {Pointer} event */
  pixel(event) {
    const { left, top } = this.scene.node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Pointer} event */
  point(event) {
    const { x, y, width, height } = this.scene.surface.area();
    const [u, v] = this.pixel(event);
    return this.scene.plane.pointAt([clamp(u, x, x + width), clamp(v, y, y + height)]);
  }

  /**
   * The index of the point nearest to the pointer, or −1 if none is within reach.
   * @param {PointerEvent} event @param {number} count @param {(index: number) => Point} pointOf
   */
  nearest(event, count, pointOf) {
    const [x, y] = this.pixel(event);
    const project = this.scene.surface.projector();
    let [best, reach] = [-1, event.pointerType === "touch" ? 24 : 12];
    for (let index = 0; index < count; index++) {
      const [u, v] = project(pointOf(index));
      const distance = Math.hypot(u - x, v - y);
      if (distance < reach) [best, reach] = [index, distance];
    }
    return best;
  }

  /** @param {PointerEvent} event */
  sampleAt(event) {
    return this.nearest(event, this.scene.replay.labels.length, (sample) =>
      this.scene.point(sample),
    );
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0 || !this.scene.ready || this.isDragging) return;
    const { player, scene } = this;
    const center = closest(event, ".cm-center");
    this.showTip(-1);
    if (player.mode === "edit") this.edit(event);
    else if (player.mode === "place") this.onTap(event, (tap) => player.place(this.point(tap)));
    else if (center && player.movable) this.drag(event, Number(center.getAttribute("data-center")));
    else if (scene.plot.dims === 3) this.rotate(event);
    else this.onTap(event, (tap) => this.pick(tap));
  }

  /**
   * Call `handle` if the press ends without moving, and `move` while it moves.
   * @param {PointerEvent} press @param {OnPointer} handle @param {OnPointer} [move]
   */
  onTap(press, handle, move) {
    followPointer(press, move, (event, { moved, canceled }) => moved || canceled || handle(event));
  }

  /** @param {PointerEvent} event */
  pick(event) {
    const sample = this.sampleAt(event);
    this.showTip(sample);
    this.player.pick(sample < 0 ? null : sample);
  }

  /** @param {PointerEvent} event */
  hover(event) {
    if (this.scene.ready && !event.buttons)
      this.showTip(this.player.mode ? -1 : this.sampleAt(event));
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    if (!this.scene.ready) return;
    // In a frame the wheel belongs to the page around it.
    const isOurs = this.scene.plot.dims === 3 && !this.scene.node.closest(".cm-fitted");
    if (!isOurs && !event.ctrlKey) return;
    event.preventDefault();
    this.player.zoomBy(Math.exp(clamp(-event.deltaY, -100, 100) / 600));
  }

  /** @param {PointerEvent} press */
  rotate(press) {
    let last = press;
    /** @param {PointerEvent} event */
    const move = (event) => {
      this.player.rotate(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    this.onTap(press, (tap) => this.pick(tap), move);
  }

  /** @param {PointerEvent} press @param {number} position */
  drag(press, position) {
    const { scene, player, preview } = this;
    press.preventDefault();
    player.pause();
    preview.end();
    scene.node.setPointerCapture(press.pointerId);
    scene.dragged = { position, point: scene.frame.points[position] };
    const held = new AbortController();
    const letGo = () => {
      held.abort();
      this.isDragging = false;
    };
    const cancel = () => {
      letGo();
      preview.end();
      scene.dragged = null;
      scene.drawOverlay();
    };
    this.isDragging = true;
    addEventListener("keydown", ({ key }) => key === "Escape" && cancel(), { signal: held.signal });
    /** @param {PointerEvent} event @returns {CenterDragged} */
    const dragAt = (event) => {
      const [run, step] = [player.spec.id, stepOf(scene)];
      return { kind: "drag", run, step, center: position, to: this.point(event) };
    };
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (held.signal.aborted) return;
      const drag = dragAt(event);
      preview.follow(drag);
      scene.dragged = { position, point: drag.to };
      // A preview hides all else that would follow the center.
      if (preview.outcome.spec) scene.slideDragged();
      else scene.drawOverlay();
    };
    followPointer(press, move, (event, { moved, canceled }) => {
      if (held.signal.aborted) return;
      if (moved && !canceled) {
        letGo();
        preview.drop(dragAt(event));
        player.send?.(dragAt(event));
        return;
      }
      cancel();
      if (!canceled) this.pick(event);
    });
  }

  /** @param {PointerEvent} press */
  edit(press) {
    const { scene, player } = this;
    press.preventDefault();
    const points = [...(scene.draft ?? Array.from(scene.replay.labels, (_, i) => scene.point(i)))];
    /** @param {PointerEvent} event */
    const under = (event) => this.nearest(event, points.length, (index) => points[index]);
    const grabbed = under(press);
    /** @type {PointerEvent | null} */
    let sprayed = null;
    /** @type {Record<Tool, OnPointer>} */
    const tools = {
      add: (event) => (points[grabbed < 0 ? count : grabbed] = this.point(event)),
      remove: (event) => under(event) >= 0 && points.splice(under(event), 1),
      spray: (event) => {
        if (
          sprayed &&
          Math.hypot(event.clientX - sprayed.clientX, event.clientY - sprayed.clientY) < 30
        )
          return;
        sprayed = event;
        for (let i = 0; i < SPRAY.points; i++) points.push(this.point(scatter(event)));
      },
    };
    const count = points.length;
    /** @param {PointerEvent} event */
    const use = (event) => {
      tools[player.tool](event);
      scene.draft = points;
      scene.drawOverlay();
    };
    if (player.tool !== "add" || grabbed < 0) use(press);
    followPointer(press, use, () => scene.draft === points && player.sendPoints(points));
  }

  /**
   * Show a sample's name and values, or nothing for −1.
   * @param {number} sample
   */
  showTip(sample) {
    const { scene } = this;
    this.tipped = sample;
    scene.tip.hidden = sample < 0;
    if (sample < 0) return;
    const { plot, frame, replay } = scene;
    const { words } = this.player;
    const rows = plot.values.map((feature) => {
      const values = "data" in feature ? feature.data : plot.coords[feature.axis];
      return [
        feature.name,
        String(Number(values[sample].toPrecision(values instanceof Float32Array ? 7 : 14))),
      ];
    });
    if (plot.moreValues) rows.push([plot.moreValues, ""]);
    if (plot.classes && plot.classes[sample] >= 0)
      rows.push([words.known_class, plot.classNames[plot.classes[sample]]]);
    const shares = scene.membershipsOf(sample).map((share, i) => [share, frame.ids[i]]);
    for (const [share, id] of shares.sort((a, b) => b[0] - a[0]).slice(0, 10)) {
      rows.push([phrase(words.membership, { number: id + 1 }), share.toFixed(2)]);
    }
    const [label, role] = [replay.labels[sample], roleOf(replay, frame, sample)];
    const cluster =
      label >= 0 ? clusterName(scene, label, words) : frame.merge ? words.alone : words.unassigned;
    const standing = role ? phrase(words[role], { cluster }) : cluster;
    scene.tip.replaceChildren(
      el("b", {}, scene.nameOf(sample)),
      el("span", {}, standing),
      ...rows.flat().map((text) => el("span", {}, text)),
      ...sampleTile(scene, sample),
    );
    const [x, y] = scene.surface.projector()(scene.point(sample));
    const { offsetWidth, offsetHeight } = scene.tip;
    const left =
      x + 16 + offsetWidth < scene.node.clientWidth ? x + 16 : Math.max(0, x - 16 - offsetWidth);
    const top = clamp(y - 16, 0, scene.node.clientHeight - offsetHeight);
    scene.tip.style.translate = `${left}px ${top}px`;
  }
}

/**
 * A random place near the pointer, normally distributed.
 * @param {Pointer} pointer
 */
function scatter({ clientX, clientY }) {
  const radius = SPRAY.pixels * Math.sqrt(-2 * Math.log(1 - Math.random()));
  const angle = 2 * Math.PI * Math.random();
  return {
    clientX: clientX + radius * Math.cos(angle),
    clientY: clientY + radius * Math.sin(angle),
  };
}
