import { age } from "../words.js";

/** @import {Game} from "./game.js" */

const CONNECTING_SECONDS = 1.5;
const FRAME_SILENCE_SECONDS = 1; // two frames of the slowest feed
const TICK_SILENCE_SECONDS = 1.5;

/**
 * Whether what is on screen is happening now and, if not, whose fault that is.
 * @param {Game} game
 * @returns {{state: "connecting" | "offline" | "ended" | "problem" | "stopped" | "dead-ball" | "live", text: string}}
 */
export function freshness({ status, statusAt, tickAt, caughtUpAt, stream }) {
  const since = (/** @type {number} */ moment) => (Date.now() - moment) / 1000;
  if (!status && since(stream.heardAt) < CONNECTING_SECONDS)
    return { state: "connecting", text: "Connecting" };
  if (!status || !stream.online) {
    return { state: "offline", text: `${stream.outage} · ${age(since(stream.heardAt))}` };
  }
  if (status.feed === "ended") return { state: "ended", text: "Final" };
  if (status.problem && status.feed === "live") return { state: "problem", text: "Feed at fault" };
  if (since(tickAt) < TICK_SILENCE_SECONDS) return { state: "live", text: "Live" };
  if (status.feed === "unknown") return { state: "stopped", text: "Server trouble" };
  if (status.age == null) return { state: "stopped", text: "Waiting for the feed" };
  if (status.feed === "stopped" || status.age > FRAME_SILENCE_SECONDS) {
    return { state: "stopped", text: `Feed stopped · ${age(status.age + since(statusAt))}` };
  }
  // Ticks have ceased. Only a frame that came well after the last of them shows that the feed has not.
  const framesGoOn =
    (statusAt - Math.max(tickAt, caughtUpAt)) / 1000 - status.age > FRAME_SILENCE_SECONDS / 2;
  return framesGoOn ? { state: "dead-ball", text: "Dead ball" } : { state: "connecting", text: "Waiting" };
}
