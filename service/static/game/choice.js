// Which game and which team are this tablet's.

import { recall, remember } from "../memory.js";

/** @import {GameView} from "openapi" */

const ABANDONED_SECONDS = 3600; // with no frame and no end: far longer than any half time

/**
 * The game last watched, until it is final. Then one that is on, ours before others; or else the last fed.
 * @param {GameView[]} games the last fed first
 * @returns {GameView | undefined}
 */
export function gameToShow(games) {
  const unfinished = games.filter(({ feed, age }) => feed !== "ended" && (age ?? 0) < ABANDONED_SECONDS);
  const watched = unfinished.find(({ id }) => wasWatched(id));
  const live = unfinished.filter(({ feed }) => feed === "live").sort(newestFirst);
  return watched ?? live.find(ourTeamIn) ?? live[0] ?? games[0];
}

/** @type {(one: GameView, other: GameView) => number} */
export const newestFirst = (one, other) => other.created - one.created || one.id.localeCompare(other.id);

/** @param {string} id */
export const noteWatched = (id) => remember("watched", id);

/** @param {string | undefined} id */
export const wasWatched = (id) => id === recall("watched", "");

/**
 * The team that the coach chose, in this game or an earlier one.
 * @param {GameView} game
 */
export const ourTeamIn = ({ home, away }) => chosenTeams().find((id) => id === home.id || id === away.id);

/**
 * @param {string} ours
 * @param {string} theirs
 */
export function chooseTeam(ours, theirs) {
  remember("teams", [ours, ...chosenTeams().filter((id) => id !== ours && id !== theirs)]);
}

/** @returns {string[]} */
const chosenTeams = () => recall("teams", []);
