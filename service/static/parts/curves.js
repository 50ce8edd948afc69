import { GAP_SECONDS, indexAt } from "../court/scene.js";
import { el, fill, svg } from "../dom.js";
import { attackersOf, topEav, worth } from "../game/options.js";
import { gameClock, signed, toneOf } from "../words.js";

/** @import {Tick} from "openapi" */
/** @import {Sides} from "../game/roster.js" */
/** @import {Shown} from "../game/incidents.js" */
/** @import {GameEvent} from "../game/stream.js" */
/** @typedef {{incidents: Shown[], moves: GameEvent[]}} Story what happened in a possession */
/** @typedef {{ticks: Tick[], x: (index: number) => number, y: (points: number) => number, floor: number}} Plot */

// In pixels. The side margins are also the scrubber's, in the stylesheet.
const MARGIN = { left: 40, right: 42, top: 20, bottom: 20 };
const LABEL_HEIGHT = 15;
const LETTER_WIDTH = 7;
const CLOCK_SPACING = 80;
const RULE_SPACING = 22;
const LEAST_RANGE = [0.9, 1.2]; // points: most of a possession passes within it

/**
 * A possession's value, with what moved it; or a curve for each attacker, with a dot on whoever has the ball.
 * Ticks are evenly spaced, so a stoppage takes no room.
 */
export class Curves {
  #plot = svg("svg", { role: "img", "aria-label": "Expected points through the possession" });
  element = el("div", { class: "curves" }, this.#plot);

  /** @param {Sides} game */
  constructor(game) {
    this.game = game;
  }

  /**
   * @param {Tick[]} ticks
   * @param {Story} story
   * @param {number} room how many ticks the width stands for
   * @param {boolean} eachOption
   */
  draw(ticks, story, room, eachOption) {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (ticks.length === 0 || width === 0) return void fill(this.#plot);
    const valued = isValued(ticks);
    const whole = valued && !eachOption;
    const right = width - MARGIN.right;
    const floor = height - MARGIN.bottom - (whole ? LABEL_HEIGHT + 6 : 0);
    const step = (right - MARGIN.left) / Math.max(room - 1, 1);
    const values = valuesOf(ticks, story.incidents);
    const drawn = whole ? [...values.values()] : ticks.flatMap((tick) => tick.eav.map(worth));
    const [low, high] = valued ? rangeOf(drawn) : [0, topEav(this.game)];
    /** @type {Plot} */
    const plot = {
      ticks,
      floor,
      x: (index) => MARGIN.left + index * step,
      y: (points) => floor - Math.min(Math.max((points - low) / (high - low), 0), 1) * (floor - MARGIN.top),
    };
    const every = 5 * Math.ceil(CLOCK_SPACING / step / 5);
    const clocks = ticks.map(
      (tick, index) =>
        index % every === 0 && svg("text", { x: plot.x(index), y: height - 3 }, gameClock(tick.game_clock)),
    );
    fill(
      this.#plot,
      this.#incidents(plot, story.incidents),
      rules(plot, low, high, right, valued ? null : this.game.info.threshold),
      clocks,
      whole
        ? [valueCurve(plot, values), ...this.#touches(plot, story.moves), ...actions(plot, story.moves)]
        : this.#options(plot),
    );
  }

  /** @param {Plot} plot */
  #options(plot) {
    const { ticks, x, floor } = plot;
    const curves = attackersOf(ticks[ticks.length - 1]).map((id, slot) => {
      const worthOf = (/** @type {Tick} */ tick) =>
        tick.eav.filter((each) => each.player_id === id).map(worth)[0];
      return { id, slot, ...trace(plot, worthOf, id) };
    });
    const labelled = curves.filter((curve) => curve.end > 0).sort((a, b) => b.end - a.end);
    let below = floor + LABEL_HEIGHT;
    for (const curve of labelled) below = curve.end = Math.min(curve.end, below - LABEL_HEIGHT);
    let above = 0;
    for (const curve of labelled.toReversed()) above = curve.end = Math.max(curve.end, above + LABEL_HEIGHT);
    return labelled.map(({ id, slot, solid, bridges, dots, end }) =>
      svg(
        "g",
        { class: `curve slot-${slot}` },
        svg("path", { class: "bridge", d: bridges }),
        svg("path", { d: solid }),
        svg("path", { class: "has-ball", d: dots }),
        svg("text", { x: x(ticks.length - 1) + 9, y: end + 5 }, this.game.roster.jersey(id)),
      ),
    );
  }

  /**
   * Under the curve: who had the ball, and what he added.
   * @param {Plot} plot
   * @param {GameEvent[]} moves
   */
  #touches(plot, moves) {
    return moves.flatMap((touch) => {
      const span = touch.type === "touch" && place(plot, touch.start_time, touch.duration);
      if (!span) return [];
      const { from, to } = span;
      const who = `#${this.game.roster.jersey(touch.player_id)}`;
      const added = touch.points_added == null ? null : signed(touch.points_added, 2);
      const text = [added && `${who} ${added}`, who].find((each) => each && widthOf(each) < to - from + 4);
      return svg(
        "g",
        { class: `touch ${toneOf(added ?? "")}` },
        svg("path", { d: `M${from} ${plot.floor + 5}H${to}` }),
        svg("text", { x: (from + to) / 2, y: plot.floor + 20 }, text),
      );
    });
  }

  /**
   * @param {Plot} plot
   * @param {Shown[]} incidents
   */
  #incidents(plot, incidents) {
    const fits = labelRow();
    return incidents.flatMap(({ shape, word, time, duration, players }) => {
      const span = shape && place(plot, time, shape === "band" ? duration : 0);
      if (!span) return [];
      const { from, to } = span;
      const text = players.length
        ? `#${this.game.roster.jersey(players[players.length - 1].player_id)} ${word}`
        : `${word}`;
      return svg(
        "g",
        { class: shape },
        svg("rect", {
          x: from,
          y: MARGIN.top,
          width: Math.max(to - from, 1.5),
          height: plot.floor - MARGIN.top,
        }),
        fits((from + to) / 2, text) && svg("text", { x: (from + to) / 2, y: MARGIN.top - 6 }, text),
      );
    });
  }
}

/** @param {Tick[]} ticks */
export const isValued = (ticks) => ticks.some((tick) => tick.epv != null);

/**
 * The possession's value at each tick when someone has the ball, and each shot's as it leaves the hand.
 * @param {Tick[]} ticks
 * @param {Shown[]} incidents
 */
function valuesOf(ticks, incidents) {
  const values = new Map(
    ticks.flatMap((tick) => (tick.handler_id && tick.epv != null ? [[tick, tick.epv]] : [])),
  );
  for (const { shape, time, worth } of incidents) {
    const released = ticks.find((tick) => tick.time > time && tick.time < time + GAP_SECONDS);
    if (shape === "instant" && worth != null && released) values.set(released, worth);
  }
  return values;
}

/**
 * Whole tenths around some values.
 * @param {number[]} values
 */
function rangeOf(values) {
  const [low, high] = [Math.min(...values, LEAST_RANGE[0]), Math.max(...values, LEAST_RANGE[1])];
  return [Math.floor(10 * low + 1e-6) / 10, Math.ceil(10 * high - 1e-6) / 10];
}

/**
 * @param {Plot} plot
 * @param {number} low
 * @param {number} high
 * @param {number} right
 * @param {number | null} threshold
 */
function rules({ y }, low, high, right, threshold) {
  const apart = [0.1, 0.2].find((points) => y(low) - y(low + points) >= RULE_SPACING) ?? 0.5;
  const levels = [];
  for (let count = Math.ceil(low / apart - 1e-6); count * apart < high + 1e-6; count++) {
    if (threshold == null || Math.abs(y(count * apart) - y(threshold)) > LABEL_HEIGHT - 2)
      levels.push(count * apart);
  }
  return [...levels, ...(threshold == null ? [] : [threshold])].map((level) =>
    svg(
      "g",
      { class: level === threshold ? "threshold" : "rule" },
      svg("path", { d: `M${MARGIN.left} ${y(level)}H${right}` }),
      svg("text", { x: MARGIN.left - 8, y: y(level) + 4, "text-anchor": "end" }, level.toFixed(2)),
    ),
  );
}

/**
 * @param {Plot} plot
 * @param {Map<Tick, number>} values
 */
function valueCurve(plot, values) {
  const { solid, bridges, end } = trace(plot, (tick) => values.get(tick));
  const last = plot.ticks.findLastIndex((tick) => values.has(tick));
  return svg(
    "g",
    { class: "curve epv" },
    svg("path", { class: "bridge", d: bridges }),
    svg("path", { d: solid }),
    svg("text", { x: plot.x(last) + 8, y: end + 5 }, values.get(plot.ticks[last])?.toFixed(2)),
  );
}

/**
 * A dot on the curve at each pick, drive or other action, with how the value moved around it.
 * @param {Plot} plot
 * @param {GameEvent[]} moves
 */
function actions(plot, moves) {
  const fits = labelRow();
  const run = moves.filter((move) => move.type === "action").sort((a, b) => a.start_time - b.start_time);
  return run.flatMap(({ kind, start_time: time, epv_change: change }) => {
    const { epv } = plot.ticks[indexAt(plot.ticks, time)];
    const x = place(plot, time, 0)?.from;
    if (x == null || epv == null) return [];
    const y = plot.y(epv);
    const name =
      kind.replace("off_ball", "off-ball").replace("_", " ") +
      (change == null ? "" : ` ${signed(change, 2)}`);
    const label = fits(x, name) && svg("text", { x, y: y < MARGIN.top + 22 ? y + 19 : y - 10 }, name);
    return label ? svg("g", { class: "action" }, svg("circle", { cx: x, cy: y, r: 4 }), label) : [];
  });
}

/**
 * Where a stretch of time lies across the plot, unless it was over before the first tick drawn.
 * @param {Plot} plot
 * @param {number} time
 * @param {number | null} duration
 */
function place({ ticks, x }, time, duration) {
  const end = time + (duration ?? 0);
  if (end < ticks[0].time - GAP_SECONDS || ticks.length < 2) return null;
  return { from: x(indexAt(ticks, time)), to: x(indexAt(ticks, end)) };
}

/** @param {string} text */
const widthOf = (text) => LETTER_WIDTH * text.length;

/** Tells whether each label, from left to right, clears the last that did. */
function labelRow() {
  let free = -Infinity;
  return (/** @type {number} */ centre, /** @type {string} */ text) => {
    const clear = centre - widthOf(text) / 2 > free;
    if (clear) free = centre + widthOf(text) / 2;
    return clear;
  };
}

/**
 * A curve as path data, with a faint bridge where there is no value, and dots where `id` has the ball.
 * @param {Plot} plot
 * @param {(tick: Tick) => number | null | undefined} valueOf
 * @param {string} [id]
 */
function trace({ ticks, x, y }, valueOf, id) {
  const curve = { solid: "", bridges: "", dots: "", end: 0 };
  let [previous, previousIndex] = ["", -2];
  ticks.forEach((tick, index) => {
    const value = valueOf(tick);
    if (value == null) return;
    curve.end = y(value);
    const point = `${x(index).toFixed(1)} ${curve.end.toFixed(1)}`;
    const joined = previousIndex === index - 1 && tick.time - ticks[previousIndex].time < GAP_SECONDS;
    curve.solid += joined ? `L${point}` : `M${point}h0`;
    if (previous && !joined) curve.bridges += `M${previous}L${point}`;
    if (tick.handler_id === id) curve.dots += `M${point}h0`;
    [previous, previousIndex] = [point, index];
  });
  return curve;
}
