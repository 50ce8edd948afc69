// Draws the service's comparison of a team before and after a change.

import { el, fill, setText, svg } from "../dom.js";
import { counted, signed } from "../words.js";
import { percentChange } from "./controls.js";
import { REGIONS } from "./policy.js";

/** @import {Comparison, Figures, Found, Seasons, Spread} from "openapi" */
/** @typedef {Exclude<keyof Figures, "shot_mix">} Figure */

/** @type {{figure: Figure, label: string, decimals: number, good: 1 | -1}[]} */
const HEADLINES = [
  { figure: "points_per_100_possessions", label: "Points per 100 possessions", decimals: 2, good: 1 },
  { figure: "points_per_100", label: "Points per 100 plays", decimals: 2, good: 1 },
  { figure: "points_per_shot", label: "Points per shot", decimals: 3, good: 1 },
  { figure: "turnovers_per_100", label: "Turnovers per 100 plays", decimals: 2, good: -1 },
];
const WIDTH = 340;

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

export function clearAnswer() {
  for (const part of ["basis", "headlines", "found", "mix", "seasons", "notes"]) fill(byId(part));
}

/**
 * @param {Comparison} answer
 * @param {Comparison | null} unsearched the same without its search, if anything else was changed
 * @param {string} out who was taken out of the lineup
 */
export function showAnswer(answer, unsearched, out) {
  setText(byId("basis"), `from ${counted(answer.games, "game")}, ${answer.plays.toLocaleString("en")} plays`);
  setText(byId("notes"), answer.notes.join(" "));
  fill(
    byId("headlines"),
    HEADLINES.map((each) => headline(answer, each)),
  );
  fill(byId("mix"), el("h3", null, "Shot mix: before, after"), shotMix(answer));
  byId("seasons").classList.toggle("behind", !answer.seasons);
  if (answer.seasons) fill(byId("seasons"), seasonSpread(answer.seasons));
  fill(
    byId("found"),
    answer.found && foundRules(answer.found, unsearched && whoseEffect(answer, unsearched, out)),
  );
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
      el("span", { class: "muted" }, `±\u00a0${level(after.high[figure] - after[figure])}`),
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

/**
 * @param {Found[]} found
 * @param {string | null} apart how much of the headline is not the search's
 */
function foundRules(found, apart) {
  const rows = found.map(({ rule, points_per_100_possessions: points }) => {
    const region = REGIONS[/** @type {keyof REGIONS} */ (rule.region[0])] ?? "Heave";
    const when = rule.pressure ? `${rule.pressure}, ${rule.shot_clock.join(" to ")} s left` : rule.player[0];
    return tableRow("td", [`${region}: ${when}`, percentChange(rule.scale), signed(points, 2)]);
  });
  const head = el("thead", null, tableRow("th", ["Shots", "How often", "Points per 100 possessions"]));
  return [
    el("h3", null, found.length ? `${counted(found.length, "rule")} found, best first` : "No rule helps"),
    apart && el("p", null, apart),
    rows.length > 0 &&
      el("div", { class: "rules", tabindex: 0 }, el("table", null, head, el("tbody", null, rows))),
  ];
}

/**
 * @param {Comparison} answer
 * @param {Comparison} unsearched
 * @param {string} out
 */
function whoseEffect(answer, unsearched, out) {
  const [all, byHand] = [answer, unsearched].map(({ change }) => change.points_per_100_possessions);
  const changes = out ? `your own changes, with ${out} out` : "your own changes";
  return `Of the ${signed(all, 2)} per 100 possessions, ${signed(all - byHand, 2)} is from these rules, and ${signed(byHand, 2)} from ${changes}.`;
}

/** @type {(tag: "td" | "th", cells: string[]) => HTMLElement} */
const tableRow = (tag, cells) =>
  el(
    "tr",
    null,
    cells.map((text) => el(tag, null, text)),
  );
