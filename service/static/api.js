// The service's REST API. What each route gives is typed from its OpenAPI description.

/** @import {paths, Question} from "openapi" */

/**
 * @template {keyof paths} Route
 * @template {"get" | "post"} [Method="get"]
 * @typedef {Promise<paths[Route][Method] extends {responses: {200: {content: {"application/json": infer Body}}}}
 *   ? Body : never>} Reply
 */

// On a dead network a request would otherwise hang for minutes.
const PATIENCE_MS = 8000;
const STUDY_PATIENCE_MS = 120_000; // the first what-if reads a whole season's plays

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

/**
 * Whether asking again could help.
 * @param {unknown} error
 */
export const isOutage = (error) => !(error instanceof Refusal && error.status < 500);

/**
 * Silence is how Wi-Fi fails. A connection that is turned away, or a proxy's error, shows a network at work.
 * @param {unknown} [error]
 */
export const outageName = (error) =>
  !navigator.onLine || error instanceof DOMException ? "Tablet offline" : "Service unreachable";

/** @param {string} id */
export const gamePath = (id) => `/v1/games/${encodeURIComponent(id)}`;

/** @type {() => Reply<"/healthz">} */
export const getHealth = () => request("/healthz");

/** @type {() => Reply<"/v1/games">} */
export const getGames = () => request("/v1/games");

/** @type {(id: string, patience?: number) => Reply<"/v1/games/{game_id}">} */
export const getGame = (id, patience) => request(gamePath(id), {}, patience);

/** @type {(id: string) => Reply<"/v1/games/{game_id}/summary">} */
export const getSummary = (id) => request(`${gamePath(id)}/summary`);

/** @type {(id: string) => Reply<"/v1/games/{game_id}/box-score">} */
export const getBoxScore = (id) => request(`${gamePath(id)}/box-score`);

/** @type {(id: string, since: number) => Reply<"/v1/games/{game_id}/possessions">} */
export const getPossessions = (id, since) => request(`${gamePath(id)}/possessions?since=${since}`);

/** @type {(id: string, number: number) => Reply<"/v1/games/{game_id}/possessions/{number}">} */
export const getReplay = (id, number) => request(`${gamePath(id)}/possessions/${number}?areas=1`);

/** @type {(query: URLSearchParams, skip: number, limit: number) => Reply<"/v1/plays">} */
export const getPlays = (query, skip, limit) =>
  request(`/v1/plays?${query}&choices=1&skip=${skip}&limit=${limit}`, {}, STUDY_PATIENCE_MS);

/** @type {() => Reply<"/v1/advice">} */
export const getEvidence = () => request("/v1/advice");

/** @type {() => Reply<"/v1/whatif">} */
export const getTeams = () => request("/v1/whatif");

/** @type {(question: Pick<Question, "team" | "seasons"> & {policy: object}) => Reply<"/v1/whatif", "post">} */
export const askWhatIf = (question) =>
  request(
    "/v1/whatif",
    { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) },
    STUDY_PATIENCE_MS,
  );

/** @type {(address: string, name: string) => Promise<void>} */
export const nameSet = (address, name) =>
  request(address, { method: "POST", body: new URLSearchParams({ name }) }, STUDY_PATIENCE_MS);

/**
 * Trades a token for a cookie.
 * @param {string} token
 */
export async function signIn(token) {
  // `fetch` would refuse to send it, and that would look like an outage.
  if (/[^ -~\xa0-\xff]/.test(token)) throw new Refusal(401, "this is not a token");
  await request("/v1/session", { method: "POST", headers: { Authorization: `Bearer ${token}` } });
}

/** The token in a sign-in link. It is taken out of the address, to reach neither the history nor a shared link. */
export function takeToken() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get("token");
  fragment.delete("token");
  if (token) history.replaceState(null, "", `#${fragment}`);
  return token;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @param {number} [patience] in milliseconds
 * @returns {Promise<any>}
 */
async function request(path, options, patience = PATIENCE_MS) {
  // With the cache in play, a browser holds a request back until an earlier one for that address ends.
  const response = await fetch(path, {
    ...options,
    cache: "no-store",
    signal: AbortSignal.timeout(patience),
  });
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  const body = isJson ? await response.json() : null;
  if (response.ok) return body;
  throw new Refusal(response.status, body?.detail ?? response.statusText);
}
