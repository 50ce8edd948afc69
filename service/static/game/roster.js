/** @import {GameView, Player} from "openapi" */
/** @typedef {{info: GameView, roster: Roster}} Sides all that drawing a play needs of its game */

/** Who is who. A player who is on the floor but not on the roster goes by his id. */
export class Roster {
  /** @param {GameView} info */
  constructor(info) {
    this.home = info.home;
    this.away = info.away;
    this.teams = [info.home, info.away];
    /** @type {Map<string, Player>} */
    this.players = new Map(this.teams.flatMap((team) => team.players.map((player) => [player.id, player])));
  }

  /** @param {string} teamId */
  side(teamId) {
    return teamId === this.home.id ? "home" : "away";
  }

  /** @param {string} teamId */
  opponent(teamId) {
    return teamId === this.home.id ? this.away.id : this.home.id;
  }

  /** @param {string} teamId */
  teamName(teamId) {
    const team = this[this.side(teamId)];
    return team.abbreviation || team.name || team.id;
  }

  /**
   * What fits on a disc.
   * @param {string} id
   */
  jersey(id) {
    return this.players.get(id)?.jersey?.slice(0, 3) || this.#badge(id);
  }

  /**
   * With no jersey: initials, or the end of his id.
   * @param {string} id
   */
  #badge(id) {
    const words = this.players.get(id)?.name?.trim().split(/\s+/) ?? [];
    return words.length > 1 ? [...words[0]][0] + [...words[1]][0] : [...id].slice(-3).join("");
  }

  /** @param {string} id */
  surname(id) {
    const name = this.players.get(id)?.name?.trim();
    return name ? name.slice(name.indexOf(" ") + 1) : `Player ${id}`;
  }

  /** @param {string} id */
  label(id) {
    const { name, jersey } = this.players.get(id) ?? {};
    if (!jersey) return this.surname(id);
    return name ? `#${jersey} ${this.surname(id)}` : `#${jersey}`;
  }
}
