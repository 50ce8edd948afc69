// Finds the game to show, and the view of it that the address names.

import { getGame, getGames, getHealth, isOutage, outageName, Refusal, signIn, takeToken } from "./api.js";
import { el, fill } from "./dom.js";
import { gameToShow, noteWatched, wasWatched } from "./game/choice.js";
import { Game, savedGame } from "./game/game.js";
import { settleIn } from "./install.js";
import { nav, showTabs } from "./parts/nav.js";
import { Scoreboard } from "./parts/scoreboard.js";
import { currentRoute } from "./route.js";
import { folder } from "./site.js";
import { gamesView } from "./views/games.js";
import { liveView } from "./views/live.js";
import { noGame, signInForm, starting, unreachable } from "./views/lobby.js";
import { lastReplay, replayView } from "./views/replay.js";
import { timeoutView } from "./views/timeout.js";

/** @import {GameView} from "openapi" */

const SEARCH_PAUSE_MS = 1000;
const CHECK_PAUSE_MS = 5000;
const VIEWS = { live: liveView, timeout: timeoutView, replay: replayView, games: gamesView };
const KEYED = ["live", "timeout", "replay"]; // by 1, 2 and 3

const [header, main] = [el("header"), el("main")];
document.body.append(header, main);

/** @type {{game: Game, scoreboard: Scoreboard} | null} */
let watching = null;
let leaving = new AbortController();
let searches = 0;
let timer = 0;
let lobby = "";
/** @type {{token: string, from: "link" | "token"} | null} kept until the service has judged it */
let offered = null;

/**
 * Opens the game that the address names or, if it names none, the one that this tablet follows.
 * @returns {Promise<void>}
 */
async function findGame() {
  clearTimeout(timer);
  const search = ++searches;
  const { game: named } = currentRoute();
  const offer = offered;
  const missing = () => wait(`none ${named}`, () => noGame(named, wasWatched(named)));
  try {
    // After a refused token, a tablet that was signed in already goes on as it was.
    if (offer) await signIn(offer.token).catch((error) => isOutage(error) && Promise.reject(error));
    if (offered === offer) offered = null;
    const [{ waiting }, { games }] = await Promise.all([getHealth(), named ? { games: [] } : getGames()]);
    const id = named ?? ((folder && games.find(({ id }) => wasWatched(id))) || gameToShow(games))?.id;
    const info = id && !waiting && (await getGame(id));
    if (search !== searches) return;
    if (waiting) wait(waiting, () => starting(waiting));
    else if (info) watch(info);
    else missing();
  } catch (error) {
    if (search !== searches) return;
    const saved = savedGame()?.info;
    if (error instanceof Refusal && error.status === 401)
      return wait(`sign in ${search}`, () => signInForm(offer?.from, offerToken));
    if (!isOutage(error)) missing();
    else if (!watching && saved && !offered && saved.id === (named ?? saved.id)) watch(saved);
    else if (!watching) wait(outageName(error), () => unreachable(outageName(error), Boolean(offered)));
  }
  timer = setTimeout(watching ? check : findGame, watching ? CHECK_PAUSE_MS : SEARCH_PAUSE_MS);
}

/** @param {string} token */
function offerToken(token) {
  offered = { token, from: "token" };
  findGame();
}

/** A tablet left on Live finds the next game by itself. */
function check() {
  const { game, view = "live" } = currentRoute();
  const idle = !game && view === "live" && watching?.game.status?.feed !== "live";
  if (idle && watching?.game.stream.online) findGame();
  else timer = setTimeout(check, CHECK_PAUSE_MS);
}

/** @param {GameView} info */
function watch(info) {
  if (watching?.game.id === info.id && watching.game.info.epoch === info.epoch) return;
  stopWatching();
  noteWatched(info.id);
  const game = new Game(info);
  watching = { game, scoreboard: new Scoreboard(game) };
  game.addEventListener("reset", () => {
    stopWatching();
    findGame();
  });
  fill(header, watching.scoreboard.parts);
  showView();
}

function stopWatching() {
  leaving.abort();
  leaving = new AbortController();
  watching?.scoreboard.close();
  watching?.game.close();
  [watching, lobby] = [null, ""];
}

/**
 * @param {string} reason a page that is already up for the same reason is left alone
 * @param {() => HTMLElement} page
 */
function wait(reason, page) {
  if (lobby === reason) return;
  stopWatching();
  lobby = reason;
  fill(header, el("b", null, "Weakside"));
  showNavigation();
  const listing = currentRoute().view === "games" && reason.startsWith("none");
  fill(main, listing ? gamesView(null, leaving.signal) : page());
}

function currentView() {
  const { view = "" } = currentRoute();
  return Object.hasOwn(VIEWS, view) ? /** @type {keyof VIEWS} */ (view) : folder ? "timeout" : "live";
}

function showNavigation() {
  const [{ game }, view] = [currentRoute(), currentView()];
  showTabs(view, watching?.game.id, (tab) => ({
    ...(tab === "replay" && view !== tab && watching ? lastReplay(watching.game) : {}),
    game: tab === "games" && !watching ? "" : game,
  }));
}

function showView() {
  if (!watching) return;
  leaving.abort();
  leaving = new AbortController();
  showNavigation();
  fill(main, VIEWS[currentView()](watching.game, leaving.signal));
}

function followAddress() {
  const token = takeToken();
  if (token) offered = { token, from: "link" };
  else if (watching && watching.game.id === (currentRoute().game ?? watching.game.id)) return showView();
  stopWatching();
  findGame();
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("select, form, dialog");
  if (typing || event.altKey || event.ctrlKey || event.metaKey || !/^[123]$/.test(event.key)) return;
  [...nav.querySelectorAll("a")]
    .find(({ hash }) => hash.includes(`view=${KEYED[Number(event.key) - 1]}`))
    ?.click();
});
if (!folder) settleIn();
if (folder && !location.hash) location.replace("/report.html");
else followAddress();
