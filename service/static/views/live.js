import { GAP_SECONDS } from "../court/scene.js";
import { el, refill, setText } from "../dom.js";
import { freshness } from "../game/freshness.js";
import { describe, isMissedChance, leadIn, matters } from "../game/incidents.js";
import { Stage } from "../parts/stage.js";
import { linkTo, momentRoute } from "../route.js";
import { gameClock } from "../words.js";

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
    stage.ticks = game.ticks;
    stage.redraw();
  }

  function showNotes() {
    const incidents = [...game.possessions.values()].slice(-3 * NOTES).flatMap((entry) => entry.incidents);
    incidents.sort((one, other) => one.start_time - other.start_time); // a missed chance is told late
    const latest = incidents.filter((incident) => matters(incident, game.info.threshold)).slice(-NOTES);
    const rows = latest.reverse().map((incident) => {
      const { text, worth } = describe(incident, game.roster);
      const href = linkTo(momentRoute(game.id, leadIn(incident.possession, incident.start_time)));
      const link = el(
        "a",
        { href, class: isMissedChance(incident) && "missed" },
        el("span", { class: "muted" }, gameClock(incident.start_clock)),
        el("i", { class: `dot ${game.roster.side(incident.team_id)}` }),
        el("span", { class: "clip" }, text),
        el("b", null, worth?.toFixed(2)),
      );
      return el("li", null, link);
    });
    refill(notes, rows.length ? rows : el("li", { class: "empty" }, "Nothing yet."));
  }

  // A catch-up brings hundreds of plays at once; the list is drawn once, when it is over.
  let notesStale = true;
  function showState() {
    setText(banner, freshness(game).text);
    if (notesStale && game.status?.caught_up !== false) showNotes();
    notesStale &&= game.status?.caught_up === false;
  }

  const timer = setInterval(showState, 250);
  game.addEventListener("tick", showTicks, { signal });
  game.addEventListener("plays", () => (notesStale = true), { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    stage.close();
  });
  showTicks();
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
      el("div", { class: "switches" }, stage.switches),
    ),
    el("section", { class: "card notes" }, el("h3", null, "What mattered"), notes),
  );
}
