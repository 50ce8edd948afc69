import { getReplay, isOutage } from "../api.js";
import { el } from "../dom.js";
import { incidentsOf } from "../game/incidents.js";
import { recall, remember } from "../memory.js";
import { Player } from "../parts/player.js";
import { share } from "../parts/share.js";
import { amendRoute, currentRoute, momentRoute } from "../route.js";
import { ReplayAdvice } from "./replay-advice.js";
import { ReplayList } from "./replay-list.js";

/** @import {Moment, Replay} from "openapi" */
/** @import {Game} from "../game/game.js" */
/** @import {Stage} from "../parts/stage.js" */
/** @import {Route} from "../route.js" */

const ADDRESS_PAUSE_MS = 350; // Safari refuses over 100 changes of address in 30 s

/**
 * The filters and the moment at which this game's replay was left.
 * @param {Game} game
 * @returns {Route}
 */
export function lastReplay({ info }) {
  const { epoch, route } = recall("replay", { epoch: "", route: {} });
  return epoch === info.epoch ? route : {};
}

/**
 * One possession at a time, under the thumb.
 * @param {Game} game
 * @param {AbortSignal} signal fires when the view is left
 */
export function replayView(game, signal) {
  const player = new Player(game, ["Earlier possession", "Later possession"], {
    skip,
    copy() {
      writeAddress();
      share(location.href);
    },
    tick: (tick) => advice.show(stage.ticks, stage.story, tick),
    change() {
      clearTimeout(addressTimer);
      addressTimer = setTimeout(writeAddress, ADDRESS_PAUSE_MS);
    },
  });
  /** @type {Stage} */
  const stage = player.stage;
  const list = new ReplayList(game, { open: (moment) => open(moment, true), filter });
  const advice = new ReplayAdvice(game);

  /** The address as this view last had it: by the time that it is left, the real one has changed. */
  let route = currentRoute();
  let addressTimer = 0;
  /** @type {Moment | null} */
  let wanted = null;
  /** @type {Replay | null} */
  let shown = null;
  /** @type {(() => void) | null} */
  let retry = null;

  /**
   * @param {Moment} moment
   * @param {boolean} andPlay
   */
  async function open(moment, andPlay) {
    want(moment);
    let [replay, trouble] = [
      /** @type {Replay | null} */ (null),
      "No live play was tracked in this possession",
    ];
    try {
      replay = await getReplay(game.id, moment.possession);
    } catch (error) {
      trouble = isOutage(error)
        ? "This play will load when the tablet is back online"
        : "This game has no such possession";
      if (isOutage(error) && wanted === moment) retry = () => open(moment, andPlay);
    }
    if (wanted !== moment || signal.aborted) return;
    show(replay, trouble, moment.time);
    player.setPlaying(andPlay);
  }

  /** @param {Moment | null} moment */
  function want(moment) {
    [wanted, retry] = [moment, null];
    list.select(moment?.possession ?? null);
    showNeighbours();
  }

  /**
   * @param {Replay | null} replay
   * @param {string} trouble why there is nothing to see, if there is not
   * @param {number | null} [time]
   */
  function show(replay, trouble, time) {
    shown = replay;
    advice.clear();
    player.show(replay?.ticks ?? [], trouble, time);
    showStory();
  }

  /** The game's rows follow the scorer's corrections; the replay's own may be all that has come so far. */
  function showStory() {
    const row = game.possession(shown?.possession) ?? shown ?? undefined;
    stage.story = { incidents: incidentsOf(row), moves: shown?.events ?? [] };
    stage.redraw();
  }

  /** @returns {Route} */
  function place() {
    if (!wanted) return { possession: "", time: "" };
    const loaded = shown?.possession === wanted.possession && stage.ticks.length > 0;
    return momentRoute(game.id, loaded ? { ...wanted, time: stage.time } : wanted);
  }

  function writeAddress() {
    if (currentRoute().view === "replay") amendRoute(place());
  }

  const keepPlace = () => remember("replay", { epoch: game.info.epoch, route: { ...route, ...place() } });

  /** @param {number} direction 1 is later in the game, and -1 earlier */
  function neighbour(direction) {
    const beyond = list.moments.filter(
      ({ possession }) => direction * (possession - (list.selected ?? NaN)) > 0,
    );
    return beyond.at(direction > 0 ? 0 : -1);
  }

  function showNeighbours() {
    const { earlier, later, copy } = player;
    [earlier.disabled, later.disabled, copy.disabled] = [!neighbour(-1), !neighbour(1), !wanted];
  }

  /** @param {number} direction */
  function skip(direction) {
    const moment = neighbour(direction);
    if (moment) open(moment, true);
  }

  /** What the list opens on: the first of a number's plays, or else the latest possession that is over. */
  function openFromList() {
    const over = list.moments.findLast(({ possession }) => game.possession(possession)?.end_time != null);
    const moment = route.plays ? list.moments[0] : (over ?? list.moments.at(-1));
    if (moment) return void open(moment, Boolean(route.plays));
    want(null);
    show(null, game.possessions?.length ? "No possession fits" : "No possession yet");
    player.setPlaying(false);
  }

  function filter() {
    route = currentRoute();
    list.show();
    openFromList();
  }

  function followRecord() {
    if (!game.possessions) return;
    const wasEmpty = list.moments.length === 0;
    list.show();
    if (!wanted) return openFromList();
    // Only then, or the list would jump from under a thumb with each new play.
    if (wasEmpty) requestAnimationFrame(() => list.select(list.selected));
    showNeighbours();
    showStory();
  }

  addEventListener("keydown", (event) => player.onKey(event, route.plays ? 1 : -1), { signal });
  addEventListener("pagehide", keepPlace, { signal });
  game.addEventListener("plays", followRecord, { signal });
  game.addEventListener("status", () => game.stream.online && retry?.(), { signal });
  game.addEventListener("summary", () => advice.arrange(), { signal });
  signal.addEventListener("abort", () => {
    keepPlace();
    clearTimeout(addressTimer);
    stage.close();
  });
  const { possession, time } = route;
  if (possession)
    open(
      { possession: Number(possession), time: Number.isFinite(Number(time)) ? Number(time) : null },
      false,
    );
  followRecord();

  return el(
    "div",
    { class: "replay" },
    stage.floor,
    stage.options.element,
    advice.element,
    player.chart,
    list.element,
  );
}
