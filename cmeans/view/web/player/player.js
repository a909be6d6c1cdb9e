// The player: one or more recorded runs on one clock. It draws and keeps time, and no more.

import { closest, el, keepingFocus, nextPaint } from "../dom.js";
import { savePicture, subjectOf } from "../export/picture.js";
import { plainSymbols, typeset } from "../symbols.js";
import { prefersReducedMotion, themeOf } from "../theme.js";
import { addressDelay, showPosition } from "./address.js";
import { Clock } from "./clock.js";
import { Controls } from "./controls.js";
import { Curve } from "./curve.js";
import { caption, Panel, panelPlans } from "./panel.js";
import { hasWebGL } from "./plane.js";
import { frameIndexAt, framesOf } from "./replay.js";
import { Space } from "./space.js";
import { toolbar } from "./toolbar.js";

/** @import { Theme } from "../theme.js" */
/** @import { Companion } from "./companion.js" */
/** @import { Scene } from "./scene.js" */

/** @typedef {"add" | "spray" | "remove"} Tool */
/**
 * @typedef {object} Look
 * @property {Theme} theme
 * @property {Set<string>} view the options that are switched on
 * @property {number} zoom how much larger text and markers are, for a projector
 * @property {number} glide the milliseconds that centers take to move
 */

const DRAFT_MS = 3000; // how long drawn points wait for the server to catch up with them
const [NARROW, NARROW_IF_SHORT] = [676, 540]; // pixels; a narrower player stacks its parts
const SHORT = matchMedia("(height < 540px)"); // as in player.css
const LIVE = { "aria-live": "polite" };

/**
 * The step at which each run was left, and the chosen view. They outlive a change of page.
 * @type {{ steps: Map<string, number>, view: string[] | null }}
 */
const memory = { steps: new Map(), view: null };

/** @template {PlayerSpec | LessonSpec} [S=PlayerSpec | LessonSpec] */
export class Player extends Clock {
  /** @type {S} */ spec;
  /** @type {Record<string, string>} */ words;
  /** @type {Controls} */ controls;
  /** @type {Panel[]} */ panels = [];
  /** @type {Set<string>} */ chosenView; // the options that the user has switched on
  /** @type {Set<string>} */ view; // those of them that apply to this run
  /** @type {"place" | "edit" | null} */ mode = null;
  /** @type {Tool} */ tool = "add";
  /** @type {Point[]} */ placed = []; // the centers so far, in the mode "place"
  /** @type {number | null} */ picked = null; // the sample that the user tapped
  seen = 0; // the furthest step so far, where the curve ends
  pointsSentAt = 0;
  /** @type {FrameSpec | undefined} */ captioned;
  /** @type {VerdictSpec | null | undefined} */ shownVerdict;
  /** @type {Scene | undefined} */ lastAdjusted; // the one that was last zoomed or rotated

  toolbar = el("div", { class: "cm-toolbar" });
  stage = el("div", { class: "cm-stage" });
  transport = el("div", { class: "cm-transport" });
  caption = el("div", { class: "cm-caption", ...LIVE });
  meaning = el("div", { class: "cm-meaning", ...LIVE });
  verdict = el("div", { class: "cm-verdict", ...LIVE });
  chartTitle = el("div", { class: "cm-chartTitle" });
  ghosts = el("div", { class: "cm-ghosts" });
  notes = el("div", { class: "cm-notes" });

  /** @param {HTMLElement} host @param {Send<PlayerEvent>} send */
  constructor(host, send) {
    super();
    this.send = send;
    this.curve = new Curve(this);
    const chart = el("div", { class: "cm-chart" }, this.chartTitle, this.curve.node, this.ghosts);
    const story = el("div", { class: "cm-story" }, this.caption, this.meaning, this.verdict);
    const parts = [this.toolbar, this.stage, this.transport, story, chart, this.notes];
    this.node = el("div", { class: "cmeans-player", role: "group" }, parts);
    host.append(this.node);
    this.watcher = new ResizeObserver(() => this.spec && this.refresh());
    this.watcher.observe(this.stage);
    this.watcher.observe(this.curve.node);
    this.node.addEventListener(
      "fullscreenchange",
      () => document.fullscreenElement || this.present(false),
    );
    this.node.addEventListener(
      "pointerdown",
      (event) => closest(event, ".cm-menu") || this.closeMenu(),
    );
    // In a narrow player the menu covers the plot, and so the effect of a choice.
    this.toolbar.addEventListener(
      "click",
      (event) => {
        if (closest(event, "[data-narrow] .cm-menu .cm-chip")) this.closeMenu();
      },
      true,
    );
  }

  get movable() {
    return Boolean(this.send && this.spec.movable);
  }

  get isAhead() {
    return Boolean(this.controls?.restart.isAhead);
  }

  /** On a phone that lies on its side, the parts stand side by side sooner. */
  get isNarrow() {
    const isShort = SHORT.matches && Boolean(this.spec.linked);
    return this.node.offsetWidth < (isShort ? NARROW_IF_SHORT : NARROW);
  }

  get longestRun() {
    return this.spec.runs.reduce((longest, run) => (run.steps > longest.steps ? run : longest));
  }

  /** The steps at which some run has a frame, in order. */
  get framedSteps() {
    const steps = this.spec.runs.flatMap((run) => framesOf(run).map((frame) => frame.step));
    return [...new Set(steps)].sort((a, b) => a - b);
  }

  /** Whether Python is behind it. */
  get isInApp() {
    return Boolean(this.send);
  }

  get scene() {
    return this.panels[this.panels.length - 1].scene;
  }

  /** @param {S} spec */
  async update(spec) {
    this.controls?.restart.load(spec.restart);
    while (this.drawing) await this.drawing;
    /** @type {Playable | undefined} */
    const before = this.spec;
    const resume = spec.id === before?.id ? this.step : null;
    const wasPicking = this.step < 0;
    this.spec = spec;
    this.words = spec.words;
    this.path = location.pathname;
    this.ticks = this.framedSteps;
    this.chosenView ??= new Set(spec.view ?? (spec.linked ? memory.view : null) ?? spec.usualView);
    if (resume === null) this.begin(before, wasPicking);
    else this.tick = this.tickOf(resume);
    if (spec.words.play !== before?.words.play) {
      this.controls = new Controls(this);
      this.controls.restart.load(spec.restart);
      this.transport.replaceChildren(this.controls.node);
    }
    if (spec.lang !== before?.lang) this.node.lang = spec.lang === "zh" ? "zh-CN" : "en";
    this.node.ariaLabel = this.curve.node.ariaLabel = spec.words.player;
    this.node.dataset.layout = spec.runs.length > 1 ? "compare" : spec.layout;
    this.node.toggleAttribute("data-asides", Boolean(spec.runs[0].asides?.length));
    this.curve.load(spec.chart, spec.runs);
    this.chartTitle.replaceChildren(...typeset(spec.chart.title, (symbol) => this.explain(symbol)));
    this.curve.node.dataset.empty = spec.chart.ghosts.length ? "" : spec.chart.empty;
    this.showGhosts();
    const sketched = spec.plot.dims === 3 && !hasWebGL() ? [this.words.no_webgl] : [];
    this.notes.replaceChildren(...typeset([...sketched, ...spec.notes].join(" ")));
    this.arrange();
    this.settleDraft();
    if (resume === null && (spec.zoom || spec.camera))
      for (const { scene } of this.panels) {
        scene.surface.setViewpoint(spec);
        scene.invalidate();
      }
    const isAsked = spec.request !== before?.request || spec.mode !== before?.mode;
    if (spec.mode && (isAsked || resume === null)) await this.setMode(spec.mode);
    else if (this.mode === "edit" && spec.editable === false) await this.setMode(null);
    await this.refresh();
    if (spec.autoplay && resume === null) this.toggle();
  }

  /**
   * A new run starts where its link says, or where it was left before a change of page.
   * Whoever was watching the picks gets those of the new run.
   * @param {Playable | undefined} before @param {boolean} wasPicking
   */
  begin(before, wasPicking) {
    this.pause();
    const { id, step } = this.spec;
    const pick = this.spec.pick ?? (wasPicking && step === null ? 0 : null);
    this.tick = this.tickOf(step ?? (before ? 0 : (memory.steps.get(id) ?? 0)));
    if (this.controls?.restart.keepsEnd(this.spec)) this.tick = this.ticks.length - 1;
    if (pick != null && !step) this.tick = Math.min(pick, this.tickOf(0));
    this.seen = 0;
    this.picked = null;
    this.meaning.replaceChildren();
    if (this.mode === "place" || (this.mode === "edit" && !this.spec.drawn)) this.mode = null;
    for (const { scene } of this.panels) {
      scene.dragged = scene.placed = null;
      scene.editing = this.mode === "edit";
    }
  }

  /** Set out the panels and the toolbar for the present runs, view and mode. */
  arrange() {
    const { plot, options } = this.spec;
    this.view = new Set([...this.chosenView].filter((name) => options.includes(name)));
    const plans = panelPlans(this.spec, this.view.has("both") && !this.mode, themeOf(this.node));
    for (const gone of this.panels.splice(0, this.panels.length - plans.length)) {
      gone.scene.destroy();
      gone.node.remove();
    }
    while (this.panels.length < plans.length) {
      this.panels.unshift(new Panel(this));
      this.stage.prepend(this.panels[0].node);
    }
    for (const [index, [run, plan]] of plans.entries()) this.panels[index].load(plot, run, plan);
    this.node.dataset.mode = this.mode ?? (this.movable ? "drag" : "");
    keepingFocus(this.toolbar, "data-action", () => this.toolbar.replaceChildren(...toolbar(this)));
  }

  async draw() {
    if (this.mode === "place" && this.step !== 0) {
      // Whoever steps on wants to see the run, which placing hides.
      this.mode = this.scene.placed = null;
      this.arrange();
    }
    const { spec, step, ended, longestRun } = this;
    const frame = framesOf(longestRun)[frameIndexAt(longestRun, step)];
    const judged = this.companionSpec?.id === spec.id && this.companionSpec.verdict;
    const verdict = (ended && judged) || undefined;
    const glide = prefersReducedMotion()
      ? 0
      : Math.min(450, this.playing ? 0.7 * this.interval : Infinity);
    const { isNarrow } = this;
    const enlarged = this.panels.length > 1 || isNarrow || SHORT.matches ? 1.15 : 1.5;
    const zoom = this.node.classList.contains("cm-presenting") ? enlarged : 1;
    const look = { theme: themeOf(this.node), view: this.view, zoom, glide };
    this.seen = Math.max(this.seen, step);
    this.node.toggleAttribute("data-narrow", isNarrow);
    this.curve.measure();
    this.curve.node.toggleAttribute("data-unseen", this.seen === 0);
    this.node.dataset.theme = look.theme.mode;
    for (const { scene, pinned } of [...this.panels]) {
      const shown = {
        picked: this.picked,
        blamed: verdict?.center,
        disputed: ended ? spec.disputed : undefined,
      };
      scene.highlights = pinned ? {} : shown;
    }
    await Promise.all(this.panels.map((panel) => panel.show(step, look)));
    this.controls.update(
      spec.runs.length > 1 && !ended && step >= 0 ? this.words.forward : frame.next,
    );
    this.showCaption(frame);
    this.showVerdict(verdict);
    await this.curve.show(Math.max(step, 0), this.seen, look);
    if (this.panels.some(({ scene }) => scene.recolored.length)) {
      if (!document.hidden) await nextPaint();
      if (this.stale) return; // the next step is already wanted
      for (const { scene } of this.panels) await scene.catchUp();
    }
    Object.assign(this.node.dataset, {
      step: Math.max(step, 0),
      steps: longestRun.steps,
      jc: frame.jc ?? "NaN",
      run: spec.id,
    });
    if (step < 0) this.node.dataset.pick = String(this.tick);
    else delete this.node.dataset.pick;
    this.node.toggleAttribute("data-ended", ended);
    this.node.toggleAttribute("data-playing", this.playing);
    this.rememberPosition();
  }

  /**
   * Where the player stands, as a link spells it.
   * @returns {Record<string, string>}
   */
  get position() {
    const scene = this.panels.find(({ scene }) => scene === this.lastAdjusted)?.scene ?? this.scene;
    // Editing freezes the view, which is not a zoom that the user chose.
    const viewpoint = this.mode === "edit" ? {} : scene.surface.viewpoint;
    /** @type {Record<string, string>} */
    const place =
      this.step < 0 ? { step: "0", pick: String(this.tick) } : { step: String(this.step) };
    return { ...place, view: [...this.chosenView].sort().join("_"), ...viewpoint };
  }

  /**
   * The values that the address bar leaves out.
   * @returns {Record<string, string>}
   */
  get usualPosition() {
    return { step: "0", view: [...this.spec.usualView].sort().join("_") };
  }

  /** @param {Scene} scene */
  viewpointChanged(scene) {
    this.lastAdjusted = scene;
    this.rememberPosition();
  }

  /** Keep the position in the address bar, and tell Python if it has asked. */
  rememberPosition() {
    clearTimeout(this.remembering);
    this.node.toggleAttribute("data-zoomed", "zoom" in this.position);
    if (this.spec.linked) memory.view = [...this.chosenView];
    memory.steps.set(this.spec.id, this.step);
    if (!this.send || this.playing) return;
    this.remembering = setTimeout(() => {
      // While the picture is ahead of Python, the address is still that of the run before.
      if (!this.node.isConnected || location.pathname !== this.path || this.isAhead) return;
      const { position, usualPosition, picked, spec } = this;
      const sample = picked === null ? null : (spec.plot.shown?.[picked] ?? picked);
      if (this.companionSpec?.report)
        this.companion?.report({ kind: "position", run: spec.id, link: position, sample });
      if (spec.linked || spec.kind === "lesson") showPosition(position, usualPosition);
    }, addressDelay());
  }

  /**
   * Take what Python works out after the first picture: the verdict, and whether to report.
   * @param {Companion} companion @param {CompanionSpec} spec
   */
  accompany(companion, spec) {
    this.companion = companion;
    this.companionSpec = spec;
    this.controls.restart.prepare(spec);
    if (this.ended || spec.report) this.refresh();
    else this.rememberPosition(); // Python's address has just replaced the player's
  }

  /** @param {FrameSpec} frame */
  showCaption(frame) {
    if (frame === this.captioned) return;
    this.captioned = frame;
    const link = { class: "cm-chip", "data-action": "picks", onclick: () => this.go(0) };
    const picks = frame.step === 0 && this.tick > 0 ? [el("button", link, this.words.picks)] : [];
    this.caption.replaceChildren(...caption(frame, (symbol) => this.explain(symbol)), ...picks);
  }

  /** @param {VerdictSpec | null} [verdict] */
  showVerdict(verdict) {
    if (verdict === this.shownVerdict) return;
    this.shownVerdict = verdict;
    this.verdict.dataset.kind = verdict?.kind ?? "";
    this.verdict.replaceChildren();
    this.controls.steps.querySelector(".cm-cure")?.remove();
    if (!verdict) return;
    const text = typeset(verdict.text, (symbol) => this.explain(symbol));
    this.verdict.append(el("p", {}, text));
    const run = this.spec.id;
    const onclick = () => this.companion?.send?.({ kind: "cure", run });
    if (!verdict.cure) return;
    // The second is for a phone, where it takes the place of the spent forward button.
    for (const place of [this.verdict, this.controls.steps])
      place.append(el("button", { class: "cm-button cm-cure", onclick }, verdict.cure));
  }

  showGhosts() {
    const chips = this.spec.chart.ghosts.map(({ id, label, hint }) => {
      const onclick = () => this.send?.({ kind: "recall", run: id });
      const title = plainSymbols(hint);
      const attributes = { class: "cm-chip", title, "aria-label": title, onclick };
      return el("button", attributes, el("span", {}, typeset(label)));
    });
    this.ghosts.replaceChildren(
      ...(chips.length ? [el("span", {}, this.words.earlier), ...chips] : []),
    );
  }

  /**
   * Show what a symbol means, or hide that again. A sample named J_1 has no explanation.
   * @param {string} symbol
   */
  explain(symbol) {
    const again = this.meaning.dataset.symbol === symbol && this.meaning.hasChildNodes();
    this.meaning.dataset.symbol = symbol;
    this.meaning.replaceChildren(...(again ? [] : typeset(this.spec.glossary[symbol] ?? "")));
  }

  /** Go to the end of this iteration, or from there to the end of the next. */
  iteration() {
    const { frames } = this.longestRun;
    /** @param {FrameSpec} frame @param {number} i */
    const closes = (frame, i) =>
      frame.step > this.step && frames[i + 1]?.iteration !== frame.iteration;
    this.jump(frames.find(closes)?.step ?? Infinity);
  }

  /**
   * Make a change between two draws, and show it.
   * @param {() => unknown} change
   */
  async rearrange(change) {
    while (this.drawing) await this.drawing;
    change();
    this.arrange();
    await this.refresh();
  }

  /** @param {string} name */
  toggleOption(name) {
    this.rearrange(() => {
      const on = !this.chosenView.delete(name);
      if (on) this.chosenView.add(name);
      if (name === "classes") this.chosenView[on ? "add" : "delete"]("wrong");
      if (name === "both" && on) this.tick = this.ticks.length - 1;
    });
  }

  /** @param {Player["mode"]} mode */
  setMode(mode) {
    if (this.mode === "edit" && !mode) this.zoomBy(null);
    return this.rearrange(() => {
      this.mode = mode;
      this.placed = [];
      this.scene.placed = mode === "place" ? this.placed : null;
      this.scene.editing = mode === "edit";
      if (mode === "place" || this.step < 0) this.tick = this.tickOf(0);
      this.closeMenu();
      this.pause();
    });
  }

  /** @param {Tool} tool */
  setTool(tool) {
    this.rearrange(() => (this.tool = tool));
  }

  /** @param {Point} point */
  place(point) {
    if (this.placed.length === this.spec.k) return;
    this.placed.push(point);
    if (this.placed.length === this.spec.k)
      this.send?.({ kind: "place", run: this.spec.id, centers: this.placed });
    this.rearrange(() => {});
  }

  /** @param {Point[]} points */
  sendPoints(points) {
    this.scene.plane.freezeView();
    this.scene.draft = points;
    this.pointsSentAt = performance.now();
    this.send?.({ kind: "points", points });
  }

  /** Keep the drawn points until the server's data has them, so that quick clicks lose none. */
  settleDraft() {
    const { scene } = this;
    /** @param {Point[]} points */
    const digest = (points) => points.flat().map(Math.fround).join();
    const arrived = Array.from(scene.replay.labels, (_, sample) => scene.point(sample));
    if (
      digest(scene.draft ?? []) === digest(arrived) ||
      performance.now() - this.pointsSentAt > DRAFT_MS
    )
      scene.draft = null;
  }

  /** @param {number | null} sample */
  pick(sample) {
    this.picked = sample;
    this.refresh();
  }

  /** @param {number} dx @param {number} dy */
  rotate(dx, dy) {
    for (const { scene } of this.panels)
      if (scene.surface instanceof Space) scene.surface.rotate(dx, dy);
  }

  /**
   * Zoom every panel by a factor, or with null go back to the whole picture.
   * @param {number | null} factor
   */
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

  /** Returns whether it was open. */
  closeMenu() {
    const menu = this.node.querySelector(".cm-menu[open]");
    menu?.removeAttribute("open");
    return menu !== null;
  }

  escape() {
    if (this.closeMenu()) return;
    if (this.mode) this.setMode(null);
    else if (this.node.classList.contains("cm-presenting")) this.present(false);
  }

  /** @param {string} format */
  savePicture(format) {
    savePicture(subjectOf(this), `step-${Math.max(this.step, 0)}`, format);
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
