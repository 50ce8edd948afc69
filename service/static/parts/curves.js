import { GAP_SECONDS, indexAt } from "../court/scene.js";
import { el, fill, svg } from "../dom.js";
import { gameClock } from "../words.js";
import { attackersOf, topEav } from "./options.js";

/** @import {Game} from "../game/game.js" */
/** @import {Tick} from "../types.js" */

// In pixels. The side margins are also the scrubber's, in the stylesheet.
const MARGIN = { left: 40, right: 34, top: 20, bottom: 20 };
const LABEL_HEIGHT = 15;
const CLOCK_SPACING = 80;

/**
 * A possession's EAV, a curve for each attacker, with the threshold and a dot on whoever has the ball.
 * Ticks are evenly spaced, so a stoppage takes no room.
 */
export class Curves {
  #plot = svg("svg", { role: "img", "aria-label": "Each attacker's expected points through the possession" });
  element = el("div", { class: "curves" }, this.#plot);

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /**
   * @param {Tick[]} ticks
   * @param {number} room how many ticks the width stands for
   */
  draw(ticks, room) {
    const { clientWidth: width, clientHeight: height } = this.element;
    const last = ticks.at(-1);
    if (!last || width === 0) return void fill(this.#plot);
    const [right, floor] = [width - MARGIN.right, height - MARGIN.bottom];
    const step = (right - MARGIN.left) / Math.max(room - 1, 1);
    const x = (/** @type {number} */ index) => MARGIN.left + index * step;
    const y = (/** @type {number} */ eav) =>
      floor - Math.min(eav / topEav(this.game), 1) * (floor - MARGIN.top);
    const { threshold } = this.game.info;

    const levels = [0, 0.5, 1, 1.5, 2].filter(
      (level) => Math.abs(y(level) - y(threshold)) > LABEL_HEIGHT - 2,
    );
    const rules = [...levels, threshold].map((level) =>
      svg(
        "g",
        { class: level === threshold ? "threshold" : "rule" },
        svg("path", { d: `M${MARGIN.left} ${y(level)}H${right}` }),
        svg("text", { x: MARGIN.left - 8, y: y(level) + 4, "text-anchor": "end" }, level.toFixed(2)),
      ),
    );
    const every = 5 * Math.ceil(CLOCK_SPACING / step / 5);
    const clocks = ticks.map(
      (tick, index) =>
        index % every === 0 && svg("text", { x: x(index), y: height - 3 }, gameClock(tick.game_clock)),
    );

    const curves = attackersOf(last).map((id, slot) => ({ id, slot, ...trace(ticks, id, x, y) }));
    const labelled = curves.filter((curve) => curve.end > 0).sort((a, b) => b.end - a.end);
    let below = floor + LABEL_HEIGHT;
    for (const curve of labelled) below = curve.end = Math.min(curve.end, below - LABEL_HEIGHT);
    const players = labelled.map(({ id, slot, solid, bridges, dots, end }) =>
      svg(
        "g",
        { class: `curve slot-${slot}` },
        svg("path", { class: "bridge", d: bridges }),
        svg("path", { d: solid }),
        svg("path", { class: "has-ball", d: dots }),
        svg("text", { x: x(ticks.length - 1) + 9, y: end + 5 }, this.game.roster.jersey(id)),
      ),
    );
    fill(this.#plot, this.#marks(ticks, x, floor), rules, clocks, players);
  }

  /**
   * A band over each chance, and a line at each shot.
   * @param {Tick[]} ticks
   * @param {(index: number) => number} x
   * @param {number} floor
   */
  #marks(ticks, x, floor) {
    const incidents = this.game.possessions.get(ticks[0].possession)?.incidents ?? [];
    let free = 0;
    return incidents
      .filter((incident) => incident.type !== "double_team")
      .sort((a, b) => a.start_time - b.start_time)
      .map((incident) => {
        const from = x(indexAt(ticks, incident.start_time));
        const isShot = incident.type === "shot";
        const to = isShot ? from + 1.5 : x(indexAt(ticks, incident.start_time + (incident.duration ?? 0)));
        const words = isShot ? (incident.made ? "make" : "miss") : "open";
        const text = `#${this.game.roster.jersey(incident.player_id)} ${words}`;
        const centre = (from + to) / 2;
        const fits = centre > free;
        if (fits) free = centre + 60;
        return svg(
          "g",
          { class: incident.type },
          svg("rect", { x: from, y: MARGIN.top, width: to - from, height: floor - MARGIN.top }),
          fits && svg("text", { x: centre, y: MARGIN.top - 6 }, text),
        );
      });
  }
}

/**
 * One attacker's curve as path data. While the ball is in the air there is no EAV, and a faint bridge.
 * @param {Tick[]} ticks
 * @param {string} id
 * @param {(index: number) => number} x
 * @param {(eav: number) => number} y
 */
function trace(ticks, id, x, y) {
  const curve = { solid: "", bridges: "", dots: "", end: 0 };
  let [previous, previousIndex] = ["", -2];
  ticks.forEach((tick, index) => {
    const option = tick.eav.find((each) => each.player_id === id);
    if (!option) return;
    curve.end = y(option.eav);
    const point = `${x(index).toFixed(1)} ${curve.end.toFixed(1)}`;
    const joined = previousIndex === index - 1 && tick.time - ticks[previousIndex].time < GAP_SECONDS;
    curve.solid += joined ? `L${point}` : `M${point}h0`;
    if (previous && !joined) curve.bridges += `M${previous}L${point}`;
    if (tick.handler_id === id) curve.dots += `M${point}h0`;
    [previous, previousIndex] = [point, index];
  });
  return curve;
}
