import { COLUMNS } from "./field.js";

const SPECK = 8; // points round three cells: the grid leaves such specks along the arc

/**
 * The outline of where a field exceeds a level, in the attack frame, by marching squares.
 *
 * The grid is ringed with cells under the level, so every outline closes. Walking round a square, each edge
 * that enters the region is joined to the next that leaves it; the joins then chain into loops.
 * @param {Float32Array} field
 * @param {number} level
 */
export function contour(field, level) {
  const rows = field.length / COLUMNS;
  const width = COLUMNS + 4;
  const excess = new Float32Array((rows + 4) * width).fill(-1);
  // The border cells are repeated once, which carries a region out to the court's edge.
  for (let row = 1; row < rows + 3; row++) {
    const from = Math.min(Math.max(row - 2, 0), rows - 1) * COLUMNS;
    for (let column = 1; column < width - 1; column++) {
      excess[row * width + column] =
        field[from + Math.min(Math.max(column - 2, 0), COLUMNS - 1)] - level - 1e-3;
    }
  }

  /** @type {Map<number, number>} An edge is twice its lower cell, plus one if it runs to the next row. */
  const joins = new Map();
  for (let cell = 0; cell < excess.length - width - 1; cell++) {
    const first = excess[cell] > 0;
    const even = first === excess[cell + 1] > 0 && first === excess[cell + width] > 0;
    if (even && first === excess[cell + width + 1] > 0) continue;
    const inside = [cell, cell + 1, cell + width + 1, cell + width].map((corner) => excess[corner] > 0);
    const edges = [2 * cell, 2 * (cell + 1) + 1, 2 * (cell + width), 2 * cell + 1];
    for (let side = 0; side < 4; side++) {
      if (inside[side] || !inside[(side + 1) % 4]) continue;
      let exit = side + 1;
      while (inside[(exit + 1) % 4]) exit++;
      joins.set(edges[side], edges[exit % 4]);
    }
  }

  /** @param {number} edge */
  function crossing(edge) {
    const cell = edge >> 1;
    const down = edge & 1;
    const share = excess[cell] / (excess[cell] - excess[cell + (down ? width : 1)]);
    const x = Math.floor(cell / width) + down * share - rows - 1.5;
    return [x, (cell % width) + (1 - down) * share - COLUMNS / 2 - 1.5];
  }

  const outline = new Path2D();
  for (const start of joins.keys()) {
    const loop = [];
    for (let edge = start, next; (next = joins.get(edge)) !== undefined; edge = next) {
      joins.delete(edge);
      loop.push(crossing(edge));
    }
    if (loop.length > SPECK) roundLoop(outline, loop);
  }
  return outline;
}

/**
 * Curves through the midpoints of a polygon's sides, which hides the grid.
 * @param {Path2D} path
 * @param {number[][]} loop
 */
function roundLoop(path, loop) {
  const [lastX, lastY] = loop[loop.length - 1];
  path.moveTo((lastX + loop[0][0]) / 2, (lastY + loop[0][1]) / 2);
  loop.forEach(([x, y], index) => {
    const [nextX, nextY] = loop[(index + 1) % loop.length];
    path.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  });
  path.closePath();
}
