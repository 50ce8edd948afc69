import { gamePath, getJson, Refusal } from "../api.js";

/** @import {GameEvent, Status} from "../types.js" */

const TYPES = "tick,possession,touch,shot,opportunity,double_team";
const SILENCE_MS = 2500; // a status comes every second
const PROBE_PAUSE_MS = 400;
const PROBE_PATIENCE_MS = 2000; // so five are out at once, under a browser's six connections to a host

/**
 * A game's events, each once and in order, across any number of lost connections. Of the ticks missed
 * meanwhile only the newest arrives.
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
  seq = 0;
  online = false;
  /** When the service was last heard, by the wall clock, which runs on while the tablet sleeps. */
  heardAt = Date.now();

  /**
   * @param {string} gameId
   * @param {string} epoch
   * @param {object} on
   * @param {(message: GameEvent | Status) => void} on.message
   * @param {() => void} on.lost
   * @param {() => void} on.reset the game is gone or replaced, or the tablet is no longer signed in
   */
  constructor(gameId, epoch, on) {
    this.path = gamePath(gameId);
    this.epoch = epoch;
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
    const query = { after: `${this.seq}`, epoch: this.epoch, types: TYPES, ticks: "latest", field: "1" };
    this.#socket = new WebSocket(
      `${location.origin.replace(/^http/, "ws")}${this.path}/events?${new URLSearchParams(query)}`,
    );
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#drop(PROBE_PAUSE_MS);
    this.#after(2 * SILENCE_MS, () => this.#drop(0));
  }

  /** @param {GameEvent | Status | {type: "reset"} | {type: "error"}} message */
  #receive(message) {
    if (message.type === "reset") return this.#reset();
    if (message.type === "error") return this.#drop(2 * SILENCE_MS);
    this.online = true;
    this.heardAt = Date.now();
    this.#after(SILENCE_MS, () => this.#drop(0));
    if (message.type !== "status") this.seq = message.seq;
    this.on.message(message);
  }

  /**
   * A hidden page stays hung up, so that nothing queues for it.
   * @param {number} pause milliseconds until the first probe
   */
  #drop(pause) {
    this.#hangUp();
    if (!document.hidden) this.#after(pause, () => this.#probe());
    this.on.lost();
  }

  async #probe() {
    this.#after(PROBE_PAUSE_MS, () => this.#probe());
    const status = await getJson(this.path, PROBE_PATIENCE_MS).then(
      () => 200,
      (error) => (error instanceof Refusal ? error.status : null),
    );
    if (this.#socket || document.hidden || this.#listening.signal.aborted) return;
    // With 503 the service is there and its store is not, which the socket's status will say.
    if (status === 200 || status === 503) this.#connect();
    else if (status === 401 || status === 404) this.#reset();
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
