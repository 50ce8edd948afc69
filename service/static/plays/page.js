// A playlist: the plays that the address asks for, one after another.

import { getPlays, isOutage, outageName, Refusal, signIn, takeToken } from "../api.js";
import { el, fill } from "../dom.js";
import { showTabs } from "../parts/nav.js";
import { share } from "../parts/share.js";
import { momentRoute } from "../route.js";
import { when } from "../words.js";
import { choices, heading, refusedHeading } from "./filters.js";
import { currentPlace, currentQuery, writePlace } from "./query.js";
import { Screen } from "./screen.js";

/** @import {Clip, Playlist} from "openapi" */

const PAGE = 100;
const BETWEEN_MS = 700; // on a play's last picture
const RETRY_MS = 1500;

const header = el("header");
const narrow = el("aside", { class: "card narrow", "aria-label": "Filters" });
const list = el("ol", { "aria-label": "Playlist" });
const screen = new Screen({
  skip: (direction) => play(neighbour(direction)),
  copy: () => share(location.href),
  change: () => clearTimeout(timer),
  end: () => (timer = setTimeout(() => play(neighbour(1)), BETWEEN_MS)),
});
const main = el(
  "main",
  null,
  el(
    "div",
    { class: "replay playlist" },
    screen.element,
    narrow,
    el("section", { class: "card possessions" }, list),
  ),
);

let token = takeToken();
/** @type {Playlist | null} with one page of its plays, which starts at `first` */
let playlist = null;
let first = 0;
let place = 0;
let asked = 0;
let timer = 0;

/**
 * Fetches the page that holds a place, and plays from there.
 * @param {number} from
 * @param {number} [direction] the way to look, if that one was not tracked
 */
async function load(from, direction = 1) {
  const asking = ++asked;
  const skip = from - (from % PAGE);
  screen.player?.setPlaying(false);
  clearTimeout(timer);
  main.ariaBusy = "true";
  try {
    if (token) await signIn(token).catch((error) => isOutage(error) && Promise.reject(error));
    token = null;
    const found = await getPlays(currentQuery(), skip, PAGE);
    if (asking !== asked) return;
    if (from >= found.count && found.count) return void load(0);
    [playlist, first, place] = [found, skip, from - direction];
  } catch (error) {
    if (asking === asked) fail(error, from);
    return;
  }
  main.ariaBusy = "false";
  fill(header, heading(playlist));
  fill(narrow, choices(playlist.choices));
  fill(list, pageLink("Earlier", first - PAGE), playlist.plays.map(row), pageLink("Later", first + PAGE));
  narrow.scrollTo(0, 0);
  main.scrollTo(0, 0);
  if (playlist.count) play(neighbour(direction) ?? from, direction);
  else screen.say(`No ${playlist.singular} fits`);
  showNeighbours();
}

/**
 * @param {unknown} error
 * @param {number} from
 */
function fail(error, from) {
  playlist = null;
  fill(header, refusedHeading());
  fill(narrow, choices([]));
  fill(list);
  showNeighbours();
  if (!(error instanceof Refusal) || isOutage(error)) {
    // Reading a store's whole season for the first time outlasts a request, but the service carries on.
    const slow = error instanceof DOMException && navigator.onLine;
    screen.say(slow ? "Still reading the games" : `${outageName(error)}. Trying again.`);
    timer = setTimeout(load, RETRY_MS, from);
  } else if (error.status === 401) screen.say("Sign in on the Live page first");
  else screen.say(error.message.charAt(0).toUpperCase() + error.message.slice(1));
  main.ariaBusy = "false";
}

/** @param {number | undefined} at */
const clipAt = (at) => (at == null ? undefined : playlist?.plays[at - first]);

/**
 * The next place that may have something to show.
 * @param {number} direction
 */
function neighbour(direction) {
  let at = place + direction;
  while (clipAt(at) && clipAt(at)?.clip_start == null) at += direction;
  return at >= 0 && at < (playlist?.count ?? 0) ? at : undefined;
}

function showNeighbours() {
  if (!screen.player) return;
  screen.player.earlier.disabled = neighbour(-1) == null;
  screen.player.later.disabled = neighbour(1) == null;
}

/**
 * @param {number | undefined} at
 * @param {number} [direction]
 */
async function play(at, direction = at != null && at < place ? -1 : 1) {
  if (at == null) return;
  const clip = clipAt(at);
  if (!clip) return void load(at, direction);
  clearTimeout(timer);
  place = at;
  writePlace(at);
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = String(link.dataset.place === `${at}`);
  const shown = /** @type {HTMLElement} */ (list.querySelector('[aria-current="true"]'));
  // The list alone scrolls: on a phone, `scrollIntoView` would carry the court off the screen.
  list.scrollTop = shown.offsetTop - (list.clientHeight - shown.offsetHeight) / 2;
  const asking = asked;
  const result = await screen.play(clip);
  if (result === "dropped" || asking !== asked) return;
  showNeighbours();
  const { game_id: game, possession, clip_start: time } = clip;
  showTabs("plays", game, (tab) =>
    tab === "replay" && possession != null ? momentRoute(game, { possession, time }) : { game },
  );
  if (result === "outage") timer = setTimeout(() => play(at), RETRY_MS);
  else screen.fetchAhead(clipAt(neighbour(1)));
  if (result === "untracked") timer = setTimeout(() => play(neighbour(direction), direction), 2 * BETWEEN_MS);
}

/**
 * @param {Clip} clip
 * @param {number} index
 */
function row(clip, index) {
  const at = first + index;
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    play(at, 1);
  };
  const where = [clip.game, when(clip.period, clip.game_clock), clip.clip_start == null && "not tracked"];
  const link = el(
    "a",
    { href: `#${currentQuery()}&n=${at + 1}`, "data-place": at, onclick },
    el("i", { class: "muted" }, at + 1),
    el("span", null, clip.text),
    clip.detail && el("small", null, clip.detail),
    el("small", null, where.filter(Boolean).join(" · ")),
  );
  return el("li", null, link);
}

/**
 * @param {string} label
 * @param {number} from
 */
const pageLink = (label, from) =>
  from >= 0 &&
  from < (playlist?.count ?? 0) &&
  el("li", null, el("button", { class: "button", onclick: () => load(from) }, `${label} ${playlist?.of}`));

document.body.append(header, main);
showTabs("plays", currentQuery().get("game") ?? undefined);
fill(header, el("h1", null, "Plays"));
screen.say("Finding the plays");
addEventListener("hashchange", () => load(currentPlace()));
addEventListener("keydown", (event) => screen.player?.onKey(event, 1));
load(currentPlace());
