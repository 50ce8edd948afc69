import { Court } from "../court/court.js";
import { indexAt, sceneAt } from "../court/scene.js";
import { el } from "../dom.js";
import { recall, remember } from "../memory.js";
import { Curves, isValued } from "./curves.js";
import { Options } from "./options.js";

/** @import {Sides} from "../game/roster.js" */
/** @import {DrawnTick, Tick} from "openapi" */
/** @import {Story} from "./curves.js" */

/** The court, the options and the curves, kept at one moment. Live and replay each move that moment. */
export class Stage {
  /** @type {DrawnTick[]} */
  ticks = [];
  /** @type {Story} */
  story = { incidents: [], moves: [] };
  time = 0;
  /** @type {Tick | undefined} */
  #shown;
  #frame = 0;
  #frameAt = 0;
  #curvesStale = true;
  #sizes = new ResizeObserver(() => this.redraw());

  /**
   * @param {Sides} game
   * @param {object} director
   * @param {(seconds: number) => boolean} director.advance moves `time` on, and says whether it is still moving
   * @param {(tick: Tick) => void} [director.onTick]
   * @param {number} director.leastTicks that the width of the curves stands for
   */
  constructor(game, director) {
    this.director = director;
    this.court = new Court(game);
    this.options = new Options(game);
    this.curves = new Curves(game);
    this.switches = {
      holes: this.#switch("holes only", "Holes only"),
      turn: this.#switch("turned", "Turn court"),
      options: this.#switch("each option", "Each option"),
    };
    this.switches.options.hidden = true;
    this.floor = el("div", { class: "floor" }, this.court.canvas);
    this.#sizes.observe(this.floor);
    this.#sizes.observe(this.curves.element);
  }

  close() {
    this.#sizes.disconnect();
    cancelAnimationFrame(this.#frame);
  }

  /** For when the ticks, or the room for them, have changed. */
  redraw() {
    this.#curvesStale = true;
    this.wake();
  }

  /** Frames are drawn only while something moves, which spares the battery. */
  wake() {
    if (this.#frame) return;
    this.#frameAt = performance.now();
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const now = performance.now();
    const moving = this.ticks.length > 0 && this.director.advance((now - this.#frameAt) / 1000);
    const { ticks, time } = this;
    const scene = ticks.length > 0 ? sceneAt(ticks, time, recall("holes only", false)) : null;
    this.court.draw(scene, this.story.moves, recall("turned", false));
    if (scene && scene.tick !== this.#shown) {
      this.options.show(ticks, indexAt(ticks, time));
      this.director.onTick?.(scene.tick);
    }
    if (!scene && this.#shown) this.options.clear();
    this.#shown = scene?.tick;
    if (this.#curvesStale) {
      const room = Math.max(ticks.length, this.director.leastTicks);
      this.curves.draw(ticks, this.story, room, recall("each option", false));
      if (scene) this.switches.options.hidden = !isValued(ticks);
    }
    this.#curvesStale = false;
    this.#frameAt = now;
    this.#frame = moving || this.court.panning ? requestAnimationFrame(() => this.#draw()) : 0;
  }

  /**
   * @param {string} key
   * @param {string} label
   */
  #switch(key, label) {
    const onclick = () => {
      remember(key, !recall(key, false));
      button.ariaPressed = String(recall(key, false));
      this.redraw();
    };
    const button = el(
      "button",
      { class: "button", "aria-pressed": String(recall(key, false)), onclick },
      label,
    );
    return button;
  }
}
