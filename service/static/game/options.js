// What an option is worth. A game stored without `epv` has only the worth of each man's shot, EAV.

/** @import {ActionValue, Tick} from "openapi" */
/** @import {Sides} from "./roster.js" */
/** @import {GameEvent} from "./stream.js" */

/** @param {ActionValue} option */
export const worth = (option) => option.epv ?? option.eav;

/**
 * The man to whom a pass is on, while the service says that one is. In live play its end is not yet known.
 * @param {Tick} tick
 * @param {GameEvent[]} moves
 */
export function openMan({ time, handler_id: handler }, moves) {
  const passes = moves.filter((move) => move.type === "opportunity").filter(({ kind }) => kind === "pass");
  const latest = new Map(passes.map((pass) => [pass.id, pass]));
  return [...latest.values()].findLast(
    (pass) =>
      pass.handler_id === handler &&
      pass.start_time <= time &&
      time <= pass.start_time + (pass.duration ?? Infinity),
  )?.player_id;
}

/**
 * @param {Tick} tick
 * @returns {ActionValue | undefined}
 */
export const bestOption = (tick) =>
  tick.eav.reduce((best, option) => (worth(option) > worth(best) ? option : best), tick.eav[0]);

/** @param {Tick} tick */
export const attackersOf = (tick) => tick.players.filter((p) => p.team_id === tick.team_id).map((p) => p.id);

/**
 * The end of every bar and curve of EAV: a sure two, unless the threshold is set near that.
 * @param {Sides} game
 */
export const topEav = (game) => Math.max(2, 1.15 * game.info.threshold);
