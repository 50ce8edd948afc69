import { getBoxScore, getEvidence, getPossessions, getSummary } from "../api.js";
import { recall, remember } from "../memory.js";
import { Roster } from "./roster.js";
import { Stream } from "./stream.js";

/** @import {BoxScore, DrawnTick, Evidence, GameView, PossessionRow, Status, Summary} from "openapi" */
/** @import {GameEvent} from "./stream.js" */

const MOST_TICKS = 200; // 40 s; older ones are fetched for a replay
const SUMMARY_PAUSE_MS = 20_000; // in live play; any break in it brings a fresh one
const BREAK_MS = 1000;
const SAVED = "game.3"; // with the version of the summary's shape
const ROWS_BACK = 2; // a play can claim a scorer's entry that the record had put in an earlier possession

/** @type {GameEvent["type"][]} those that change the record's rows */
const PLAYS = [
  "possession",
  "shot",
  "free_throw",
  "rebound",
  "turnover",
  "opportunity",
  "double_team",
  "correction",
];

/**
 * What the tablet knows of one game: its ticks from the socket, and the rest as the service's record has it.
 * It fires `tick`, `status`, `plays`, `score` and `summary` as those change, and `reset` when it must be looked
 * up afresh.
 */
export class Game extends EventTarget {
  /** @type {PossessionRow[] | null} in order; null until they have come */
  possessions = null;
  /** @type {DrawnTick[]} the latest possession's */
  ticks = [];
  /** @type {GameEvent[]} its touches, actions and opportunities */
  moves = [];
  /** @type {Status | null} */
  status = null;
  /** @type {BoxScore | null} */
  boxScore = null;
  /** @type {Evidence[]} */
  evidence = [];
  /** @type {Summary | null} */
  summary = null;
  statusAt = 0;
  tickAt = 0;
  caughtUpAt = 0;
  #rows = new Copy(() => this.#fetchRows());
  #box = new Copy(() => this.#fetchBoxScore());
  #summary = new Copy(() => this.#fetchSummary());
  #staleFrom = 0;
  #correctedInPart = false;
  /** The stream's `seq` when the summary was asked for, and the time. */
  #summarised = { seq: 0, at: 0 };
  #summaryInView = false;
  #evidenceAsked = false;
  #closed = false;

  /** @param {GameView} info */
  constructor(info) {
    super();
    this.info = info;
    this.id = info.id;
    this.roster = new Roster(info);
    const saved = savedGame();
    if (saved?.info.id === info.id && saved.info.epoch === info.epoch) {
      this.summary = saved.summary;
      this.evidence = saved.evidence;
      this.boxScore = saved.boxScore;
    }
    this.stream = new Stream(info, ["tick", "touch", "action", ...PLAYS], {
      message: (message) => this.#receive(message),
      lost: () => this.#fire("status"),
      reset: () => this.#fire("reset"),
    });
    this.#refresh();
  }

  close() {
    this.#closed = true;
    this.stream.close();
  }

  /** Why the feed gives no values, if it does not. */
  get problem() {
    return (this.status ?? this.info).problem;
  }

  /** @param {number | undefined} number */
  possession(number) {
    return this.possessions?.findLast((row) => row.possession === number);
  }

  /**
   * The evidence for a kind of advice, if it passed its test. Advice without any is not shown.
   * @param {string} name
   */
  proven(name) {
    return this.evidence.find((evidence) => evidence.name === name && evidence.passed);
  }

  /**
   * While the summary is on screen, a correction brings a fresh one even in live play.
   * @param {AbortSignal} until
   */
  keepSummaryFresh(until) {
    this.#summaryInView = true;
    until.addEventListener("abort", () => (this.#summaryInView = false));
    this.#summary.stale ||= this.stream.seq > this.#summarised.seq;
    this.#summary.refresh();
  }

  /** @param {GameEvent | Status} message */
  #receive(message) {
    if (message.type === "status") return this.#setStatus(message);
    if (message.type === "tick") return this.#addTick(message);
    if (message.type === "touch" || message.type === "action") return this.#addMove(message);
    if (message.type === "opportunity") this.#addMove(message);
    // The first fetches cover what was stored before them, and a start is not yet in the record.
    const isOpening = "phase" in message && message.phase === "start" && message.type !== "possession";
    if (!PLAYS.includes(message.type) || message.seq <= this.info.last_seq || isOpening) return;
    const corrected = message.type === "correction";
    this.#staleFrom = Math.min(this.#staleFrom, this.#firstRowOf(message) - ROWS_BACK);
    this.#correctedInPart ||= corrected;
    this.#rows.stale = true;
    this.#box.stale ||= corrected;
    this.#summary.stale ||= corrected && this.#summaryInView;
    if (this.status?.caught_up) this.#refresh();
  }

  /**
   * The first possession that a play can change. For a scorer's entry, that is the first of its period.
   * @param {GameEvent} play
   */
  #firstRowOf(play) {
    if (play.type !== "correction") return play.possession ?? 0;
    const period = play.entry?.period ?? 0;
    return this.possessions?.findLast((row) => row.period != null && row.period < period)?.possession ?? 0;
  }

  /** @param {Status} status */
  #setStatus(status) {
    const now = Date.now();
    if (!this.status?.caught_up) this.caughtUpAt = now;
    [this.status, this.statusAt] = [status, now];
    if (status.problem) this.ticks = [];
    const inBreak = now - this.tickAt > BREAK_MS;
    // An edit may have taken an entry out of an earlier period. A break has room for every row.
    if (inBreak && this.#correctedInPart)
      [this.#staleFrom, this.#rows.stale, this.#correctedInPart] = [0, true, false];
    // The summary is fetched whichever view is open, so that it is there when the network is not.
    const due = inBreak || now - this.#summarised.at > SUMMARY_PAUSE_MS;
    this.#summary.stale ||= due && this.stream.seq > this.#summarised.seq;
    if (status.caught_up) this.#refresh();
    this.#fire("status");
  }

  /** @param {DrawnTick} tick */
  #addTick(tick) {
    if (this.ticks.at(-1)?.possession !== tick.possession) this.ticks = [];
    if (this.ticks.push(tick) > MOST_TICKS) this.ticks.shift();
    // The one tick that a catch-up brings may be minutes old, so it does not make the picture live.
    if (this.status?.caught_up) this.tickAt = Date.now();
    this.#fire("tick");
  }

  /** @param {GameEvent & {possession: number}} move */
  #addMove(move) {
    this.moves = [...this.moves.filter(({ possession }) => (possession ?? 0) >= move.possession), move];
  }

  #refresh() {
    for (const copy of [this.#box, this.#rows, this.#summary]) copy.refresh();
  }

  async #fetchRows() {
    const since = Math.max(this.#staleFrom, 0);
    this.#staleFrom = Infinity;
    try {
      const { possessions } = await getPossessions(this.id, since);
      this.possessions = [
        ...(this.possessions ?? []).filter((row) => row.possession < since),
        ...possessions,
      ];
    } catch (error) {
      this.#staleFrom = Math.min(this.#staleFrom, since);
      throw error;
    }
    this.#fire("plays");
  }

  async #fetchBoxScore() {
    this.boxScore = await getBoxScore(this.id);
    this.#fire("score");
  }

  async #fetchSummary() {
    this.#summarised = { seq: Math.max(this.stream.seq, this.info.last_seq), at: Date.now() };
    const summary = await getSummary(this.id);
    if (!this.#evidenceAsked) this.evidence = await getEvidence().catch(() => this.evidence);
    if (this.#closed) return;
    [this.summary, this.#evidenceAsked] = [summary, true];
    remember(SAVED, { info: this.info, summary, evidence: this.evidence, boxScore: this.boxScore });
    this.#fire("summary");
  }

  /** @param {"tick" | "status" | "plays" | "score" | "summary" | "reset"} change */
  #fire(change) {
    this.dispatchEvent(new Event(change));
  }
}

/** Something fetched from the service, one request at a time however often it goes stale. */
class Copy {
  stale = true;
  #fetching = false;

  /** @param {() => Promise<void>} fetch */
  constructor(fetch) {
    this.fetch = fetch;
  }

  async refresh() {
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      while (this.stale) {
        this.stale = false;
        await this.fetch();
      }
    } catch {
      this.stale = true; // the next status tries again
    }
    this.#fetching = false;
  }
}

/** @returns {Pick<Game, "info" | "summary" | "evidence" | "boxScore"> | null} the game last watched */
export const savedGame = () => recall(SAVED, null);
