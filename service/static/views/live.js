import { GAP_SECONDS } from "../court/scene.js";
import { el, refill, setText } from "../dom.js";
import { freshness } from "../game/freshness.js";
import { incidentsOf, leadIn } from "../game/incidents.js";
import { amount, unconfirmed } from "../parts/labels.js";
import { Stage } from "../parts/stage.js";
import { linkTo, momentRoute } from "../route.js";
import { when } from "../words.js";

/** @import {Game} from "../game/game.js" */

const DELAY_SECONDS = 0.2; // behind the newest tick, on average, so that there is always one to glide to
const CATCH_UP_RATE = 1.5; // of speed gained, per second of delay beyond that
const NOTES = 12;

/**
 * The game as it happens.
 * @param {Game} game
 * @param {AbortSignal} signal fires when the view is left
 */
export function liveView(game, signal) {
  const stage = new Stage(game, { advance, leastTicks: 75 });
  const notes = el("ol");
  const banner = el("p", { class: "banner" });
  stage.floor.append(banner);

  /** @param {number} seconds */
  function advance(seconds) {
    const newest = stage.ticks[stage.ticks.length - 1].time;
    const behind = newest - stage.time;
    if (behind < 0 || behind > 2 * GAP_SECONDS) stage.time = newest;
    else stage.time = Math.min(stage.time + seconds * (1 + CATCH_UP_RATE * (behind - DELAY_SECONDS)), newest);
    return stage.time < newest;
  }

  function showTicks() {
    const number = game.ticks.at(-1)?.possession;
    const moves = game.moves.filter((move) => move.possession === number);
    stage.ticks = game.problem ? [] : game.ticks;
    stage.story = { incidents: incidentsOf(game.possession(number)), moves };
    stage.redraw();
  }

  function showNotes() {
    const latest = (game.problem ? [] : (game.possessions ?? []))
      .slice(-3 * NOTES)
      .flatMap((row) => incidentsOf(row).map((incident) => ({ row, ...incident })))
      .filter((incident) => incident.matters)
      .slice(-NOTES);
    const rows = latest.reverse().map(({ row, time, game_clock: clock, text, worth, cost, confirmed }) => {
      const link = el(
        "a",
        { href: linkTo(momentRoute(game.id, leadIn(row.possession, time))) },
        el("i", { class: `dot ${game.roster.side(row.team_id)}` }),
        el("span", null, text),
        el("small", null, when(row.period, clock), unconfirmed(confirmed)),
        cost ? amount(cost.toFixed(2), "cost") : worth != null && amount(worth.toFixed(2), "worth"),
      );
      return el("li", null, link);
    });
    refill(notes, rows.length ? rows : el("li", { class: "empty" }, game.problem ? "" : "Nothing yet."));
    showTicks();
  }

  let faulty = Boolean(game.problem);
  function showState() {
    setText(banner, freshness(game).text);
    if (faulty !== Boolean(game.problem)) showNotes();
    faulty = Boolean(game.problem);
  }

  const timer = setInterval(showState, 250);
  game.addEventListener("tick", showTicks, { signal });
  game.addEventListener("plays", showNotes, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    stage.close();
  });
  showNotes();
  showState();

  return el(
    "div",
    { class: "live" },
    stage.floor,
    stage.options.element,
    el(
      "section",
      { class: "card chart" },
      stage.curves.element,
      el("div", { class: "switches" }, Object.values(stage.switches)),
    ),
    el("section", { class: "card notes" }, el("h3", null, "What mattered"), notes),
  );
}
