import { el, setText } from "../dom.js";
import { freshness } from "../game/freshness.js";
import { gameClock, periodName, shotClock } from "../words.js";

/** @import {Game} from "../game/game.js" */

const AGE_STEP_MS = 250;

/** The teams, the clocks and how fresh they are. The score shows only if the feed gives one. */
export class Scoreboard {
  #scores = [el("b", { class: "score" }), el("b", { class: "score" })];
  #period = el("span", { class: "muted" });
  #gameClock = el("b", { "aria-label": "Game clock" });
  #shotClock = el("b", { class: "shot-clock", "aria-label": "Shot clock" });
  #state = el("span", { class: "state", role: "status", "aria-live": "off" });
  #timer = setInterval(() => this.#show(), AGE_STEP_MS);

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
    this.parts = [
      ...teams,
      el("span", { class: "clocks" }, this.#period, this.#gameClock, this.#shotClock),
      game.info.synthetic && el("span", { class: "tag" }, "Synthetic game"),
      this.#state,
    ];
    for (const change of ["tick", "status"]) game.addEventListener(change, () => this.#show());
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
    const latest = game.tickAt > game.statusAt ? game.ticks.at(-1) : game.status;
    this.#scores.forEach((score, side) => setText(score, String(latest?.score?.[side] ?? "")));
    setText(this.#period, periodName(latest?.period));
    setText(this.#gameClock, gameClock(latest?.game_clock));
    setText(this.#shotClock, shotClock(latest?.shot_clock));
  }
}
