// A tick's `areas`: 1 ft cells of the attacked half, row by row from the baseline, each with a level.

/** @import {DrawnTick} from "openapi" */

export const COLUMNS = 50;
/** The level at the edge of open floor. The service marks the holes within it. */
export const EDGE = 40;
const FAINT = 24; // stands for the levels too low to be sent
const IN_HOLE = 128;
const RIM_SLOPE = 10; // levels for each neighbour in a hole, which rounds a hole's corners

/** @typedef {{all: Float32Array, holes?: Float32Array, inHole: boolean[]}} Fields */
/** @type {WeakMap<DrawnTick, Fields>} */
const decoded = new WeakMap();

/**
 * @param {DrawnTick} tick
 * @param {boolean} holesOnly
 */
export function fieldOf(tick, holesOnly) {
  if (!tick.areas) return null;
  const fields = decoded.get(tick) ?? unpack(atob(tick.areas));
  decoded.set(tick, fields);
  return holesOnly ? (fields.holes ??= lowerAround(fields.inHole, fields.all)) : fields.all;
}

/**
 * @param {string} bytes
 * @returns {Fields}
 */
function unpack(bytes) {
  const cells = [];
  for (let at = 0; at < bytes.length; at++) {
    if (bytes.charCodeAt(at)) cells.push(bytes.charCodeAt(at));
    else cells.push(...Array(bytes.charCodeAt(++at)).fill(FAINT));
  }
  return {
    all: Float32Array.from(cells, (cell) => cell % IN_HOLE),
    inHole: cells.map((cell) => cell >= IN_HOLE),
  };
}

/**
 * The field, over `EDGE` in the holes alone.
 * @param {boolean[]} inHole
 * @param {Float32Array} field
 */
function lowerAround(inHole, field) {
  return field.map((level, cell) => {
    if (level <= EDGE) return level;
    // Of the nine cells around, those that do not close the hole off: in it, or not open at all.
    let clear = 0;
    for (const row of [-COLUMNS, 0, COLUMNS]) {
      for (const side of [-1, 0, 1]) {
        const column = (cell % COLUMNS) + side;
        const near = cell + row + side;
        clear += Number(column < 0 || column === COLUMNS || inHole[near] || !(field[near] > EDGE));
      }
    }
    const rim = EDGE + (clear - 4.5) * RIM_SLOPE;
    return Math.min(level, inHole[cell] ? Math.max(rim, EDGE + 1) : Math.min(rim, EDGE - 1));
  });
}
