// The what-if page: sliders make a policy, and the service says what it would yield.

import { Refusal, gamePath, getJson, postJson, signIn } from "./api.js";
import { el, fill } from "./dom.js";
import { byId, showAnswer } from "./whatif-answer.js";
import { policyControls } from "./whatif-controls.js";

/** @typedef {{id: string, name: string, players: string[]}} Team */

const SEASONS = 500;
const SETTLE_MS = 250; // seasons are simulated once the sliders have rested this long

const teamChoice = /** @type {HTMLSelectElement} */ (byId("team"));
const message = byId("message");

/** @type {{team: string, policy: object, seasons: number} | null} */
let waiting = null;
let asking = false;
let settling = 0;

/**
 * One question is in flight at a time, and only the newest waits, so a drag never builds a queue.
 * @param {object} policy
 * @param {number} seasons
 */
async function ask(policy, seasons = 0) {
  clearTimeout(settling);
  waiting = { team: teamChoice.value, policy, seasons };
  if (asking) return;
  asking = true;
  while (waiting) {
    const question = waiting;
    waiting = null;
    try {
      showAnswer(await postJson("/v1/whatif", question));
      tell(null);
      if (!waiting && !question.seasons) settling = setTimeout(ask, SETTLE_MS, question.policy, SEASONS);
    } catch (error) {
      tell(error);
    }
  }
  asking = false;
}

/** @param {unknown} error */
function tell(error) {
  message.hidden = !error;
  message.classList.add("refused");
  byId("answer").classList.toggle("stale", Boolean(error));
  if (!(error instanceof Refusal)) message.textContent = "The service cannot be reached.";
  else if (error.status === 401) message.textContent = "Sign in on the bench page first.";
  else message.textContent = error.message.charAt(0).toUpperCase() + error.message.slice(1);
}

/** @param {Team[]} teams */
function begin(teams) {
  const team = teams.find(({ id }) => id === teamChoice.value) ?? teams[0];
  fill(byId("controls"), policyControls(team.players, ask));
  ask({});
}

/**
 * Reading a whole season for the first time outlasts a request, but the service carries on with it.
 * @returns {Promise<Team[]>}
 */
async function storedTeams() {
  try {
    return (await getJson("/v1/whatif")).teams;
  } catch (error) {
    if (error instanceof DOMException && error.name === "TimeoutError") return storedTeams();
    throw error;
  }
}

async function start() {
  const game = new URLSearchParams(location.search).get("game");
  if (game) byId("back").setAttribute("href", `/#${new URLSearchParams({ game })}`);
  await signIn();
  const teams = await storedTeams();
  const home = game && (await getJson(gamePath(game)).catch(() => null))?.home.id;
  fill(
    teamChoice,
    teams.map(({ id, name }) => el("option", { value: id, selected: id === home }, name)),
  );
  teamChoice.onchange = byId("reset").onclick = () => begin(teams);
  teamChoice.hidden = /** @type {HTMLElement} */ (document.querySelector("main")).hidden = false;
  begin(teams);
}

start().catch(tell);
