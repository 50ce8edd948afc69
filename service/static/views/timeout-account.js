import { el } from "../dom.js";
import { signed, toneOf } from "../words.js";

/** @import {AccountLine} from "openapi" */
/** @import {Opens} from "./timeout.js" */

const LEAST_SCALE = 4; // points to a full bar, so that an even stretch looks even
/** @type {Partial<Record<AccountLine["part"], string>>} what a part counts, where its name does not say */
const COUNTED = { shot_quality: "shots", shot_making: "shots", free_throws: "taken", not_tracked: "shots" };

/**
 * The margin between the teams, and the parts that add up to it: ours less theirs.
 * @param {AccountLine[]} ours
 * @param {AccountLine[]} theirs
 * @param {string} source whose count of the points this is
 * @param {Opens} opens
 */
export function account(ours, theirs, source, opens) {
  const parts = ours.flatMap((own) => {
    const other = theirs.find(({ part }) => part === own.part);
    return other && (own.points || other.points) ? { own, other, margin: own.points - other.points } : [];
  });
  if (parts.length === 0) return null;
  const margins = parts.map(({ margin }) => margin);
  const [most, least] = [Math.max(...margins, 0), Math.min(...margins, 0)];
  const scale = Math.max(most - least, LEAST_SCALE);
  const bars = parts.map(({ own, other, margin }) => {
    const figure = signed(margin, 1);
    const bar = el("span", {
      class: "reach",
      "--from": (most - Math.max(margin, 0)) / scale,
      "--size": Math.abs(margin) / scale,
      "--zero": most / scale,
    });
    const link = opens(
      [...own.plays, ...other.plays],
      `${own.label}, at both ends`,
      `part ${toneOf(figure)}`,
      el("b", null, figure),
      bar,
      el("span", { class: "label" }, own.label),
      el("small", null, `${own.count} v ${other.count} ${COUNTED[own.part] ?? ""}`.trim()),
    );
    return el("li", null, link);
  });

  const [scored, allowed] = [ours, theirs].map((lines) =>
    Math.round(lines.reduce((sum, line) => sum + line.points, 0)),
  );
  const lead = scored - allowed;
  return el(
    "section",
    { class: "card account", "aria-label": "Where the margin came from" },
    el(
      "div",
      { class: `margin ${toneOf(signed(lead, 0))}` },
      el("h3", null, "Margin"),
      el("b", null, signed(lead, 0)),
      el("span", null, `${scored} to ${allowed}`),
      el("small", null, source),
    ),
    el("ol", null, bars),
  );
}
