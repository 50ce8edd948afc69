import { gamePath, getGame, outageName, Refusal } from "../api.js";

/** @import {DrawnTick, GameView, Replay, Status} from "openapi" */
/** @typedef {Exclude<Replay["events"][number], {type: "tick"}> | DrawnTick} GameEvent */

const SILENCE_MS = 2500; // a status comes every second
const PROBE_PAUSE_MS = 400;
const PROBE_PATIENCE_MS = 2000; // so five are out at once, under a browser's six connections to a host

/**
 * A game's events from its last possession on, each once and in order, across any number of lost
 * connections. Of the ticks missed meanwhile only the newest arrives.
 *
 * A socket is trusted only while it speaks: after a screen lock Safari shows a dead one as open. And a new
 * one is opened only once a plain request has got through, because browsers punish failed sockets with
 * seconds of delay.
 */
export class Stream {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #listening = new AbortController();
  online = false;
  /** When the service was last heard, by the wall clock, which runs on while the tablet sleeps. */
  heardAt = Date.now();
  /** Whose fault it seems to be, while not `online`. */
  outage = "Tablet offline";

  /**
   * @param {GameView} game
   * @param {GameEvent["type"][]} types
   * @param {object} on
   * @param {(message: GameEvent | Status) => void} on.message
   * @param {() => void} on.lost
   * @param {() => void} on.reset the game is gone or replaced, or the tablet is no longer signed in
   */
  constructor(game, types, on) {
    this.game = game;
    this.seq = game.recent_seq ?? 0; // a game saved by an earlier version has none
    this.types = types;
    this.on = on;
    const { signal } = this.#listening;
    addEventListener("offline", () => this.#drop(0), { signal });
    document.addEventListener("visibilitychange", () => this.#drop(0), { signal });
    this.#connect();
  }

  close() {
    this.#listening.abort();
    this.#hangUp();
  }

  #connect() {
    this.#hangUp();
    const { id, epoch } = this.game;
    const query = {
      after: `${this.seq}`,
      epoch: epoch ?? "",
      types: `${this.types}`,
      ticks: "latest",
      areas: "1",
      compress: "1",
    };
    this.#socket = new WebSocket(
      `${location.origin.replace(/^http/, "ws")}${gamePath(id)}/events?${new URLSearchParams(query)}`,
    );
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#drop(PROBE_PAUSE_MS, outageName());
    this.#after(2 * SILENCE_MS, () => this.#drop(0));
  }

  /** @param {GameEvent | Status | {type: "reset"} | {type: "error"}} message */
  #receive(message) {
    if (message.type === "reset") return this.#reset();
    if (message.type === "error") return this.#drop(2 * SILENCE_MS, "Service busy");
    this.online = true;
    this.heardAt = Date.now();
    this.#after(SILENCE_MS, () => this.#drop(0));
    if ("seq" in message) this.seq = message.seq;
    this.on.message(message);
  }

  /**
   * A hidden page stays hung up, so that nothing queues for it.
   * @param {number} pause milliseconds until the first probe
   */
  #drop(pause, outage = "Tablet offline") {
    this.#hangUp();
    this.outage = outage;
    if (!document.hidden) this.#after(pause, () => this.#probe());
    this.on.lost();
  }

  async #probe() {
    this.#after(PROBE_PAUSE_MS, () => this.#probe());
    const error = await getGame(this.game.id, PROBE_PATIENCE_MS).then(
      () => null,
      (error) => error,
    );
    const status = error instanceof Refusal ? error.status : null;
    if (this.#socket || document.hidden || this.#listening.signal.aborted) return;
    // With 503 the service is there and its store is not, which the socket's status will say.
    if (!error || status === 503) this.#connect();
    else if (status === 401 || status === 404) this.#reset();
    else this.outage = outageName(error);
  }

  #reset() {
    this.close();
    this.on.reset();
  }

  /**
   * There is one thing to do next, and this replaces it.
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.online = false;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
