// The service's REST API.

const PATIENCE_MS = 8000; // on a dead network a request would otherwise hang for minutes

/** The service answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} gameId */
export const gamePath = (gameId) => `/v1/games/${encodeURIComponent(gameId)}`;

/**
 * @param {string} path
 * @param {number} [patience] in milliseconds
 */
export const getJson = (path, patience = PATIENCE_MS) =>
  request(path, { signal: AbortSignal.timeout(patience) });

/**
 * @param {string} path
 * @param {unknown} body
 */
export const postJson = (path, body) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/**
 * Trades a token for a cookie. By default it is the one in the link's fragment, which is then taken out of
 * the address so that it reaches neither the history nor a shared link.
 * @param {string | null} [token]
 */
export async function signIn(token) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  token ??= fragment.get("token");
  if (!token) return;
  fragment.delete("token");
  history.replaceState(null, "", `#${fragment}`);
  await request("/v1/session", { method: "POST", headers: { Authorization: `Bearer ${token}` } });
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function request(path, options) {
  // With the cache in play, a browser holds a request back until an earlier one for that address ends.
  const response = await fetch(path, { ...options, cache: "no-store" });
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  const body = isJson ? await response.json() : null;
  if (response.ok) return body;
  throw new Refusal(response.status, body?.detail ?? response.statusText);
}
