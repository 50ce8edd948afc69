// What an option is worth. A game stored without `epv` has only the worth of each man's shot, EAV.

/** @import {ActionValue, Tick} from "openapi" */
/** @import {Game} from "./game.js" */

/** @param {ActionValue} option */
export const worth = (option) => option.epv ?? option.eav;

/**
 * What an option has to beat: playing on, or else the game's threshold.
 * @param {Tick} tick
 * @param {Game} game
 */
export const toBeat = (tick, game) => tick.epv ?? game.info.threshold;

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
 * @param {Game} game
 */
export const topEav = (game) => Math.max(2, 1.15 * game.info.threshold);
