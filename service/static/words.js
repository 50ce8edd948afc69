// Numbers and clocks, as a bench reads them.

/** @param {number | null | undefined} seconds */
export function gameClock(seconds) {
  if (seconds == null) return "–:––";
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {number | null | undefined} seconds */
export const shotClock = (seconds) => (seconds == null ? "–" : String(Math.floor(seconds)));

/** @param {number | null | undefined} period */
export function periodName(period) {
  if (period == null) return "";
  return period <= 4 ? `Q${period}` : period === 5 ? "OT" : `${period - 4}OT`;
}

/**
 * @param {number | null | undefined} period
 * @param {number | null | undefined} seconds
 */
export const when = (period, seconds) => `${periodName(period)} ${gameClock(seconds)}`.trim();

/** @param {number} seconds */
export function age(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return `${Math.round(seconds / 3600)} h`;
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function signed(value, digits) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : (value < 0 ? "−" : "+") + size;
}

/**
 * The class that colours a figure. One that rounds to nothing has none.
 * @param {string} figure from `signed`
 */
export const toneOf = (figure) => ({ "+": "gain", "−": "loss" })[figure[0]] ?? "";

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;
