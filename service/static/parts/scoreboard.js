import { el, fill, setText } from "../dom.js";
import { freshness } from "../game/freshness.js";
import { counted, gameClock, periodName, shotClock, when } from "../words.js";

/** @import {Game} from "../game/game.js" */

const AGE_STEP_MS = 250;

/**
 * The teams, the clocks and how fresh they are. The score is the scorer's or, with none, the feed's.
 * Under them go the scorer's fouls, and what is wrong with the feed.
 */
export class Scoreboard {
  #scores = [el("b", { class: "score" }), el("b", { class: "score" })];
  #period = el("span", { class: "muted" });
  #gameClock = el("b", { "aria-label": "Game clock" });
  #shotClock = el("b", { class: "shot-clock", "aria-label": "Shot clock" });
  #state = el("span", { class: "state", role: "status", "aria-live": "off" });
  #fouls = el("section", { class: "fouls", "aria-label": "Fouls" });
  #problem = el("p", { class: "problem", role: "alert" });
  #timer = setInterval(() => this.#show(), AGE_STEP_MS);
  #foulsShown = "";

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    const { roster } = game;
    const teams = roster.teams.map(({ id }, side) => {
      const name = el("span", { class: "clip" }, roster.teamName(id));
      return el(
        "span",
        { class: "team" },
        el("i", { class: `dot ${roster.side(id)}` }),
        name,
        this.#scores[side],
      );
    });
    const top = el(
      "div",
      { class: "scoreboard" },
      teams,
      el("span", { class: "clocks" }, this.#period, this.#gameClock, this.#shotClock),
      game.info.synthetic && el("span", { class: "tag" }, "Synthetic game"),
      this.#state,
    );
    this.parts = [top, this.#fouls, this.#problem];
    for (const change of ["tick", "status"]) game.addEventListener(change, () => this.#show());
    game.addEventListener("score", () => {
      this.#foulsShown = "";
      this.#show();
    });
    this.#show();
  }

  close() {
    clearInterval(this.#timer);
    delete document.body.dataset.state;
  }

  #show() {
    const { game } = this;
    const { state, text } = freshness(game);
    if (document.body.dataset.state !== state) document.body.dataset.state = state;
    setText(this.#state, text);
    setText(this.#problem, game.problem ? `No values: ${game.problem}` : "");
    const latest = (game.tickAt > game.statusAt && game.ticks.at(-1)) || game.status;
    const official =
      game.boxScore?.scorer && game.roster.teams.map(({ id }) => game.boxScore?.teams[id].points);
    this.#scores.forEach((score, side) => setText(score, String((official || latest?.score)?.[side] ?? "")));
    setText(this.#period, periodName(latest?.period));
    setText(this.#gameClock, gameClock(latest?.game_clock));
    setText(this.#shotClock, shotClock(latest?.shot_clock));
    this.#showFouls(state === "ended" ? null : (latest?.period ?? 0));
  }

  /** @param {number | null} period in play; null once the game is over */
  #showFouls(period) {
    const { boxScore: box, roster } = this.game;
    if (this.#foulsShown === `${period}`) return;
    this.#foulsShown = `${period}`;
    if (!box?.scorer) return void fill(this.#fouls);
    // Team fouls are those of the scorer's period, and say nothing of a later one.
    const current = period != null && period <= (box.period ?? 0);
    const teams = roster.teams.map(({ id }) => {
      const { team_fouls: fouls, bonus, foul_trouble: trouble } = box.teams[id];
      return el(
        "p",
        { "aria-label": `${roster.teamName(id)} fouls` },
        el("i", { class: `dot ${roster.side(id)}` }),
        current && fouls != null && el("span", null, counted(fouls, "team foul")),
        current && bonus && el("b", { class: "bonus" }, "In the bonus"),
        trouble.map(({ player_id: player, fouls, fouled_out: out }) =>
          el(
            "span",
            { class: "trouble" },
            `${roster.label(player)} `,
            el("b", null, out ? "fouled out" : [fouls, el("i", null, " fouls")]),
          ),
        ),
      );
    });
    const asOf = el("small", null, `Scorer: ${when(box.period, box.game_clock)}`);
    fill(
      this.#fouls,
      teams.filter((team) => team.children.length > 1),
      asOf,
    );
  }
}
