import { el, fill } from "../dom.js";
import { evidenceButton } from "../parts/evidence.js";

/** @import {Game} from "../game/game.js" */
/** @import {Tick} from "openapi" */
/** @import {Story} from "../parts/curves.js" */

const VERBS = { shoot: "Shoot", pass: "Pass", hold: "Keep it" };
const LASTS_SECONDS = 1.1; // advice comes once or twice a second, and stands until the next

/** What the learned policies would do at the moment on screen. One that failed its test is left out. */
export class ReplayAdvice {
  #verdict = el("p", { class: "clip" });
  #shooting = el("p", { class: "clip" });
  #doubling = el("p", { class: "clip" });
  element = el("section", { class: "card advice" });

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.arrange();
  }

  /** For when the evidence has arrived. */
  arrange() {
    /** @type {[string, string, HTMLElement][]} */
    const kinds = [
      // Advice at every moment includes the verdict on the shot.
      this.game.proven("shoot_or_pass")
        ? ["shoot_or_pass", "Advice to the handler", this.#shooting]
        : ["shot_selection", "Shot selection", this.#verdict],
      ["double_team", "Advice to the defense", this.#doubling],
    ];
    const rows = kinds.flatMap(([name, title, line]) => {
      const evidence = this.game.proven(name);
      return evidence
        ? el("div", null, el("h3", { class: "clip" }, title), line, evidenceButton(evidence))
        : [];
    });
    if (rows.length !== this.element.children.length) fill(this.element, rows);
    this.element.hidden = rows.length === 0;
  }

  clear() {
    for (const line of [this.#verdict, this.#shooting, this.#doubling]) fill(line, "–");
  }

  /**
   * @param {Tick[]} ticks
   * @param {Story} story
   * @param {Tick} now
   */
  show(ticks, story, now) {
    const { roster } = this.game;
    const standing = ticks.filter(
      ({ time, handler_id: handler }) =>
        time <= now.time && now.time - time < LASTS_SECONDS && handler === now.handler_id,
    );
    const decision = standing.findLast((tick) => tick.decision)?.decision;
    const double = standing.findLast((tick) => tick.double)?.double;

    const shots = story.moves.filter((play) => play.type === "shot");
    const shot = shots.findLast((each) => each.start_time - LASTS_SECONDS < now.time) ?? shots[0];
    if (shot?.decision) {
      const verdict = shot.decision.advice === "shoot" ? "One to take" : "Not one it would take";
      fill(
        this.#verdict,
        el("b", null, verdict),
        el("span", { class: "muted" }, `${roster.label(shot.player_id)}'s shot`),
      );
    } else fill(this.#verdict, el("span", { class: "muted" }, shot ? "Not judged" : "No shot"));

    if (decision) {
      const target =
        decision.advice === "pass" && decision.target_id ? ` to #${roster.jersey(decision.target_id)}` : "";
      fill(this.#shooting, el("b", null, VERBS[decision.advice] + target));
    } else fill(this.#shooting, "–");
    const doubling =
      double?.advice === "double" && double.leave_id
        ? `Double, leaving ${roster.label(double.leave_id)}`
        : "Stay home";
    fill(this.#doubling, double ? el("b", null, doubling) : "–");
  }
}
