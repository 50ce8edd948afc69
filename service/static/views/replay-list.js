import { el, refill, setText } from "../dom.js";
import { incidentsOf, leadIn } from "../game/incidents.js";
import { unconfirmed } from "../parts/labels.js";
import { amendRoute, currentRoute, linkTo, momentRoute, parsePlays } from "../route.js";
import { counted, periodName, when } from "../words.js";

/** @import {Moment, PossessionRow} from "openapi" */
/** @import {Game} from "../game/game.js" */
/** @import {Route} from "../route.js" */

/**
 * The possessions that fit the filters, newest first; or the plays behind a number, in the game's order.
 * Both live in the address.
 */
export class ReplayList {
  #count = el("h3");
  #list = el("ol");
  #periods = el("select", { "aria-label": "Period", onchange: this.#filterBy("period") });
  /** @type {Moment[]} in the game's order */
  moments = [];
  /** @type {number | null} */
  selected = null;

  /**
   * @param {Game} game
   * @param {object} on
   * @param {(moment: Moment) => void} on.open
   * @param {() => void} on.filter
   */
  constructor(game, on) {
    this.game = game;
    this.on = on;
    const { plays, about, game: named } = currentRoute();
    const all = el("a", { class: "button", href: linkTo({ view: "replay", game: named }) }, "Show all");
    const head = plays ? el("div", { class: "about" }, el("p", null, about), all) : this.#filters();
    this.element = el("section", { class: "card possessions" }, head, this.#count, this.#list);
  }

  show() {
    const route = currentRoute();
    const rows = this.game.possessions ?? [];
    const chosen =
      route.plays && new Map(parsePlays(route.plays).map((play) => [play.possession, play.time]));
    const listed = rows.filter((row) => (chosen ? chosen.has(row.possession) : fits(row, route)));
    this.moments = listed.map((row) => {
      const missed = route.missed ? missedIn(row, route.player)[0] : null;
      return leadIn(row.possession, chosen ? chosen.get(row.possession) : missed?.time);
    });

    const periods = [...new Set(rows.map((row) => row.period))].filter((period) => period != null);
    if (this.#periods.length !== periods.length + 1) {
      const choices = periods.map((period) => option(String(period), periodName(period), route.period));
      this.#periods.replaceChildren(option("", "All periods"), ...choices);
    }
    setText(this.#count, counted(listed.length, "possession"));
    const items = listed.map((row, index) => this.#item(row, this.moments[index], route.player));
    refill(this.#list, chosen ? items : items.reverse());
  }

  /** @param {number | null} possession */
  select(possession) {
    this.selected = possession;
    for (const link of this.#list.querySelectorAll("a")) {
      link.ariaCurrent = String(link.dataset.possession === `${possession}`);
      if (link.ariaCurrent === "true") link.scrollIntoView({ block: "nearest" });
    }
  }

  /**
   * @param {PossessionRow} row
   * @param {Moment} moment
   * @param {string} [player] whose part in each missed opportunity is told
   */
  #item(row, moment, player) {
    const { roster, id } = this.game;
    const missed = missedIn(row, player);
    const roles = missed.flatMap(
      ({ players }) => players.find((each) => each.player_id === player)?.role ?? [],
    );
    const part = roles.length ? `, as ${[...new Set(roles)].join(" and ")}` : "";
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.on.open(moment);
    };
    const link = el(
      "a",
      {
        href: linkTo(momentRoute(id, moment)),
        onclick,
        "data-possession": row.possession,
        "aria-current": String(row.possession === this.selected),
      },
      el("i", { class: `dot ${roster.side(row.team_id)}` }),
      el("span", null, row.ending),
      el(
        "small",
        null,
        `${when(row.period, row.start_clock)} · ${roster.teamName(row.team_id)}`,
        unconfirmed(row.confirmed),
      ),
      missed.length > 0 &&
        el(
          "small",
          { class: "missed" },
          counted(missed.length, "missed opportunity", "missed opportunities") + part,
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
      this.on.filter();
    };
    const missed = el(
      "button",
      { class: "button", "aria-pressed": String(Boolean(route.missed)), onclick },
      "Missed opportunities",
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
      this.on.filter();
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
 * @param {PossessionRow} row
 * @param {string} [player]
 */
const missedIn = (row, player) =>
  incidentsOf(row).filter(
    ({ missed, players }) => missed && (!player || players.some((each) => each.player_id === player)),
  );

/**
 * @param {PossessionRow} row
 * @param {Route} filters
 */
function fits(row, { team, player, period, missed }) {
  return (
    (!team || row.team_id === team) &&
    (!period || String(row.period) === period) &&
    (!player || (missed ? row.missed_player_ids : row.player_ids).includes(player)) &&
    (!missed || row.missed > 0)
  );
}
