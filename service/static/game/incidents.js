// How each kind of incident looks. The service has judged them and chosen their words.

/** @import {Incident} from "openapi" */

const LEAD_IN_SECONDS = 4; // a replay starts this long before what it was opened for

/**
 * @typedef {object} Look
 * @property {"instant" | "band"} [shape] on the curves: at its instant, or over its duration
 * @property {string} [word] over that shape
 * @property {boolean} [missed] whether it is a missed opportunity
 */

/** @type {Partial<Record<Incident["kind"], Look>>} */
const LOOKS = {
  made_shot: { shape: "instant", word: "make" },
  missed_shot: { shape: "instant", word: "miss" },
  turnover: {},
  taken_opportunity: { shape: "band", word: "open" },
  missed_opportunity: { shape: "band", word: "open", missed: true },
  double_team: {},
};

/**
 * The incidents of a possession, each with its look. One of a kind that the table lacks is left out.
 * @param {{incidents: Incident[]} | undefined} row
 */
export const incidentsOf = (row) =>
  (row?.incidents ?? []).flatMap((each) =>
    Object.hasOwn(LOOKS, each.kind) ? { ...each, ...LOOKS[each.kind] } : [],
  );

/** @typedef {ReturnType<typeof incidentsOf>[number]} Shown */

/**
 * @param {number} possession
 * @param {number | null | undefined} time
 */
export const leadIn = (possession, time) => ({
  possession,
  time: time == null ? null : time - LEAD_IN_SECONDS,
});
