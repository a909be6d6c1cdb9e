// What a mouse or a finger does in a scene: point, pick, turn, drag or place centers, and draw.
import { clamp, el, follow, phrase } from "../dom.js";

const SPRAY = { points: 12, pixels: 20 };

export class Gestures {
  constructor(scene, player) {
    Object.assign(this, { scene, player });
    const { node } = scene;
    node.addEventListener("pointerdown", (event) => this.press(event), true);
    node.addEventListener(
      "pointermove",
      (event) => event.pointerType !== "touch" && this.hover(event),
    );
    node.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && this.tell(-1),
    );
    node.addEventListener("dblclick", () => !player.mode && player.zoomBy(null));
    node.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    // Only a touch that begins on a center keeps the page from scrolling.
    const hold = (event) => this.scene.held && event.preventDefault();
    node.addEventListener("touchstart", hold, { passive: false, capture: true });
  }

  get ready() {
    return this.scene.index !== undefined && Boolean(this.scene.canvas.data);
  }

  pixel(event) {
    const { left, top } = this.scene.node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  point(event) {
    const { x, y, width, height } = this.scene.surface.area();
    const [u, v] = this.pixel(event);
    return this.scene.surface.pointAt([clamp(u, x, x + width), clamp(v, y, y + height)]);
  }

  /** The index of the point nearest to the pointer, or −1 if none is within reach. */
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

  sampleAt(event) {
    return this.nearest(event, this.scene.replay.labels.length, (sample) =>
      this.scene.point(sample),
    );
  }

  press(event) {
    if (event.button !== 0 || !this.ready) return;
    const { player, scene } = this;
    const center = event.target.closest(".cm-center");
    this.tell(-1);
    if (player.mode === "edit") this.edit(event);
    else if (player.mode === "place") this.onTap(event, (tap) => player.place(this.point(tap)));
    else if (center && player.movable) this.drag(event, Number(center.dataset.center));
    else if (scene.plot.dims === 3) this.turn(event);
    else this.onTap(event, (tap) => this.pick(tap));
  }

  onTap(press, handle, move) {
    follow(press, move, (event, { moved, canceled }) => moved || canceled || handle(event));
  }

  pick(event) {
    const sample = this.sampleAt(event);
    this.tell(sample);
    this.player.pick(sample < 0 ? null : sample);
  }

  hover(event) {
    if (this.ready && !event.buttons) this.tell(this.player.mode ? -1 : this.sampleAt(event));
  }

  wheel(event) {
    if (!this.ready || (this.scene.plot.dims < 3 && !event.ctrlKey)) return;
    event.preventDefault();
    this.player.zoomBy(Math.exp(clamp(-event.deltaY, -100, 100) / 600));
  }

  turn(press) {
    let last = press;
    const move = (event) => {
      this.player.turn(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    this.onTap(press, (tap) => this.pick(tap), move);
  }

  drag(press, position) {
    const { scene, player } = this;
    press.preventDefault();
    player.pause();
    scene.node.setPointerCapture(press.pointerId);
    scene.held = { position, point: scene.frame.points[position] };
    const move = (event) => {
      scene.held = { position, point: this.point(event) };
      scene.decorate();
    };
    follow(press, move, (event, { moved, canceled }) => {
      if (moved && !canceled) {
        player.send({
          kind: "drag",
          run: player.spec.id,
          step: scene.frame.step,
          center: position,
          to: this.point(event),
        });
        return;
      }
      scene.held = null;
      scene.decorate();
      if (!canceled) this.pick(event);
    });
  }

  edit(press) {
    const { scene, player } = this;
    press.preventDefault();
    const points = [...(scene.draft ?? Array.from(scene.replay.labels, (_, i) => scene.point(i)))];
    const under = (event) => this.nearest(event, points.length, (index) => points[index]);
    const grabbed = under(press);
    let sprayed = null;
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
    const use = (event) => {
      tools[player.tool](event);
      scene.draft = points;
      scene.decorate();
    };
    if (player.tool !== "add" || grabbed < 0) use(press);
    follow(press, use, () => scene.draft === points && player.sendPoints(points));
  }

  /** Show a sample's name and values, or nothing for −1. */
  tell(sample) {
    const { scene } = this;
    scene.tip.hidden = sample < 0;
    if (sample < 0) return;
    const { plot, frame, replay } = scene;
    const { words } = this.player;
    const clusterName = (id) => phrase(words.cluster, { number: id + 1 });
    const rows = plot.values.map(({ name, axis, data }) => {
      const values = data ?? plot.coords[axis];
      return [
        name,
        String(Number(values[sample].toPrecision(values instanceof Float32Array ? 7 : 14))),
      ];
    });
    if (plot.moreValues) rows.push([plot.moreValues, ""]);
    if (plot.classes?.[sample] >= 0)
      rows.push([words.known_class, plot.classNames[plot.classes[sample]]]);
    const shares = (scene.membershipsOf(sample) ?? []).map((share, i) => [share, frame.ids[i]]);
    for (const [share, id] of shares.sort((a, b) => b[0] - a[0]).slice(0, 10)) {
      rows.push([phrase(words.membership, { number: id + 1 }), share.toFixed(2)]);
    }
    const label = replay.labels[sample];
    scene.tip.replaceChildren(
      el("b", {}, scene.nameOf(sample)),
      el("span", {}, label < 0 ? words.unassigned : clusterName(label)),
      ...rows.flat().map((text) => el("span", {}, text)),
    );
    const [x, y] = scene.surface.projector()(scene.point(sample));
    const { offsetWidth, offsetHeight } = scene.tip;
    const left =
      x + 16 + offsetWidth < scene.node.clientWidth ? x + 16 : Math.max(0, x - 16 - offsetWidth);
    const top = clamp(y - 16, 0, scene.node.clientHeight - offsetHeight);
    scene.tip.style.translate = `${left}px ${top}px`;
  }
}

/** A random place near the pointer, normally distributed. */
function scatter({ clientX, clientY }) {
  const radius = SPRAY.pixels * Math.sqrt(-2 * Math.log(1 - Math.random()));
  const angle = 2 * Math.PI * Math.random();
  return {
    clientX: clientX + radius * Math.cos(angle),
    clientY: clientY + radius * Math.sin(angle),
  };
}
