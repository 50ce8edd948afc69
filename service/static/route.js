// The address's fragment says what is on screen, so any moment can be linked to and Back works.

/** @import {Moment} from "openapi" */

/**
 * @typedef {object} Route
 * @property {string} [view] live, timeout, replay or games
 * @property {string} [game]
 * @property {string} [possession]
 * @property {string} [time]
 * @property {string} [plays] the only possessions to list, as `12@301.4,15`
 * @property {string} [about] what those have in common
 * @property {string} [team]
 * @property {string} [player]
 * @property {string} [period]
 * @property {string} [missed]
 */

/** @returns {Route} */
export const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Route} route */
export const linkTo = (route) =>
  `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;

/**
 * Changes the address without adding to the history or redrawing.
 * @param {Route} changes
 */
export function amendRoute(changes) {
  history.replaceState(null, "", linkTo({ ...currentRoute(), ...changes }));
}

/**
 * @param {string} game
 * @param {Moment} moment
 * @returns {Route}
 */
export function momentRoute(game, moment) {
  return { view: "replay", game, possession: String(moment.possession), time: moment.time?.toFixed(2) };
}

/**
 * A link that opens the possessions behind a number, starting with the first.
 * @param {string} game
 * @param {Moment[]} moments
 * @param {string} about
 */
export function playsLink(game, moments, about) {
  const plays = moments.map(({ possession, time }) => (time == null ? possession : `${possession}@${time}`));
  return linkTo({ view: "replay", game, plays: plays.join(), about });
}

/**
 * @param {string} plays
 * @returns {Moment[]}
 */
export function parsePlays(plays) {
  return plays.split(",").map((play) => {
    const [possession, time] = play.split("@");
    return { possession: Number(possession), time: time ? Number(time) : null };
  });
}
