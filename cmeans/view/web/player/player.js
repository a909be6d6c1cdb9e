// The player: one or more recorded runs on one clock. It draws and keeps time, and no more.

import { el } from "../dom.js";
import { savePicture } from "../export/picture.js";
import { typeset } from "../symbols.js";
import { themeOf } from "../theme.js";
import { Clock } from "./clock.js";
import { Controls } from "./controls.js";
import { Curve } from "./curve.js";
import { caption, Panel } from "./panel.js";
import { hasWebGL } from "./plane.js";
import { toolbar } from "./toolbar.js";

const ANSWER_MS = 3000; // how long drawn points wait for the server to catch up with them

/** The step at which each run was left, and the chosen view. They outlive a change of page. */
const memory = { steps: new Map(), view: null };

export class Player extends Clock {
  /** `send` takes a placed center or point to Python. An offline copy has none. */
  constructor(host, send) {
    super();
    Object.assign(this, {
      send,
      panels: [],
      curve: new Curve(this),
      mode: null,
      tool: "add",
      extra: {},
    });
    const part = (name, attributes) =>
      (this[name] = el("div", { class: `cm-${name}`, ...attributes }));
    const live = { "aria-live": "polite" };
    const chart = el(
      "div",
      { class: "cm-chart" },
      part("chartTitle"),
      this.curve.node,
      part("ghosts"),
    );
    const story = el(
      "div",
      { class: "cm-story" },
      part("caption", live),
      part("meaning", live),
      part("verdict", live),
    );
    const parts = [part("toolbar"), part("stage"), part("transport"), story, chart, part("notes")];
    this.node = el("div", { class: "cmeans-player", role: "group" }, parts);
    host.append(this.node);
    this.watcher = new ResizeObserver(() => this.spec && this.refresh());
    this.watcher.observe(this.stage);
    this.watcher.observe(this.curve.node);
    this.node.addEventListener(
      "fullscreenchange",
      () => document.fullscreenElement || this.present(false),
    );
    this.node.addEventListener("pointerdown", (event) => {
      if (!event.target.closest(".cm-menu"))
        this.node.querySelector(".cm-menu")?.removeAttribute("open");
    });
  }

  get movable() {
    return Boolean(this.send && this.spec.movable);
  }

  /** The longest run, which sets the clock. */
  get lead() {
    return this.spec.runs.reduce((longest, run) => (run.steps > longest.steps ? run : longest));
  }

  get scene() {
    return this.panels.at(-1).scene;
  }

  async update(spec) {
    while (this.drawing) await this.drawing;
    const before = this.spec;
    const resume = spec.id === before?.id ? this.step : null;
    Object.assign(this, { spec, words: spec.words, path: location.pathname });
    this.ticks = [
      ...new Set(spec.runs.flatMap((run) => run.frames.map((frame) => frame.step))),
    ].sort((a, b) => a - b);
    this.chosen ??= new Set(spec.view ?? (spec.linked ? memory.view : null) ?? spec.usualView);
    if (resume === null) this.begin(before);
    else this.tick = this.tickOf(resume);
    if (spec.words.play !== before?.words.play) {
      this.controls = new Controls(this);
      this.transport.replaceChildren(this.controls.node);
    }
    this.node.lang = spec.lang === "zh" ? "zh-CN" : "en";
    this.node.ariaLabel = this.curve.node.ariaLabel = spec.words.player;
    this.node.dataset.layout = spec.runs.length > 1 ? "compare" : spec.layout;
    this.curve.load(spec.chart, spec.runs);
    this.chartTitle.replaceChildren(...typeset(spec.chart.title, (symbol) => this.explain(symbol)));
    this.showGhosts();
    const notes = spec.plot.dims === 3 && !hasWebGL() ? [this.words.no_webgl] : spec.notes;
    this.notes.replaceChildren(...typeset(notes.join(" ")));
    this.arrange();
    this.settleDraft();
    if (resume === null && (spec.zoom || spec.camera))
      for (const { scene } of this.panels) {
        scene.surface.frameAs(spec);
        scene.invalidate();
      }
    if (spec.mode && (spec.request !== before?.request || resume === null))
      await this.setMode(spec.mode);
    await this.refresh();
    if (spec.autoplay && resume === null) this.toggle();
  }

  /** A new run starts where its link says, or where it was left before a change of page. */
  begin(before) {
    this.pause();
    this.tick = this.tickOf(this.spec.step ?? (before ? 0 : (memory.steps.get(this.spec.id) ?? 0)));
    Object.assign(this, { seen: 0, picked: null });
    this.meaning.replaceChildren();
    if (this.mode === "place" || (this.mode === "edit" && !this.spec.drawn)) this.mode = null;
    for (const { scene } of this.panels)
      Object.assign(scene, { held: null, placed: null, editing: this.mode === "edit" });
  }

  /** Set out the panels and the toolbar for the present runs, view and mode. */
  arrange() {
    const { runs, plot, options } = this.spec;
    this.view = new Set([...this.chosen].filter((name) => options.includes(name)));
    const colors = themeOf(this.node).runs;
    let plans = runs.map((run, i) => [
      run,
      { heading: run.label, color: colors[i], captioned: true },
    ]);
    if (runs.length === 1) plans = [[runs[0], {}]];
    if (this.view.has("both") && !this.mode) {
      plans = [
        [runs[0], { heading: this.words.before, pinned: true }],
        [runs[0], { heading: this.words.after }],
      ];
    }
    while (this.panels.length > plans.length) {
      const gone = this.panels.shift();
      gone.scene.destroy();
      gone.node.remove();
    }
    while (this.panels.length < plans.length) {
      this.panels.unshift(new Panel(this));
      this.stage.prepend(this.panels[0].node);
    }
    for (const [index, [run, how]] of plans.entries()) this.panels[index].load(plot, run, how);
    this.node.dataset.mode = this.mode ?? (this.movable ? "drag" : "");
    const focused = this.toolbar.querySelector(":focus")?.dataset.action;
    this.toolbar.replaceChildren(...toolbar(this));
    this.toolbar.querySelector(`[data-action=${focused}]`)?.focus();
  }

  async draw() {
    const { spec, step, ended, lead } = this;
    const frame = lead.frames.findLast((candidate) => candidate.step <= step);
    const verdict = ended
      ? (this.extra.id === spec.id && this.extra.verdict) || spec.conclusion
      : undefined;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const glide = calm ? 0 : Math.min(450, this.playing ? 0.7 * this.interval : Infinity);
    const zoom = this.node.classList.contains("cm-presenting") ? 1.5 : 1;
    const look = { theme: themeOf(this.node), view: this.view, zoom, glide };
    this.seen = Math.max(this.seen, step);
    this.curve.measure();
    this.node.dataset.theme = look.theme.mode;
    for (const { scene, pinned } of [...this.panels]) {
      const shown = {
        picked: this.picked,
        blamed: verdict?.center,
        disputed: ended ? spec.disputed : [],
      };
      scene.notes = pinned ? {} : shown;
    }
    await Promise.all(this.panels.map((panel) => panel.show(step, look)));
    this.controls.update(spec.runs.length > 1 && !ended ? this.words.forward : frame.next);
    if (frame !== this.told)
      this.caption.replaceChildren(...caption(frame, (symbol) => this.explain(symbol)));
    this.told = frame;
    this.showVerdict(verdict);
    await this.curve.show(step, this.seen, look);
    Object.assign(this.node.dataset, {
      step,
      steps: lead.steps,
      jc: frame.jc ?? "NaN",
      run: spec.id,
    });
    this.node.toggleAttribute("data-ended", ended);
    this.node.toggleAttribute("data-playing", this.playing);
    this.remember();
  }

  /** Where the player stands, as a link spells it. Editing holds the view, which is no zoom. */
  get position() {
    const scene = this.panels.some((panel) => panel.scene === this.framed)
      ? this.framed
      : this.scene;
    const framing = this.mode === "edit" ? {} : scene.surface.framing;
    return { step: String(this.step), view: [...this.chosen].sort().join("_"), ...framing };
  }

  /** What the address bar need not say. */
  get usualPosition() {
    return { step: "0", view: [...this.spec.usualView].sort().join("_") };
  }

  reframed(scene) {
    this.framed = scene;
    this.remember();
  }

  /** Keep the place in the address bar, and tell Python if it has asked. */
  remember() {
    clearTimeout(this.remembering);
    if (this.spec.linked) memory.view = [...this.chosen];
    memory.steps.set(this.spec.id, this.step);
    if (!this.send || this.playing) return;
    this.remembering = setTimeout(() => {
      if (!this.node.isConnected || location.pathname !== this.path) return;
      const { position, usualPosition, picked, spec } = this;
      const sample = picked === null ? null : (spec.plot.shown?.[picked] ?? picked);
      this.extra.report?.({ run: spec.id, link: position, sample });
      if (!spec.linked && !spec.lesson) return;
      const url = new URL(location.href);
      for (const name of ["step", "view", "zoom", "camera"]) {
        if (position[name] === usualPosition[name]) url.searchParams.delete(name);
        else url.searchParams.set(name, position[name]);
      }
      const differs = `${url.searchParams}` !== `${new URLSearchParams(location.search)}`;
      if (differs) history.replaceState(history.state, "", url);
    }, 80);
  }

  /** What Python works out after the first picture: the verdict, and whether to report the step. */
  annotate(extra) {
    this.extra = extra;
    if (this.spec && (this.ended || extra.report)) this.refresh();
  }

  showVerdict(verdict) {
    if (verdict === this.judged) return;
    this.judged = verdict;
    this.verdict.dataset.kind = verdict?.kind ?? "";
    const explain = (symbol) => this.explain(symbol);
    const onclick = () => this.extra.cure();
    const text = verdict && el("p", {}, typeset(verdict.text, explain));
    const cure = verdict?.cure && el("button", { class: "cm-button", onclick }, verdict.cure);
    this.verdict.replaceChildren(...[text, cure].filter(Boolean));
  }

  showGhosts() {
    const chips = this.spec.chart.ghosts.map(({ id, label, hint }) => {
      const onclick = () => this.send({ kind: "recall", run: id });
      return el("button", { class: "cm-chip", title: hint, "aria-label": hint, onclick }, label);
    });
    this.ghosts.replaceChildren(
      ...(chips.length ? [el("span", {}, this.words.earlier), ...chips] : []),
    );
  }

  explain(symbol) {
    const again = this.meaning.dataset.symbol === symbol && this.meaning.hasChildNodes();
    this.meaning.dataset.symbol = symbol;
    this.meaning.replaceChildren(...(again ? [] : typeset(this.spec.glossary[symbol])));
  }

  iteration() {
    const { frames } = this.lead;
    const closes = (frame, i) =>
      frame.step > this.step && frames[i + 1]?.iteration !== frame.iteration;
    this.jump(frames.find(closes)?.step ?? Infinity);
  }

  async rearrange(change) {
    while (this.drawing) await this.drawing;
    change();
    this.arrange();
    await this.refresh();
  }

  flip(name) {
    this.rearrange(() => {
      const on = !this.chosen.delete(name);
      if (on) this.chosen.add(name);
      if (name === "classes") this.chosen[on ? "add" : "delete"]("wrong");
      if (name === "both" && on) this.tick = this.ticks.length - 1;
    });
  }

  setMode(mode) {
    if (this.mode === "edit" && !mode) this.zoomBy(null);
    return this.rearrange(() => {
      Object.assign(this, { mode, placed: mode === "place" ? [] : null });
      Object.assign(this.scene, { placed: this.placed, editing: mode === "edit" });
      if (mode === "place") this.tick = 0;
      this.pause();
    });
  }

  setTool(tool) {
    this.rearrange(() => (this.tool = tool));
  }

  place(point) {
    if (this.placed.length === this.spec.k) return;
    this.placed.push(point);
    if (this.placed.length === this.spec.k)
      this.send({ kind: "place", run: this.spec.id, centers: this.placed });
    this.rearrange(() => {});
  }

  sendPoints(points) {
    this.scene.surface.hold();
    Object.assign(this.scene, { draft: points, sentAt: performance.now() });
    this.send({ kind: "points", points });
  }

  /** Drop the drawn points once the server's data has them, so that quick clicks lose nothing. */
  settleDraft() {
    const { scene } = this;
    const digest = (points) => points.flat().map(Math.fround).join();
    const arrived = Array.from(scene.replay.labels, (_, sample) => scene.point(sample));
    if (
      digest(scene.draft ?? []) === digest(arrived) ||
      performance.now() - scene.sentAt > ANSWER_MS
    )
      scene.draft = null;
  }

  pick(sample) {
    this.picked = sample;
    this.refresh();
  }

  turn(dx, dy) {
    for (const { scene } of this.panels) scene.surface.turn(dx, dy);
  }

  /** Zoom every panel by a factor, or with null go back to the whole picture. */
  async zoomBy(factor) {
    while (this.drawing) await this.drawing;
    for (const { scene } of this.panels) {
      if (factor) scene.surface.zoomBy(factor);
      else scene.surface.home();
      scene.invalidate();
    }
    this.refresh();
  }

  present(on = !this.node.classList.contains("cm-presenting")) {
    this.node.classList.toggle("cm-presenting", on);
    // Where the browser has no full screen, the class alone fills the window.
    if (on && document.fullscreenEnabled) this.node.requestFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
    this.refresh();
  }

  escape() {
    if (this.mode) this.setMode(null);
    else if (this.node.classList.contains("cm-presenting")) this.present(false);
  }

  savePicture(format) {
    savePicture(this.scene, this.words, format);
  }

  /** Plotly fails if a plot is taken away while it is drawn, so every such change waits. */
  async destroy() {
    this.pause();
    this.watcher.disconnect();
    while (this.drawing) await this.drawing;
    clearTimeout(this.remembering);
    for (const { scene } of this.panels) scene.destroy();
    this.curve.destroy();
    this.node.remove();
  }
}
