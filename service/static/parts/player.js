import { GAP_SECONDS, indexAt } from "../court/scene.js";
import { el, fill, segmented, setText } from "../dom.js";
import { shotClock, when } from "../words.js";
import { icon } from "./icons.js";
import { Stage } from "./stage.js";

/** @import {DrawnTick, Tick} from "openapi" */
/** @import {Sides} from "../game/roster.js" */

/** @type {[string, string][]} */
const SPEEDS = [
  ["1", "1×"],
  ["0.5", "½×"],
  ["0.25", "¼×"],
];

/** A stage with its transport: play, step, scrub and speed. What comes before and after is its owner's. */
export class Player {
  playing = false;
  #speed = 1;
  #until = Infinity;
  #banner = el("p", { class: "banner", hidden: true });
  #clocks = el("p", { class: "moment clip" });
  #switches = el("div", { class: "switches" });
  #play = control("Play", "play", () => this.setPlaying(!this.playing));
  /** @type {HTMLInputElement} */
  #scrubber = el("input", {
    type: "range",
    hidden: true,
    "aria-label": "Moment in the possession",
    oninput: () => this.#stopAt(this.#scrubber.valueAsNumber),
  });

  /**
   * @param {Sides} game
   * @param {[string, string]} neighbours what the buttons that skip back and on are called
   * @param {object} on
   * @param {(direction: number) => void} on.skip
   * @param {() => void} on.copy
   * @param {(tick: Tick) => void} [on.tick]
   * @param {() => void} [on.change] it has started, stopped or been moved
   * @param {() => void} [on.end] it has played to its end
   */
  constructor(game, neighbours, on) {
    this.on = on;
    this.game = game;
    this.stage = this.#stageFor(game);
    this.earlier = control(neighbours[0], "earlier", () => on.skip(-1));
    this.later = control(neighbours[1], "later", () => on.skip(1));
    this.copy = control("Copy link", "link", () => {
      this.setPlaying(false);
      on.copy();
    });
    const transport = el(
      "div",
      { class: "bar transport" },
      this.earlier,
      control("Step back", "back", () => this.#step(-1)),
      this.#play,
      control("Step forward", "forward", () => this.#step(1)),
      this.later,
      segmented("Speed", SPEEDS, "1", (choice) => (this.#speed = Number(choice))),
      this.#clocks,
      this.copy,
    );
    this.chart = el("section", { class: "card chart" }, this.stage.curves.element, this.#switches, transport);
  }

  /**
   * Another game has other players, and may have another court.
   * @param {Sides} game
   */
  turnTo(game) {
    if (game === this.game) return;
    const old = this.stage;
    old.close();
    [this.game, this.stage] = [game, this.#stageFor(game)];
    old.floor.replaceWith(this.stage.floor);
    old.curves.element.replaceWith(this.stage.curves.element);
  }

  /**
   * @param {DrawnTick[]} ticks
   * @param {string} trouble why there is nothing to see, if there is not
   * @param {number | null} [time] where to stand
   * @param {number} [until] where playing from there ends, if before the last tick
   */
  show(ticks, trouble, time, until = Infinity) {
    const { stage } = this;
    setText(this.#banner, trouble);
    this.#banner.hidden = ticks.length > 0 || !trouble;
    fill(this.#clocks);
    stage.ticks = ticks;
    stage.time = ticks.length
      ? Math.min(Math.max(time ?? -Infinity, ticks[0].time), ticks[ticks.length - 1].time)
      : 0;
    this.#until = until;
    this.#scrubber.max = String(Math.max(ticks.length - 1, 0));
    this.#scrubber.hidden = ticks.length === 0;
    stage.court.cut();
    stage.redraw();
  }

  /** @param {boolean} on */
  setPlaying(on) {
    const { stage } = this;
    this.playing = on && stage.ticks.length > 1;
    if (this.playing && stage.time >= stage.ticks[stage.ticks.length - 1].time)
      stage.time = stage.ticks[0].time;
    if (this.playing && stage.time >= this.#until) this.#until = Infinity;
    this.#play.ariaLabel = this.playing ? "Pause" : "Play";
    fill(this.#play, icon(this.playing ? "pause" : "play"));
    stage.wake();
    this.on.change?.();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} down the way that the down arrow skips
   */
  onKey(event, down) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
    if (target.closest(key === " " ? "select, form, dialog, button" : "select, form, dialog")) return;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.setPlaying(!this.playing),
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      ArrowUp: () => this.on.skip(-down),
      ArrowDown: () => this.on.skip(down),
    };
    if (actions[key]) event.preventDefault();
    actions[key]?.();
  }

  /** @param {Sides} game */
  #stageFor(game) {
    const stage = new Stage(game, {
      advance: (seconds) => this.#advance(seconds),
      onTick: (tick) => this.#onTick(tick),
      leastTicks: 2,
    });
    stage.floor.append(this.#banner);
    stage.curves.element.append(this.#scrubber);
    fill(this.#switches, stage.switches.holes, stage.switches.options);
    return stage;
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const { stage } = this;
    if (!this.playing) return false;
    stage.time += seconds * this.#speed;
    const index = indexAt(stage.ticks, stage.time);
    const [tick, next] = stage.ticks.slice(index, index + 2);
    if (!next || tick.time >= this.#until) {
      this.#stopAt(index);
      this.on.end?.();
    } else if (next.time - tick.time >= GAP_SECONDS) stage.time = next.time;
    return this.playing;
  }

  /** @param {Tick} tick */
  #onTick(tick) {
    this.#scrubber.valueAsNumber = this.stage.ticks.indexOf(tick);
    this.#scrubber.ariaValueText = when(tick.period, tick.game_clock);
    fill(
      this.#clocks,
      el("b", null, this.#scrubber.ariaValueText),
      el("b", { class: "shot-clock" }, shotClock(tick.shot_clock)),
    );
    this.on.tick?.(tick);
  }

  /** @param {number} index */
  #stopAt(index) {
    this.stage.time = this.stage.ticks[index]?.time ?? this.stage.time;
    this.setPlaying(false);
  }

  /** @param {number} ticks */
  #step(ticks) {
    this.#stopAt(indexAt(this.stage.ticks, this.stage.time) + ticks);
  }
}

/**
 * @param {string} label
 * @param {Parameters<typeof icon>[0]} picture
 * @param {() => void} onclick
 */
const control = (label, picture, onclick) =>
  el(
    "button",
    { class: picture === "play" ? "button primary" : "button", "aria-label": label, onclick },
    icon(picture),
  );
