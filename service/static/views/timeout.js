import { el, refill, segmented, setText } from "../dom.js";
import { chooseTeam, ourTeamIn } from "../game/choice.js";
import { recall, remember } from "../memory.js";
import { playsLink } from "../route.js";
import { counted, when } from "../words.js";
import { account } from "./timeout-account.js";
import { actions, advice, costs, lineup, shooting } from "./timeout-cards.js";
import { holeMap } from "./timeout-holes.js";

/** @import {Game} from "../game/game.js" */
/** @import {Moment} from "openapi" */
/** @import {Child} from "../dom.js" */
/** @typedef {(plays: Moment[], about: string, className: string, ...children: Child[]) => HTMLElement} Opens */

/** @type {[string, string][]} */
const WINDOWS = [
  ["last_5_minutes", "Last 5 min"],
  ["period", "Period"],
  ["game", "Game"],
];

/** @type {Map<string, number>} how far each game's page was scrolled, for the way back from a replay */
const scrolled = new Map();

/**
 * What keeps happening, at each end of the floor.
 * @param {Game} game
 * @param {AbortSignal} signal fires when the view is left
 */
export function timeoutView(game, signal) {
  const { roster } = game;
  const asOf = el("p", { class: "muted" });
  const team = el("button", {
    class: "button push",
    onclick: () => ask(true),
  });
  /** @type {HTMLElement} */
  const ends = el("div", { class: "ends", onscroll: () => scrolled.set(game.id, ends.scrollTop) });
  const chosenWindow = () => recall("window", WINDOWS[0][0]);
  const windows = segmented("Stretch of the game", WINDOWS, chosenWindow(), (name) => {
    remember("window", name);
    show();
  });
  const bar = el("div", { class: "bar" }, windows, asOf, team);

  let asking = false;

  /** @param {string} teamId */
  function choose(teamId) {
    chooseTeam(teamId, roster.opponent(teamId));
    ask(false);
  }

  /** @param {boolean} on */
  function ask(on) {
    asking = on;
    show();
  }

  /** @type {Opens} A number is a link to the possessions behind it. */
  const opens = (plays, about, className, ...children) =>
    el("a", { class: className, href: plays.length > 0 && playsLink(game.id, plays, about) }, ...children);

  function show() {
    const [summary, ourTeam] = [game.summary, ourTeamIn(game.info)];
    bar.hidden = asking || !ourTeam;
    if (asking || !ourTeam) return refill(ends, teamQuestion(game, choose));
    setText(team, `We are ${roster.teamName(ourTeam)}`);
    if (!summary) return refill(ends, el("p", { class: "notice muted" }, "The summary is on its way."));
    setText(asOf, summary.game_clock == null ? "" : `as of ${when(summary.period, summary.game_clock)}`);

    const teams = summary.windows[chosenWindow()];
    const ours = teams[ourTeam];
    const columns = /** @type {const} */ (["offense", "defense"]).map((name) => {
      const end = ours[name];
      const attacker = name === "offense" ? ourTeam : roster.opponent(ourTeam);
      const title = `Our ${name}`;
      const sample = opens(end.plays, title, "sample push", counted(end.plays.length, "possession"));
      return el(
        "section",
        { class: "end", "aria-label": title },
        el(
          "div",
          { class: "card costs" },
          el("div", { class: "bar" }, el("h2", null, title), sample),
          costs(end, opens),
        ),
        actions(end.actions, name === "offense" ? "What is working" : "What is hurting", opens),
        shooting(teams[attacker].shooting, roster.teamName(attacker), opens),
        holeMap(
          teams[attacker].holes,
          end.plays.length,
          game.info.court,
          name === "offense" ? "their" : "our",
          opens,
        ),
        advice(end.advice, game, opens),
      );
    });
    const theirs = teams[roster.opponent(ourTeam)];
    const scored = chosenWindow() === "game" && (game.status?.score ?? game.info.score);
    const source = game.boxScore?.scorer
      ? "by the scorer"
      : scored
        ? "by the scoreboard"
        : "by tracking alone";
    const margin = account(ours.points_account, theirs.points_account, source, opens);
    const caveat = game.info.caveat && el("p", { class: "caveat muted" }, game.info.caveat);
    const notes = (game.status ?? game.info).notes.map((note) => el("p", { class: "caveat muted" }, note));
    return refill(ends, margin, notes, columns, lineup(ours.lineup, roster, ourTeam, opens), caveat);
  }

  for (const change of ["summary", "score"]) game.addEventListener(change, show, { signal });
  game.keepSummaryFresh(signal);
  show();
  requestAnimationFrame(() => (ends.scrollTop = scrolled.get(game.id) ?? 0));
  return el("div", { class: "timeout" }, bar, ends);
}

/**
 * @param {Game} game
 * @param {(teamId: string) => void} choose
 */
function teamQuestion({ roster }, choose) {
  const buttons = roster.teams.map(({ id, name }) =>
    el(
      "button",
      { class: "button", onclick: () => choose(id) },
      el("i", { class: `dot ${roster.side(id)}` }),
      el("span", { class: "clip" }, name || roster.teamName(id)),
    ),
  );
  return el(
    "div",
    { class: "notice" },
    el("h1", null, "Which team is ours?"),
    el("p", { class: "muted" }, "This tablet will remember."),
    el("div", { class: "choices" }, buttons),
  );
}
