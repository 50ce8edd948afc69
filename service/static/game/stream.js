import { gamePath } from "../api.js";

/** @import {GameEvent, Status} from "../types.js" */

const TYPES = "tick,possession,touch,shot,opportunity,double_team,end";
const SILENCE_MS = 2500; // a status comes every second
const RETRY_MS = 500;
// A socket gets less time to open, since one tried during an outage would hang long after it is over.
// Every fourth try waits longer, so that a network which is merely slow still gets through.
const OPENING_MS = [1200, 1200, 1200, 4000];

/**
 * A game's events, each once and in order, across any number of lost connections. Of the ticks missed
 * meanwhile only the newest arrives. A socket is trusted only while it speaks: after a screen lock Safari
 * shows a dead one as open.
 */
export class Stream {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #failures = 0;
  #listening = new AbortController();
  seq = 0;
  online = false;
  /** When the service was last heard, by the wall clock, which runs on while the tablet sleeps. */
  heardAt = Date.now();

  /**
   * @param {string} gameId
   * @param {string} epoch
   * @param {{message: (message: GameEvent | Status) => void, reset: () => void, lost: () => void}} on
   */
  constructor(gameId, epoch, on) {
    this.gameId = gameId;
    this.epoch = epoch;
    this.on = on;
    const { signal } = this.#listening;
    addEventListener("online", () => this.#connect(), { signal });
    addEventListener("offline", () => this.#drop(0), { signal });
    document.addEventListener("visibilitychange", () => this.#followVisibility(), { signal });
    this.#connect();
  }

  close() {
    this.#listening.abort();
    this.#hangUp();
  }

  /** A hidden page hangs up, so that nothing queues for it. */
  #followVisibility() {
    if (document.hidden) this.#hangUp();
    else this.#connect();
  }

  #connect() {
    this.#hangUp();
    const url = new URL(`${gamePath(this.gameId)}/events`, location.href.replace(/^http/, "ws"));
    const { epoch, seq } = this;
    url.search = String(
      new URLSearchParams({ after: `${seq}`, epoch, types: TYPES, ticks: "latest", field: "1" }),
    );
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#drop(RETRY_MS);
    this.#expectWithin(OPENING_MS[this.#failures % OPENING_MS.length]);
  }

  /** @param {GameEvent | Status | {type: "reset"}} message */
  #receive(message) {
    this.online = true;
    this.heardAt = Date.now();
    this.#failures = 0;
    this.#expectWithin(SILENCE_MS);
    if (message.type === "reset") {
      this.close();
      this.on.reset();
      return;
    }
    if (message.type !== "status") this.seq = message.seq;
    this.on.message(message);
  }

  /** @param {number} milliseconds */
  #expectWithin(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drop(0), milliseconds);
  }

  /** @param {number} pause milliseconds until the next try */
  #drop(pause) {
    this.#hangUp();
    this.#failures += 1;
    this.#timer = setTimeout(() => this.#connect(), pause);
    this.on.lost();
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
