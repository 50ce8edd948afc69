import { COURTS, halfCourt } from "../court/lines.js";
import { el, svg } from "../dom.js";
import { counted } from "../words.js";
import { empty } from "./timeout-cards.js";

/** @import {HoleSpot} from "openapi" */
/** @import {CourtName} from "../court/lines.js" */
/** @import {Opens} from "./timeout.js" */

const DEPTH = 38; // ft from the baseline
const [SMALLEST, LARGEST] = [3, 4.5]; // ft of radius

/**
 * Where holes keep opening, drawn as on a coach's board: the basket at the top, so left is the attacker's left.
 * @param {HoleSpot[]} spots
 * @param {number} possessions
 * @param {CourtName} court
 * @param {string} whose
 * @param {Opens} opens
 */
export function holeMap(spots, possessions, court, whose, opens) {
  const { halfLength, halfWidth } = COURTS[court];
  const { lane, lines, basket } = halfCourt(court);
  const most = Math.max(...spots.map(({ count }) => count));
  const bubbles = spots.map(({ x, y, count }, index) =>
    svg(
      "g",
      {
        class: "bubble",
        transform: `translate(${y} ${x})`,
        onclick: () => rows[index].querySelector("a")?.click(),
      },
      svg("circle", { r: Math.max(LARGEST * Math.sqrt(count / most), SMALLEST) }),
      svg("text", { y: 1.2 }, count),
    ),
  );
  const markings = Object.entries({ lane, lines, basket }).map(([name, d]) =>
    svg("path", { class: name, d }),
  );
  // The markings are cut off at this frame; a bubble in a corner may hang over it.
  const frame = { x: -halfWidth - 1, y: -halfLength - 1, width: 2 * halfWidth + 2, height: DEPTH };
  const viewBox = Object.values(frame).join(" ");
  const board = svg(
    "svg",
    { viewBox, "aria-hidden": "true" },
    svg("svg", { ...frame, viewBox }, svg("g", { transform: "matrix(0 1 1 0 0 0)" }, markings)),
    bubbles,
  );
  const rows = spots.map(({ spot, count, used, plays }) => {
    const about = `Holes in ${whose} defense: ${spot}`;
    const sample = el("small", null, `open in ${count}, used in ${used}`);
    return el(
      "li",
      null,
      opens(plays, about, "line", el("span", { class: "statement" }, el("span", null, spot), sample)),
    );
  });
  const list = rows.length ? el("ol", null, rows) : empty("None keeps opening.");
  return el(
    "div",
    { class: "card holes" },
    el("h3", null, `Holes in ${whose} defense`),
    el("small", null, `of ${counted(possessions, "possession")}`),
    board,
    list,
  );
}
