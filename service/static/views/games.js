import { getGames } from "../api.js";
import { el, refill } from "../dom.js";
import { newestFirst } from "../game/choice.js";
import { linkTo } from "../route.js";
import { folder } from "../site.js";
import { when } from "../words.js";

/** @import {GameView, Team} from "openapi" */
/** @import {Game} from "../game/game.js" */

const REFRESH_MS = 2000;
/** @type {Record<GameView["feed"], string>} */
const FEED_STATES = {
  waiting: "Waiting",
  live: "Live",
  stopped: "Feed stopped",
  ended: "Final",
  unknown: "",
};

/**
 * Every stored game, the unfinished first, in an order that feeding does not change.
 * @param {Game | null} watched
 * @param {AbortSignal} signal fires when the view is left
 */
export function gamesView(watched, signal) {
  const list = el("ol");
  const trouble = el("p", { class: "empty", hidden: true }, "The list cannot be reached. Trying again.");
  let shown = "";

  async function refresh() {
    const reply = await getGames().catch(() => null);
    if (signal.aborted) return;
    setTimeout(refresh, REFRESH_MS);
    trouble.hidden = Boolean(reply);
    list.classList.toggle("stale", !reply);
    if (!reply) return;
    const isOver = (/** @type {GameView} */ game) => Number(game.feed === "ended");
    const games = reply.games.sort((one, other) => isOver(one) - isOver(other) || newestFirst(one, other));
    const rows = games.map((game) => row(game, game.id === watched?.id));
    const drawn = rows.map((each) => each.outerHTML).join();
    if (drawn !== shown || !list.firstChild)
      refill(list, rows.length ? rows : el("li", { class: "empty" }, "No game yet."));
    shown = drawn;
  }

  refresh();
  return el("section", { class: "card games" }, el("h2", null, "Games"), trouble, list);
}

/**
 * @param {GameView} game
 * @param {boolean} current
 */
function row(game, current) {
  const name = (/** @type {Team} */ team) => team.name || team.abbreviation || team.id;
  const title = el("span", null, `${name(game.away)} at ${name(game.home)}`);
  // A folder knows when a game was analysed, and not when it was played.
  const day = !folder && new Date(game.created * 1000).toLocaleDateString();
  const detail = [game.id, day, game.synthetic && "synthetic"];
  const clock = game.feed === "live" ? ` · ${when(game.period, game.game_clock)}` : "";
  const href = linkTo({ view: game.feed === "ended" ? "timeout" : "live", game: game.id });
  const mark = current && el("span", { class: "tag" }, "Watching");
  const link = el(
    "a",
    { class: "line", href, "aria-current": current && "true" },
    el("span", { class: "statement" }, title, el("small", null, mark, detail.filter(Boolean).join(" · "))),
    el("b", null, FEED_STATES[game.feed] + clock),
  );
  return el("li", null, link);
}
