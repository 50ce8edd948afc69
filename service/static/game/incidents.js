// Shots, chances and double teams, in a line each.

/** @import {Entry, Incident} from "./game.js" */
/** @import {Roster} from "./roster.js" */

const LEAD_IN_SECONDS = 2; // a replay starts this long before what it was opened for
const POOR_SHOT_POINTS = 0.75;

/** @type {Record<string, string>} */
const OUTCOMES = {
  made: "Basket",
  missed: "Miss",
  free_throws: "Free throws",
  turnover: "Turnover",
  cut: "Tracking lost",
  period_end: "End of period",
};

/** @param {Incident} incident */
export const isMissedChance = (incident) => incident.type === "opportunity" && incident.missed === true;

/**
 * @param {number} possession
 * @param {number | null} time
 */
export const leadIn = (possession, time) => ({
  possession,
  time: time == null ? null : time - LEAD_IN_SECONDS,
});

/**
 * Every chance and double team matters, but only the best and worst of the shots.
 * @param {Incident} incident
 * @param {number} threshold
 */
export function matters(incident, threshold) {
  if (incident.type === "double_team") return true;
  // A look that was taken is told by its shot.
  if (incident.type === "opportunity") return incident.kind === "pass" || isMissedChance(incident);
  const worth = incident.p_make * incident.value;
  return worth >= threshold || worth < POOR_SHOT_POINTS;
}

/**
 * @param {Incident} incident
 * @param {Roster} roster
 * @returns {{text: string, worth: number | null}}
 */
export function describe(incident, roster) {
  if (incident.type === "double_team") {
    const open = incident.open_player_id ? `, ${roster.label(incident.open_player_id)} free` : "";
    return { text: `${roster.label(incident.handler_id)} doubled${open}`, worth: null };
  }
  const player = roster.label(incident.player_id);
  if (incident.type === "shot") {
    const text = `${player} ${incident.made ? "makes" : "misses"} a ${incident.value === 3 ? "three" : "two"}`;
    return { text, worth: incident.p_make * incident.value };
  }
  const [taken, missed] =
    incident.kind === "pass" ? ["open, found", "open, not found"] : ["takes a good look", "passes up a shot"];
  return { text: `${player} ${incident.missed ? missed : taken}`, worth: incident.peak_eav };
}

/**
 * @param {Entry} entry
 * @param {Roster} roster
 */
export function ending({ outcome, incidents }, roster) {
  if (outcome == null) return "In play";
  const shot = incidents.findLast((incident) => incident.type === "shot");
  const endedInShot = shot && (outcome === "made" || outcome === "missed");
  return endedInShot ? describe(shot, roster).text : (OUTCOMES[outcome] ?? outcome);
}
