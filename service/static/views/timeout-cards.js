// The parts of the timeout view. The service has done the sums and chosen the words.

import { el } from "../dom.js";
import { evidenceButton } from "../parts/evidence.js";
import { amount } from "../parts/labels.js";
import { counted } from "../words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Roster} from "../game/roster.js" */
/** @import {ActionLine, AdviceLine, FloorEnd, Lineup, Shooting} from "openapi" */
/** @import {Opens} from "./timeout.js" */

const FULL_BAR = 2; // points a shot

/** @param {string} text */
export const empty = (text) => el("p", { class: "empty" }, text);

/**
 * @param {string} text
 * @param {string} sample
 */
const statement = (text, sample) =>
  el("span", { class: "statement" }, el("span", null, text), el("small", null, sample));

/**
 * @param {FloorEnd} end
 * @param {Opens} opens
 */
export function costs(end, opens) {
  if (!end.enough) return empty("Too few possessions to say.");
  if (end.costs.length === 0) return empty("Nothing keeps costing points.");
  const rows = end.costs.map(({ text, sample, points, plays }) =>
    el("li", null, opens(plays, text, "line", statement(text, sample), amount(points.toFixed(1), "points"))),
  );
  return el("ol", null, rows);
}

/**
 * @param {Shooting} record
 * @param {string} team
 * @param {Opens} opens
 */
export function shooting({ shots, tracked, expected, scored, enough, plays }, team, opens) {
  const title = el("h3", { class: "clip" }, `${team} points a shot`);
  if (!enough) {
    return opens(
      plays,
      `${team} shots`,
      "card shooting",
      title,
      empty(`${counted(shots, "shot")}${tracked < shots ? `, ${tracked} tracked` : ""}: too few to say.`),
    );
  }
  /** @type {(label: string, total: number) => HTMLElement} */
  const bar = (label, total) =>
    el(
      "p",
      { class: label.toLowerCase(), "--share": Math.min(total / shots / FULL_BAR, 1) },
      el("span", null, label),
      el("span", { class: "meter" }),
      el("b", null, (total / shots).toFixed(2)),
    );
  const sample = el(
    "small",
    null,
    `${counted(shots, "shot")} · ${Math.abs(scored - expected).toFixed(1)} points ${scored < expected ? "under" : "over"} expected`,
  );
  return opens(
    plays,
    `${team} shots`,
    "card shooting",
    title,
    sample,
    bar("Quality", expected),
    bar("Making", scored),
  );
}

/**
 * @param {ActionLine[]} lines
 * @param {string} title
 * @param {Opens} opens
 */
export function actions(lines, title, opens) {
  const rows = lines.map(({ text, sample, points, plays }) => {
    const total = points != null && amount(String(points), points === 1 ? "point" : "points");
    return el("li", null, opens(plays, text, "line", statement(text, sample), total));
  });
  const body = rows.length ? el("ol", null, rows) : empty("No action or matchup stands out yet.");
  return el("div", { class: "card actions" }, el("h3", null, title), body);
}

/**
 * @param {AdviceLine[]} lines
 * @param {Game} game
 * @param {Opens} opens
 */
export function advice(lines, game, opens) {
  const rows = lines.flatMap(({ name, text, sample, plays }) => {
    const evidence = game.proven(name);
    return evidence
      ? el("li", null, opens(plays, text, "line", statement(text, sample)), evidenceButton(evidence))
      : [];
  });
  return (
    rows.length > 0 &&
    el("div", { class: "card advised" }, el("h3", null, "Learned advice"), el("ol", null, rows))
  );
}

/**
 * @param {Lineup} five
 * @param {Roster} roster
 * @param {string} teamId
 * @param {Opens} opens
 */
export function lineup({ players, offense, defense, plays }, roster, teamId, opens) {
  const quality = (/** @type {Shooting} */ { shots, expected }) => (expected / shots).toFixed(2);
  const enough = offense.enough && defense.enough;
  const verdict = enough
    ? `shot quality ${quality(offense)} for, ${quality(defense)} against`
    : "too few shots to say";
  const together = `${counted(plays.length, "possession")} together · ${verdict}`;
  const tiles = players.map(({ player_id: id, shooting: own }) =>
    opens(
      own.plays,
      `Shots by ${roster.label(id)}`,
      "player",
      el("span", { class: `disc ${roster.side(teamId)}` }, roster.jersey(id)),
      el("b", { class: "clip" }, roster.surname(id)),
      el(
        "small",
        { class: "clip" },
        own.shots ? counted(own.shots, "shot") + (own.tracked ? ` at ${quality(own)}` : "") : "no shots",
      ),
    ),
  );
  return el(
    "section",
    { class: "card lineup", "aria-label": "On the floor" },
    el(
      "div",
      { class: "bar" },
      el("h3", null, "On the floor"),
      opens(plays, "This lineup", "sample push", together),
    ),
    el("div", { class: "players" }, tiles),
  );
}
