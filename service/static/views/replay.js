import { getReplay, isOutage } from "../api.js";
import { GAP_SECONDS, indexAt } from "../court/scene.js";
import { el, fill, segmented, setText } from "../dom.js";
import { incidentsOf } from "../game/incidents.js";
import { recall, remember } from "../memory.js";
import { icon } from "../parts/icons.js";
import { share } from "../parts/share.js";
import { Stage } from "../parts/stage.js";
import { amendRoute, currentRoute, momentRoute } from "../route.js";
import { shotClock, when } from "../words.js";
import { ReplayAdvice } from "./replay-advice.js";
import { ReplayList } from "./replay-list.js";

/** @import {Moment, Replay, Tick} from "openapi" */
/** @import {Game} from "../game/game.js" */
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
  const stage = new Stage(game, { advance, onTick, leastTicks: 2 });
  const list = new ReplayList(game, { open: (moment) => open(moment, true), filter });
  const advice = new ReplayAdvice(game);
  const banner = el("p", { class: "banner", hidden: true });
  const clocks = el("p", { class: "moment clip" });
  const play = control("Play", "play", () => setPlaying(!playing));
  const earlier = control("Earlier possession", "earlier", () => skip(-1));
  const later = control("Later possession", "later", () => skip(1));
  const copy = control("Copy link", "link", () => {
    setPlaying(false);
    writeAddress();
    share(location.href);
  });
  /** @type {HTMLInputElement} */
  const scrubber = el("input", {
    type: "range",
    hidden: true,
    "aria-label": "Moment in the possession",
    oninput: () => stopAt(scrubber.valueAsNumber),
  });
  stage.floor.append(banner);
  stage.curves.element.append(scrubber);

  /** The address as this view last had it: by the time that it is left, the real one has changed. */
  let route = currentRoute();
  let playing = false;
  let speed = 1;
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
    setPlaying(andPlay);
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
    const ticks = replay?.ticks ?? [];
    shown = replay;
    setText(banner, trouble);
    banner.hidden = ticks.length > 0;
    fill(clocks);
    advice.clear();
    stage.ticks = ticks;
    stage.time = ticks.length
      ? Math.min(Math.max(time ?? -Infinity, ticks[0].time), ticks[ticks.length - 1].time)
      : 0;
    scrubber.max = String(Math.max(ticks.length - 1, 0));
    scrubber.hidden = ticks.length === 0;
    stage.court.cut();
    showStory();
  }

  /** The game's rows follow the scorer's corrections; the replay's own may be all that has come so far. */
  function showStory() {
    const row = game.possession(shown?.possession) ?? shown ?? undefined;
    stage.story = { incidents: incidentsOf(row), moves: shown?.events ?? [] };
    stage.redraw();
  }

  /** @param {number} seconds */
  function advance(seconds) {
    if (!playing) return false;
    stage.time += seconds * speed;
    const index = indexAt(stage.ticks, stage.time);
    const [tick, next] = stage.ticks.slice(index, index + 2);
    if (!next) stopAt(index);
    else if (next.time - tick.time >= GAP_SECONDS) stage.time = next.time;
    return playing;
  }

  /** @param {Tick} tick */
  function onTick(tick) {
    scrubber.valueAsNumber = stage.ticks.indexOf(tick);
    scrubber.ariaValueText = when(tick.period, tick.game_clock);
    fill(
      clocks,
      el("b", null, scrubber.ariaValueText),
      el("b", { class: "shot-clock" }, shotClock(tick.shot_clock)),
    );
    advice.show(stage.ticks, stage.story, tick);
  }

  /** @param {boolean} on */
  function setPlaying(on) {
    playing = on && stage.ticks.length > 1;
    if (playing && stage.time >= stage.ticks[stage.ticks.length - 1].time) stage.time = stage.ticks[0].time;
    play.ariaLabel = playing ? "Pause" : "Play";
    fill(play, icon(playing ? "pause" : "play"));
    stage.wake();
    clearTimeout(addressTimer);
    addressTimer = setTimeout(writeAddress, ADDRESS_PAUSE_MS);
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

  /** @param {number} index */
  function stopAt(index) {
    stage.time = stage.ticks[index]?.time ?? stage.time;
    setPlaying(false);
  }

  /** @param {number} ticks */
  const step = (ticks) => stopAt(indexAt(stage.ticks, stage.time) + ticks);

  /** @param {number} direction 1 is later in the game, and -1 earlier */
  function neighbour(direction) {
    const beyond = list.moments.filter(
      ({ possession }) => direction * (possession - (list.selected ?? NaN)) > 0,
    );
    return beyond.at(direction > 0 ? 0 : -1);
  }

  function showNeighbours() {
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
    setPlaying(false);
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

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
    if (target.closest(key === " " ? "select, button, dialog" : "select, dialog")) return;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => setPlaying(!playing),
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ArrowUp: () => skip(route.plays ? -1 : 1),
      ArrowDown: () => skip(route.plays ? 1 : -1),
    };
    if (actions[key]) event.preventDefault();
    actions[key]?.();
  }

  addEventListener("keydown", onKey, { signal });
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

  const switches = el("div", { class: "switches" }, stage.switches.holes, stage.switches.options);
  const transport = el(
    "div",
    { class: "bar transport" },
    earlier,
    control("Step back", "back", () => step(-1)),
    play,
    control("Step forward", "forward", () => step(1)),
    later,
    segmented(
      "Speed",
      [
        ["1", "1×"],
        ["0.5", "½×"],
        ["0.25", "¼×"],
      ],
      "1",
      (choice) => (speed = Number(choice)),
    ),
    clocks,
    copy,
  );
  return el(
    "div",
    { class: "replay" },
    stage.floor,
    stage.options.element,
    advice.element,
    el("section", { class: "card chart" }, stage.curves.element, switches, transport),
    list.element,
  );
}

/**
 * @param {string} label
 * @param {Parameters<typeof icon>[0]} picture
 * @param {() => void} onclick
 */
const control = (label, picture, onclick) =>
  el(
    "button",
    { class: picture === "play" ? "button primary" : "button", "aria-label": label, onclick },
    icon(picture),
  );
