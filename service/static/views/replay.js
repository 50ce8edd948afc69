import { gamePath, getJson, Refusal } from "../api.js";
import { GAP_SECONDS, indexAt } from "../court/scene.js";
import { el, fill, segmented, setText } from "../dom.js";
import { icon } from "../parts/icons.js";
import { Stage } from "../parts/stage.js";
import { amendRoute, currentRoute, momentRoute } from "../route.js";
import { shotClock, when } from "../words.js";
import { ReplayAdvice } from "./replay-advice.js";
import { ReplayList } from "./replay-list.js";

/** @import {Game} from "../game/game.js" */
/** @import {Moment, Tick} from "../types.js" */

const ADDRESS_PAUSE_MS = 350; // Safari refuses over 100 changes of address in 30 s

/**
 * One possession at a time, under the thumb.
 * @param {Game} game
 * @param {AbortSignal} signal fires when the view is left
 */
export function replayView(game, signal) {
  const stage = new Stage(game, { advance, onTick, leastTicks: 2 });
  const list = new ReplayList(game, (moment) => open(moment, true));
  const advice = new ReplayAdvice(game);
  const banner = el("p", { class: "banner", hidden: true });
  const clocks = el("p", { class: "moment clip" });
  const play = control("Play", "play", () => setPlaying(!playing));
  /** @type {HTMLInputElement} */
  const scrubber = el("input", {
    type: "range",
    "aria-label": "Moment in the possession",
    oninput: () => stopAt(scrubber.valueAsNumber),
  });
  stage.floor.append(banner);
  stage.curves.element.append(scrubber);

  let playing = false;
  let speed = 1;
  let addressTimer = 0;
  let listStale = true;
  /** @type {Moment | null} */
  let wanted = null;
  /** @type {(() => void) | null} */
  let retry = null;

  /**
   * @param {Moment} moment
   * @param {boolean} andPlay
   */
  async function open(moment, andPlay) {
    [wanted, retry] = [moment, null];
    list.select(moment.possession);
    /** @type {Tick[]} */
    let ticks = [];
    let trouble = "No live play was tracked in this possession";
    try {
      ({ ticks } = await getJson(`${gamePath(game.id)}/possessions/${moment.possession}?field=1`));
    } catch (error) {
      const refused = error instanceof Refusal && error.status < 500;
      trouble = refused
        ? "This game has no such possession"
        : "This play will load when the tablet is back online";
      if (!refused && wanted === moment) retry = () => open(moment, andPlay);
    }
    if (wanted !== moment || signal.aborted) return;
    setText(banner, trouble);
    banner.hidden = ticks.length > 0;
    stage.ticks = ticks;
    stage.time = ticks.length
      ? Math.min(Math.max(moment.time ?? -Infinity, ticks[0].time), ticks[ticks.length - 1].time)
      : 0;
    scrubber.max = String(Math.max(ticks.length - 1, 0));
    stage.court.cut();
    stage.redraw();
    setPlaying(andPlay);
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
    advice.show(stage.ticks, tick);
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

  function writeAddress() {
    if (!wanted || currentRoute().view !== "replay") return;
    amendRoute(momentRoute(game.id, stage.ticks.length ? { ...wanted, time: stage.time } : wanted));
  }

  /** @param {number} index */
  function stopAt(index) {
    stage.time = stage.ticks[index]?.time ?? stage.time;
    setPlaying(false);
  }

  /** @param {number} ticks */
  const step = (ticks) => stopAt(indexAt(stage.ticks, stage.time) + ticks);

  /** @param {number} rows down the list, which is back in time */
  function skip(rows) {
    const moment =
      list.moments[list.moments.findIndex(({ possession }) => possession === list.selected) + rows];
    if (moment) open(moment, true);
  }

  /** A catch-up brings hundreds of plays at once; the list is drawn once, when it is over. */
  function followGame() {
    if (game.status?.caught_up === false) return;
    if (game.stream.online) retry?.();
    if (!listStale) return;
    listStale = false;
    const wasEmpty = list.moments.length === 0;
    list.show();
    if (wanted && wasEmpty) list.select(wanted.possession);
    const over = list.moments.find(({ possession }) => game.possessions.get(possession)?.outcome);
    if (!wanted && over) open(over, Boolean(currentRoute().plays));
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
      ArrowUp: () => skip(-1),
      ArrowDown: () => skip(1),
    };
    if (actions[key]) event.preventDefault();
    actions[key]?.();
  }

  addEventListener("keydown", onKey, { signal });
  game.addEventListener("plays", () => (listStale = true), { signal });
  game.addEventListener("status", followGame, { signal });
  game.addEventListener("summary", () => advice.arrange(), { signal });
  signal.addEventListener("abort", () => {
    clearTimeout(addressTimer);
    stage.close();
  });
  const { possession, time } = currentRoute();
  if (possession)
    open(
      { possession: Number(possession), time: Number.isFinite(Number(time)) ? Number(time) : null },
      false,
    );
  followGame();

  const transport = el(
    "div",
    { class: "bar transport" },
    control("Earlier possession", "earlier", () => skip(1)),
    control("Step back", "back", () => step(-1)),
    play,
    control("Step forward", "forward", () => step(1)),
    control("Later possession", "later", () => skip(-1)),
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
    stage.switches[0],
  );
  return el(
    "div",
    { class: "replay" },
    stage.floor,
    stage.options.element,
    advice.element,
    el("section", { class: "card chart" }, stage.curves.element, transport),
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
