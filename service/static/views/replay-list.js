import { el, refill, setText } from "../dom.js";
import { ending, isMissedChance, leadIn } from "../game/incidents.js";
import { amendRoute, currentRoute, linkTo, momentRoute, parsePlays } from "../route.js";
import { counted, periodName, when } from "../words.js";

/** @import {Entry, Game} from "../game/game.js" */
/** @import {Moment} from "../types.js" */

/** The possessions that fit the filters, newest first. The filters live in the address. */
export class ReplayList {
  #count = el("h3");
  #list = el("ol");
  #periods = el("select", { "aria-label": "Period", onchange: this.#filterBy("period") });
  /** @type {Moment[]} */
  moments = [];
  /** @type {number | null} */
  selected = null;

  /**
   * @param {Game} game
   * @param {(moment: Moment) => void} onOpen
   */
  constructor(game, onOpen) {
    this.game = game;
    this.onOpen = onOpen;
    const { plays, about } = currentRoute();
    const all = el("a", { class: "button", href: linkTo({ view: "replay", game: game.id }) }, "Show all");
    const head = plays ? el("div", { class: "about" }, el("p", null, about), all) : this.#filters();
    this.element = el("section", { class: "card possessions" }, head, this.#count, this.#list);
  }

  show() {
    const { game } = this;
    const route = currentRoute();
    const entries = [...game.possessions.values()];
    const chosen =
      route.plays && new Map(parsePlays(route.plays).map((play) => [play.possession, play.time]));
    const listed = entries
      .filter((entry) => (chosen ? chosen.has(entry.possession) : fits(entry, route)))
      .reverse();
    this.moments = listed.map((entry) => {
      const missed = route.missed ? missedChances(entry, route.player)[0] : null;
      return leadIn(entry.possession, (chosen ? chosen.get(entry.possession) : missed?.start_time) ?? null);
    });

    const periods = [...new Set(entries.map((entry) => entry.period))].filter((period) => period != null);
    if (this.#periods.length !== periods.length + 1) {
      const choices = periods.map((period) => option(String(period), periodName(period), route.period));
      this.#periods.replaceChildren(option("", "All periods"), ...choices);
    }
    setText(this.#count, counted(listed.length, "possession"));
    refill(
      this.#list,
      listed.map((entry, index) => this.#row(entry, this.moments[index])),
    );
  }

  /** @param {number} possession */
  select(possession) {
    this.selected = possession;
    this.#list.querySelectorAll("a").forEach((link, index) => {
      link.ariaCurrent = String(this.moments[index].possession === possession);
      if (link.ariaCurrent === "true") link.scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * @param {Entry} entry
   * @param {Moment} moment
   */
  #row(entry, moment) {
    const { roster, id } = this.game;
    const missed = missedChances(entry).length;
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.onOpen(moment);
    };
    const link = el(
      "a",
      {
        href: linkTo(momentRoute(id, moment)),
        onclick,
        "aria-current": String(entry.possession === this.selected),
      },
      el("i", { class: `dot ${roster.side(entry.team_id)}` }),
      el("span", { class: "clip" }, ending(entry, roster)),
      el(
        "span",
        { class: "detail clip" },
        `${when(entry.period, entry.start_clock)} · ${roster.teamName(entry.team_id)}`,
        missed > 0 && el("b", null, ` · ${counted(missed, "missed chance")}`),
      ),
    );
    return el("li", null, link);
  }

  #filters() {
    const { roster } = this.game;
    const route = currentRoute();
    const teams = roster.teams.map(({ id }) => option(id, roster.teamName(id), route.team));
    const players = roster.teams.map((team) => {
      const ids = team.players
        .map(({ id }) => id)
        .sort((a, b) => Number(roster.jersey(a)) - Number(roster.jersey(b)));
      return el(
        "optgroup",
        { label: roster.teamName(team.id) },
        ids.map((id) => option(id, roster.label(id), route.player)),
      );
    });
    const onclick = () => {
      amendRoute({ missed: currentRoute().missed ? "" : "1" });
      missed.ariaPressed = String(Boolean(currentRoute().missed));
      this.show();
    };
    const missed = el(
      "button",
      { class: "button", "aria-pressed": String(Boolean(route.missed)), onclick },
      "Missed chances",
    );
    return el(
      "div",
      { class: "filters" },
      el(
        "select",
        { "aria-label": "Team", onchange: this.#filterBy("team") },
        option("", "Both teams"),
        teams,
      ),
      this.#periods,
      el(
        "select",
        { "aria-label": "Player", onchange: this.#filterBy("player") },
        option("", "All players"),
        players,
      ),
      missed,
    );
  }

  /** @param {"team" | "player" | "period"} key */
  #filterBy(key) {
    return (/** @type {{target: HTMLSelectElement}} */ { target }) => {
      amendRoute({ [key]: target.value });
      this.show();
    };
  }
}

/**
 * @param {string} value
 * @param {string} text
 * @param {string} [chosen]
 */
const option = (value, text, chosen) => el("option", { value, selected: value === chosen }, text);

/**
 * The chances missed in a possession; for a player, those where he was open or had the ball.
 * @param {Entry} entry
 * @param {string} [player]
 */
function missedChances(entry, player) {
  return entry.incidents.filter(isMissedChance).filter((chance) => !player || involves(chance, player));
}

/**
 * @param {object} incident
 * @param {string} player
 */
function involves(incident, player) {
  const { player_id: subject, handler_id: handler } = /** @type {Record<string, unknown>} */ (incident);
  return subject === player || handler === player;
}

/**
 * A player's possessions are those in which he had the ball or was open.
 * @param {Entry} entry
 * @param {import("../route.js").Route} filters
 */
function fits(entry, { team, player, period, missed }) {
  return (
    (!team || entry.team_id === team) &&
    (!period || String(entry.period) === period) &&
    (!player ||
      entry.handlers.has(player) ||
      entry.incidents.some((incident) => involves(incident, player))) &&
    (!missed || missedChances(entry, player).length > 0)
  );
}
