import { fieldOf } from "./field.js";

/** @import {DrawnTick, PlayerState, Tick} from "openapi" */

/** Ticks further apart than this have a stoppage or a cut between them, and nobody glides across it. */
export const GAP_SECONDS = 0.75;

/**
 * @typedef {object} Scene
 * @property {Tick} tick the last at or before the moment
 * @property {PlayerState[]} players
 * @property {{x: number, y: number, z: number} | null} ball
 * @property {Float32Array | null} field
 */

/**
 * The index of the last tick at or before a time; the first tick's if there is none.
 * @param {Tick[]} ticks
 * @param {number} time
 */
export const indexAt = (ticks, time) =>
  Math.max(
    ticks.findLastIndex((tick) => tick.time <= time + 0.006),
    0,
  );

/**
 * The court at any moment, between ticks.
 * @param {DrawnTick[]} ticks
 * @param {number} time
 * @param {boolean} holesOnly
 * @returns {Scene}
 */
export function sceneAt(ticks, time, holesOnly) {
  const index = indexAt(ticks, time);
  const tick = ticks[index];
  const following = ticks[index + 1];
  const next = following && following.time - tick.time < GAP_SECONDS ? following : tick;
  const share = next === tick ? 0 : Math.max(time - tick.time, 0) / (next.time - tick.time);
  const blend = (/** @type {number} */ from, /** @type {number} */ to) => from + (to - from) * share;

  const players = tick.players.map((player) => {
    const later = next.players.find(({ id }) => id === player.id) ?? player;
    return { ...player, x: blend(player.x, later.x), y: blend(player.y, later.y) };
  });
  const [from, to] = [tick.ball, next.ball ?? tick.ball];
  const ball = from &&
    to && { x: blend(from[0], to[0]), y: blend(from[1], to[1]), z: blend(from[2] ?? 0, to[2] ?? 0) };
  const [field, nextField] = [fieldOf(tick, holesOnly), fieldOf(next, holesOnly)];
  return {
    tick,
    players,
    ball,
    field: field && nextField ? field.map((h, cell) => blend(h, nextField[cell])) : field,
  };
}
