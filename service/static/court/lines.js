// The markings of a court, as SVG path data in feet from its centre. Canvas and SVG both draw from these.

/** @typedef {import("openapi").GameView["court"]} CourtName */

const METRE = 1 / 0.3048;
const RIM_RADIUS = 0.75;
const BOARD_BEHIND_HOOP = 1.25;
const BOARD_HALF_WIDTH = 3;
const MARK_LENGTH = 0.6;

/** From the two rule books. `freeThrow` and `laneMarks` are measured from the baseline. */
export const COURTS = {
  nba: {
    halfLength: 47,
    halfWidth: 25,
    hoop: 41.75,
    arc: 23.75,
    corner: 22,
    freeThrow: 19,
    halfLane: 8,
    circle: 6,
    restricted: 4,
    laneMarks: [7, 8, 11, 14],
  },
  fiba: {
    halfLength: 14 * METRE,
    halfWidth: 7.5 * METRE,
    hoop: 12.425 * METRE,
    arc: 6.75 * METRE,
    corner: 6.6 * METRE,
    freeThrow: 5.8 * METRE,
    halfLane: 2.45 * METRE,
    circle: 1.8 * METRE,
    restricted: 1.25 * METRE,
    laneMarks: [1.75, 2.65, 3.05, 3.9, 4.8].map((metres) => metres * METRE),
  },
};

/**
 * The half at −x; the other is its half turn.
 * @param {CourtName} name
 */
export function halfCourt(name) {
  const { halfLength, halfWidth, hoop, arc, corner, freeThrow, halfLane, circle, restricted, laneMarks } =
    COURTS[name];
  const base = -halfLength;
  const line = base + freeThrow;
  const board = -hoop - BOARD_BEHIND_HOOP;
  const arcStart = -hoop + Math.sqrt(arc ** 2 - corner ** 2);
  /** @type {(x: number, radius: number, sweep: 0 | 1) => string} */
  const semicircle = (x, radius, sweep) => `M${x} ${-radius}A${radius} ${radius} 0 0 ${sweep} ${x} ${radius}`;
  const lane = `M${base} ${-halfLane}H${line}V${halfLane}H${base}`;
  return {
    lane,
    lines: [
      `M0 ${-halfWidth}H${base}V${halfWidth}H0Z`,
      lane,
      `M${base} ${-corner}H${arcStart}A${arc} ${arc} 0 0 1 ${arcStart} ${corner}H${base}`,
      semicircle(line, circle, 1),
      semicircle(0, circle, 0),
      `${semicircle(-hoop, restricted, 1)}H${board}M${board} ${-restricted}H${-hoop}`,
      ...laneMarks.map(
        (x) => `M${base + x} ${halfLane}v${MARK_LENGTH}M${base + x} ${-halfLane}v${-MARK_LENGTH}`,
      ),
    ].join(""),
    dashed: name === "nba" ? semicircle(line, circle, 0) : "",
    basket: [
      `M${board} ${-BOARD_HALF_WIDTH}V${BOARD_HALF_WIDTH}M${board} 0H${-hoop - RIM_RADIUS}`,
      semicircle(-hoop, RIM_RADIUS, 0),
      semicircle(-hoop, RIM_RADIUS, 1),
    ].join(""),
  };
}
