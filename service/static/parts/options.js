import { el, fill, setText } from "../dom.js";
import { attackersOf, bestOption, topEav, worth } from "../game/options.js";
import { percent } from "../words.js";

/** @import {Tick} from "openapi" */
/** @import {Sides} from "../game/roster.js" */

const FLIGHT_SECONDS = 1.5;
const BAR_REACH = 0.5; // points to each side of the possession's value

/** What each attacker's option is worth. Rows keep their places, so that an eye can rest on one player. */
export class Options {
  #title = el("h3", { class: "clip" });
  #list = el("ul");
  #hole = el("p", { class: "best-hole clip" });
  element = el("section", { class: "card options" }, this.#title, this.#list, this.#hole);
  /** @type {Map<string, {row: HTMLElement, odds: HTMLElement, value: HTMLElement}>} */
  #rows = new Map();

  /** @param {Sides} game */
  constructor(game) {
    this.game = game;
    this.clear();
  }

  clear() {
    this.#build([], "");
    setText(this.#title, "Expected points");
    setText(this.#hole, "");
  }

  /**
   * With no handler there are no options. For the length of a pass the last values stay, greyed.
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
    const worthNow = tick.epv == null ? "expected points" : `possession worth ${tick.epv.toFixed(2)}`;
    const title = held === tick ? worthNow : "no one has the ball";
    setText(this.#title, `${roster.teamName(tick.team_id)} · ${title}`);

    // A bar of `epv` runs from the notch, to show the gain or loss. One of EAV runs from nothing.
    const notch = (held ?? tick).epv ?? this.game.info.threshold;
    const valued = (held ?? tick).epv != null;
    const [low, high] = valued ? [notch - BAR_REACH, notch + BAR_REACH] : [0, topEav(this.game)];
    const share = (/** @type {number} */ points) =>
      String(Math.min(Math.max((points - low) / (high - low), 0), 1));
    this.element.style.setProperty("--notch", share(notch));

    const best = bestOption(tick);
    for (const [id, { row, odds, value }] of this.#rows) {
      const option = held?.eav.find((each) => each.player_id === id);
      const pass = `pass ${percent(option?.p_pass ?? 0)}`;
      const reach = id === held?.handler_id ? `${held === tick ? "has" : "had"} the ball` : pass;
      setText(odds, option ? `${reach} · ${option.value}pt ${percent(option.p_make)}` : "");
      setText(value, option ? worth(option).toFixed(2) : "–");
      const start = valued ? notch : 0;
      const end = option ? worth(option) : start;
      row.style.setProperty("--from", share(Math.min(start, end)));
      row.style.setProperty("--share", share(Math.max(start, end)));
      row.classList.toggle("below", end < start);
      row.ariaCurrent = String(id === best?.player_id);
    }
    const [hole] = tick.holes;
    const points = valued ? hole?.epv : hole?.points;
    const figure = points == null ? "" : `, ${points.toFixed(2)}`;
    setText(this.#hole, hole?.player_id ? `Best hole: ${roster.label(hole.player_id)}${figure}` : "No hole");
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
