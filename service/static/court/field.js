// The field H of a tick: 1 ft cells of the attacked half, row by row from the baseline.

/** @import {Tick} from "../types.js" */

export const COLUMNS = 50;
export const OPEN = 0.5; // the H above which the offense holds a cell
const BYTES_PER_POINT = 160;
const REACH = 5; // ft around an attacker that are his and no hole
const SMALLEST_HOLE = 6; // cells
const REACH_SLOPE = 0.1; // H per ft at which the field is shaved around an attacker, for a round edge

/** @type {WeakMap<Tick, {all: Float32Array, holes?: Float32Array}>} */
const decoded = new WeakMap();

/**
 * @param {Tick} tick
 * @param {boolean} holesOnly
 */
export function fieldOf(tick, holesOnly) {
  if (!tick.field) return null;
  let fields = decoded.get(tick);
  if (!fields) {
    fields = { all: Float32Array.from(atob(tick.field), (byte) => byte.charCodeAt(0) / BYTES_PER_POINT) };
    decoded.set(tick, fields);
  }
  return holesOnly ? (fields.holes ??= holesIn(fields.all, tick)) : fields.all;
}

/**
 * The field, lowered under `OPEN` everywhere but in holes.
 * @param {Float32Array} field
 * @param {Tick} tick
 */
function holesIn(field, tick) {
  // The engine reports no hole in transition or from a poor frame, and then none is drawn.
  if (tick.holes.length === 0) return field.map((value) => Math.min(value, OPEN - REACH_SLOPE));
  const turn = -tick.attack_direction;
  const attackers = tick.players.filter((player) => player.team_id === tick.team_id);
  const rows = field.length / COLUMNS;
  const shaved = field.map((value, cell) => {
    const x = turn * (Math.floor(cell / COLUMNS) - rows + 0.5);
    const y = turn * ((cell % COLUMNS) - COLUMNS / 2 + 0.5);
    const nearest = Math.min(...attackers.map((player) => Math.hypot(player.x - x, player.y - y)));
    return Math.min(value, OPEN + (nearest - REACH) * REACH_SLOPE);
  });
  const seen = new Uint8Array(field.length);
  shaved.forEach((value, start) => {
    if (value <= OPEN || seen[start]) return;
    const region = [start];
    seen[start] = 1;
    for (const cell of region) {
      const column = cell % COLUMNS;
      for (const next of [
        cell - COLUMNS,
        cell + COLUMNS,
        column ? cell - 1 : -1,
        column < COLUMNS - 1 ? cell + 1 : -1,
      ]) {
        if (!(shaved[next] > OPEN) || seen[next]) continue;
        seen[next] = 1;
        region.push(next);
      }
    }
    if (region.length < SMALLEST_HOLE) for (const cell of region) shaved[cell] = OPEN - REACH_SLOPE;
  });
  return shaved;
}
