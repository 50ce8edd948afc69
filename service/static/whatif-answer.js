// Draws the service's comparison of a team before and after a change.

import { el, fill, setText, svg } from "./dom.js";
import { REGIONS, percent } from "./whatif-controls.js";

/** @typedef {"points_per_100" | "points_per_shot" | "turnovers_per_100"} Figure */
/** @typedef {Record<Figure, number> & {shot_mix: Record<string, number>}} Figures */
/** @typedef {Figures & {low: Figures, high: Figures}} Estimate */
/** @typedef {{mean: number, low: number, high: number, counts: number[]}} Spread */
/** @typedef {{seasons: number, edges: number[], before: Spread, after: Spread}} Seasons */
/** @typedef {{scale: number, player: string[], region: string[], pressure: string | null, shot_clock: number[]}} Rule */
/**
 * @typedef {object} Comparison
 * @property {number} games
 * @property {number} plays
 * @property {Estimate} before
 * @property {Estimate} after
 * @property {Estimate} change
 * @property {{rule: Rule, points_per_100: number}[] | null} found
 * @property {Seasons | null} seasons
 * @property {string[]} notes
 */

/** @type {{figure: Figure, label: string, decimals: number, good: 1 | -1}[]} */
const HEADLINES = [
  { figure: "points_per_100", label: "Points per 100 plays", decimals: 2, good: 1 },
  { figure: "points_per_shot", label: "Points per shot", decimals: 3, good: 1 },
  { figure: "turnovers_per_100", label: "Turnovers per 100", decimals: 2, good: -1 },
];
const WIDTH = 340;
const RULES_SHOWN = 6;

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Comparison} answer */
export function showAnswer(answer) {
  const games = `${answer.games} game${answer.games === 1 ? "" : "s"}`;
  setText(byId("basis"), `from ${games}, ${answer.plays.toLocaleString("en")} plays`);
  setText(byId("notes"), answer.notes.join(" "));
  fill(
    byId("headlines"),
    HEADLINES.map((each) => headline(answer, each)),
  );
  fill(byId("mix"), el("h3", null, "Shot mix: before, after"), shotMix(answer));
  byId("seasons").classList.toggle("behind", !answer.seasons);
  if (answer.seasons) fill(byId("seasons"), seasonSpread(answer.seasons));
  byId("found").hidden = !answer.found;
  if (answer.found) fill(byId("found"), foundRules(answer.found));
}

/** @param {number} value @param {number} decimals */
function signed(value, decimals) {
  const size = Math.abs(value).toFixed(decimals);
  return Number(size) ? `${value > 0 ? "+" : "−"}${size}` : size;
}

/** @param {Comparison} answer @param {HEADLINES[number]} headline */
function headline({ before, after, change }, { figure, label, decimals, good }) {
  const [low, high] = [change.low[figure], change.high[figure]];
  const sure = low * high > 0 && (low * good > 0 ? "better" : "worse");
  const level = (/** @type {number} */ value) => value.toFixed(decimals - (decimals < 3 ? 1 : 0));
  const verdict = low === high ? "No change" : sure ? `Likely ${sure}` : "Too close to call";
  return el(
    "div",
    { class: "card", "data-figure": figure },
    el("h3", null, label),
    el("strong", { class: sure }, signed(change[figure], decimals)),
    el(
      "p",
      null,
      `${level(before[figure])} → ${level(after[figure])} `,
      el("span", { class: "muted" }, `± ${level(after.high[figure] - after[figure])}`),
    ),
    el("p", { class: sure || "muted" }, verdict),
    el("p", { class: "muted" }, `95%: ${signed(low, decimals)} to ${signed(high, decimals)}`),
  );
}

/** @param {Comparison} answer */
function shotMix({ before, after }) {
  const [left, room, row] = [88, WIDTH - 88 - 48, 50];
  const most = Math.max(0.4, ...Object.values(before.high.shot_mix), ...Object.values(after.high.shot_mix));
  const x = (/** @type {number} */ share) => left + (room * share) / most;
  const rows = Object.entries(REGIONS).flatMap(([region, label], index) => [
    svg("text", { y: index * row + 25 }, label),
    ...[before, after].flatMap(({ shot_mix, low, high }, side) => {
      const [y, look] = [index * row + 12 + 18 * side, side ? "after" : "before"];
      return [
        svg("rect", { class: look, x: left, y: y - 7, width: x(shot_mix[region]) - left, height: 14, rx: 3 }),
        svg("line", {
          class: "interval",
          x1: x(low.shot_mix[region]),
          x2: x(high.shot_mix[region]),
          y1: y,
          y2: y,
        }),
        svg(
          "text",
          { class: side ? look : null, x: WIDTH, y: y + 5, "text-anchor": "end" },
          `${(100 * shot_mix[region]).toFixed(1)}%`,
        ),
      ];
    }),
  ]);
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${5 * row}`, role: "img", "aria-label": "Share of shots by region" },
    rows,
  );
}

/** @param {Seasons} seasons */
function seasonSpread({ seasons, edges, before, after }) {
  const [floor, tallest, bin] = [
    180,
    Math.max(...before.counts, ...after.counts),
    WIDTH / before.counts.length,
  ];
  const steps = (/** @type {Spread} */ { counts }) =>
    `M0 ${floor}${counts.map((count) => `V${floor - (170 * count) / tallest}h${bin}`).join("")}V${floor}`;
  const label = (/** @type {number} */ edge, /** @type {string} */ anchor) =>
    svg("text", { x: edge * bin, y: floor + 18, "text-anchor": anchor }, edges[edge].toFixed(0));
  const range = (/** @type {Spread} */ { low, high }) => `${low.toFixed(1)} to ${high.toFixed(1)}`;
  return [
    el("h3", null, `${seasons} simulated seasons`),
    svg(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${floor + 24}`,
        role: "img",
        "aria-label": "Points per 100 plays over seasons",
      },
      svg("path", { class: "before", d: steps(before) }),
      svg("path", { class: "outline", d: steps(after) }),
      [label(0, "start"), label(before.counts.length / 2, "middle"), label(before.counts.length, "end")],
    ),
    el(
      "p",
      { class: "muted" },
      `19 seasons in 20 score ${range(after)} per 100 plays; before, ${range(before)}.`,
    ),
  ];
}

/** @param {NonNullable<Comparison["found"]>} found */
function foundRules(found) {
  const rows = found.slice(0, RULES_SHOWN).map(({ rule, points_per_100 }) => {
    const region = REGIONS[/** @type {keyof REGIONS} */ (rule.region[0])] ?? "Heave";
    const when = rule.pressure ? `${rule.pressure}, ${rule.shot_clock.join(" to ")} s left` : rule.player[0];
    const cells = [`${region}: ${when}`, percent(rule.scale), `${signed(points_per_100, 2)} per 100`];
    return el(
      "tr",
      null,
      cells.map((text) => el("td", null, text)),
    );
  });
  const title = found.length ? `The best ${rows.length} of ${found.length} rules found` : "No rule helps";
  return [el("h3", null, title), el("table", null, rows)];
}
