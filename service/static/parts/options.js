import { bestOption } from "../court/scene.js";
import { el, fill, setText } from "../dom.js";
import { percent } from "../words.js";

/** @import {Game} from "../game/game.js" */
/** @import {Tick} from "../types.js" */

const FLIGHT_SECONDS = 1.5;

/**
 * The end of every bar and curve: a sure two, unless the threshold is set near that.
 * @param {Game} game
 */
export const topEav = (game) => Math.max(2, 1.15 * game.info.threshold);

/** @param {Tick} tick */
export const attackersOf = (tick) => tick.players.filter((p) => p.team_id === tick.team_id).map((p) => p.id);

/** Each attacker's EAV. Rows keep their places, so that an eye can rest on one player. */
export class Options {
  #title = el("h3", { class: "clip" });
  #list = el("ul");
  #hole = el("p", { class: "best-hole clip" });
  element = el("section", { class: "card options" }, this.#title, this.#list, this.#hole);
  /** @type {Map<string, {row: HTMLElement, odds: HTMLElement, value: HTMLElement}>} */
  #rows = new Map();

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.element.style.setProperty("--threshold", String(game.info.threshold / topEav(this.game)));
    setText(this.#title, "Expected points");
  }

  /**
   * With no handler there is no EAV. For the length of a pass the last values stay, greyed.
   * @param {Tick[]} ticks
   * @param {number} index
   */
  show(ticks, index) {
    const { roster } = this.game;
    const tick = ticks[index];
    const held = ticks.findLast(
      (past, at) => at <= index && past.eav.length && tick.time - past.time < FLIGHT_SECONDS,
    );
    const attackers = attackersOf(tick);
    if (attackers.join() !== [...this.#rows.keys()].join()) this.#build(attackers, roster.side(tick.team_id));
    this.element.classList.toggle("no-handler", held !== tick);
    setText(
      this.#title,
      `${roster.teamName(tick.team_id)} · ${held === tick ? "expected points" : "no one has the ball"}`,
    );

    const best = bestOption(tick);
    for (const [id, { row, odds, value }] of this.#rows) {
      const option = held?.eav.find((each) => each.player_id === id);
      const pass = `pass ${percent(option?.p_pass ?? 0)}`;
      const reach = id === held?.handler_id ? `${held === tick ? "has" : "had"} the ball` : pass;
      setText(odds, option ? `${reach} · ${option.value}pt ${percent(option.p_make)}` : "");
      setText(value, option ? option.eav.toFixed(2) : "–");
      row.style.setProperty("--share", String(Math.min((option?.eav ?? 0) / topEav(this.game), 1)));
      row.ariaCurrent = String(id === best?.player_id);
    }
    const { player_id: cutter, points } = tick.holes[0] ?? {};
    const worth = points == null ? "" : `, ${points.toFixed(2)}`;
    setText(this.#hole, cutter ? `Best hole: ${roster.label(cutter)}${worth}` : "No hole");
  }

  /**
   * @param {string[]} attackers
   * @param {string} side
   */
  #build(attackers, side) {
    const { roster } = this.game;
    this.#rows.clear();
    attackers.forEach((id, slot) => {
      const odds = el("span", { class: "odds clip" });
      const value = el("span", { class: "value" });
      const disc = el("span", { class: `disc ${side}` }, roster.jersey(id));
      const name = el("span", { class: "name clip" }, roster.surname(id));
      const row = el(
        "li",
        { class: `slot-${slot}` },
        disc,
        name,
        odds,
        value,
        el("span", { class: "meter" }),
      );
      this.#rows.set(id, { row, odds, value });
    });
    fill(
      this.#list,
      [...this.#rows.values()].map(({ row }) => row),
    );
  }
}
