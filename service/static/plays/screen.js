import { getGame, getReplay, isOutage } from "../api.js";
import { el } from "../dom.js";
import { incidentsOf } from "../game/incidents.js";
import { Roster } from "../game/roster.js";
import { Player } from "../parts/player.js";

/** @import {Clip, Replay} from "openapi" */
/** @import {Sides} from "../game/roster.js" */

/** @typedef {{game: Sides, replay: Replay | null}} Loaded */

/** Shows one clip at a time, of any game. The next is fetched while it plays. */
export class Screen {
  /** @type {Player | null} made with the first clip, since a court needs a game */
  player = null;
  /** Which play this is, for screens too small to have the list in sight. */
  #caption = el("p", { class: "caption clip" });
  #blank = el("div", { class: "floor" });
  /** @type {HTMLElement} */
  element = el("div", { class: "screen" }, this.#blank);
  /** @type {Map<string, Sides>} */
  #games = new Map();
  /** @type {{clip: Clip, loading: Promise<Loaded>} | null} */
  #ahead = null;
  /** @type {Clip | null} */
  #wanted = null;

  /** @param {Player["on"]} on */
  constructor(on) {
    this.on = on;
  }

  /**
   * @param {Clip} clip
   * @returns {Promise<"playing" | "untracked" | "outage" | "dropped">}
   */
  async play(clip) {
    this.#wanted = clip;
    this.player?.setPlaying(false);
    const loading = this.#ahead?.clip === clip ? this.#ahead.loading : this.#load(clip);
    this.#ahead = null;
    const loaded = await loading.catch((error) => (isOutage(error) ? null : /** @type {Error} */ (error)));
    if (this.#wanted !== clip) return "dropped";
    if (!loaded || loaded instanceof Error) {
      this.say(loaded ? loaded.message : "This play will load when the service answers");
      return loaded ? "untracked" : "outage";
    }
    const [start, end] = [clip.clip_start ?? 0, clip.clip_end ?? 0];
    const ticks = loaded.replay?.ticks ?? [];
    const inside = ticks.filter(({ time }) => start <= time && time <= end);
    const player = this.#playerFor(loaded.game);
    player.stage.story = {
      incidents: incidentsOf(loaded.replay ?? undefined),
      moves: loaded.replay?.events ?? [],
    };
    this.#caption.replaceChildren(`${clip.text} `, el("small", null, clip.game));
    const seen = inside.length > 1;
    player.show(seen ? ticks : [], "Tracking did not see this play", inside[0]?.time, inside.at(-1)?.time);
    player.setPlaying(true);
    return seen ? "playing" : "untracked";
  }

  /** @param {Clip | undefined} clip */
  fetchAhead(clip) {
    this.#ahead = clip ? { clip, loading: this.#load(clip) } : null;
    this.#ahead?.loading.catch(() => (this.#ahead = null));
  }

  /** @param {string} message in place of a play */
  say(message) {
    this.#wanted = null;
    this.#caption.replaceChildren();
    this.#blank.replaceChildren(el("p", { class: "banner" }, message));
    this.player?.show([], message);
    this.player?.setPlaying(false);
  }

  /** @param {Sides} game */
  #playerFor(game) {
    if (!this.player) {
      this.player = new Player(game, ["Previous play", "Next play"], this.on);
      this.element.replaceChildren(this.#caption, this.player.stage.floor, this.player.chart);
    }
    this.player.turnTo(game);
    return this.player;
  }

  /**
   * @param {Clip} clip
   * @returns {Promise<Loaded>}
   */
  async #load({ game_id: id, possession, clip_start: start }) {
    const [game, replay] = await Promise.all([
      this.#games.get(id) ?? getGame(id).then((info) => ({ info, roster: new Roster(info) })),
      possession != null && start != null ? getReplay(id, possession) : null,
    ]);
    this.#games.set(id, game);
    return { game, replay };
  }
}
