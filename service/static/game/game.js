import { gamePath, getJson } from "../api.js";
import { recall, remember } from "../memory.js";
import { Roster } from "./roster.js";
import { Stream } from "./stream.js";

/** @import {DoubleTeam, Evidence, GameEvent, GameInfo, Opportunity, Possession, Shot} from "../types.js" */
/** @import {Status, Summary, Tick} from "../types.js" */
/** @typedef {Shot | Opportunity | DoubleTeam} Incident */
/** @typedef {Possession & {incidents: Incident[], handlers: Set<string>}} Entry */

const MOST_TICKS = 200; // 40 s; older ones are fetched for a replay
const SUMMARY_PAUSE_MS = 20_000; // in live play; any break in it brings a fresh one
const BREAK_MS = 1000;

/**
 * What the tablet knows of one game. It fires `tick`, `status`, `plays` and `summary` as those change, and
 * `reset` when it must be looked up afresh.
 */
export class Game extends EventTarget {
  /** @type {Map<number, Entry>} */
  possessions = new Map();
  /** @type {Tick[]} the latest possession's */
  ticks = [];
  /** @type {Status | null} */
  status = null;
  /** @type {Evidence[]} */
  evidence = [];
  /** @type {Summary | null} */
  summary = null;
  statusAt = 0;
  tickAt = 0;
  caughtUpAt = 0;
  /** The stream's `seq` when the summary was asked for, and the time. */
  #summarised = { seq: -1, at: 0 };
  #fetching = false;
  #evidenceAsked = false;
  #closed = false;

  /** @param {GameInfo} info */
  constructor(info) {
    super();
    this.info = info;
    this.id = info.id;
    this.roster = new Roster(info);
    const saved = savedGame();
    if (saved?.info.id === info.id && saved.info.epoch === info.epoch) {
      this.summary = saved.summary;
      this.evidence = saved.evidence;
    }
    this.stream = new Stream(info.id, info.epoch, {
      message: (message) => this.#receive(message),
      lost: () => this.#fire("status"),
      reset: () => this.#fire("reset"),
    });
    this.#refreshSummary();
  }

  close() {
    this.#closed = true;
    this.stream.close();
  }

  /** The team that the coach chose, in this game or an earlier one. */
  get ourTeam() {
    return chosenTeams().find((id) => this.roster.teams.some((team) => team.id === id)) ?? null;
  }

  /** @param {string} teamId */
  chooseTeam(teamId) {
    const opponent = this.roster.opponent(teamId);
    remember("teams", [teamId, ...chosenTeams().filter((id) => id !== teamId && id !== opponent)]);
  }

  /**
   * The evidence for a kind of advice, if it passed its test. Advice without any is not shown.
   * @param {string} name
   */
  proven(name) {
    return this.evidence.find((evidence) => evidence.name === name && evidence.passed);
  }

  /** @param {GameEvent | Status} message */
  #receive(message) {
    if (message.type === "status") {
      if (!this.status?.caught_up) this.caughtUpAt = Date.now();
      this.status = message;
      this.statusAt = Date.now();
      if (message.caught_up) this.#refreshSummary();
      this.#fire("status");
    } else if (message.type === "tick") {
      this.#addTick(message);
    } else if (message.type === "touch") {
      this.possessions.get(message.possession)?.handlers.add(message.player_id);
    } else {
      this.#addPlay(message);
    }
  }

  /** @param {Tick} tick */
  #addTick(tick) {
    if (this.ticks.at(-1)?.possession !== tick.possession) this.ticks = [];
    if (this.ticks.push(tick) > MOST_TICKS) this.ticks.shift();
    // The one tick that a catch-up brings may be minutes old, so it does not make the picture live.
    if (this.status?.caught_up) this.tickAt = Date.now();
    this.#fire("tick");
  }

  /** @param {Possession | Incident} play */
  #addPlay(play) {
    const known = this.possessions.get(play.possession);
    if (play.type === "possession") {
      // An end is stamped with the frame that settled it, which can be in the next period.
      const { period, incidents, handlers } = known ?? { ...play, incidents: [], handlers: new Set() };
      this.possessions.set(play.possession, { ...play, period, incidents, handlers });
    } else if (play.phase === "end") {
      known?.incidents.push(play);
    } else return;
    this.#fire("plays");
  }

  /** The summary is fetched whichever view is open, so that it is there when the network is not. */
  async #refreshSummary() {
    const asked = { seq: this.stream.seq, at: Date.now() };
    const due = asked.at - this.tickAt > BREAK_MS || asked.at - this.#summarised.at > SUMMARY_PAUSE_MS;
    if (this.#fetching || asked.seq === this.#summarised.seq || !due) return;
    this.#fetching = true;
    try {
      const summary = await getJson(`${gamePath(this.id)}/summary`);
      if (!this.#evidenceAsked) this.evidence = await getJson("/v1/advice").catch(() => this.evidence);
      if (this.#closed) return;
      [this.summary, this.#evidenceAsked] = [summary, true];
      remember("game", { info: this.info, summary, evidence: this.evidence });
      this.#summarised = asked;
      this.#fire("summary");
    } catch {
      // The next status tries again.
    } finally {
      this.#fetching = false;
    }
  }

  /** @param {"tick" | "status" | "plays" | "summary" | "reset"} change */
  #fire(change) {
    this.dispatchEvent(new Event(change));
  }
}

/** @returns {{info: GameInfo, summary: Summary, evidence: Evidence[]} | null} the game last watched */
export const savedGame = () => recall("game", null);

/** @returns {string[]} */
const chosenTeams = () => recall("teams", []);
