// The what-if page: sliders make a policy, and the service says what it would yield.
// The team and the settings live in the address.

import { askWhatIf, getGame, getTeams, isOutage, outageName, Refusal, signIn, takeToken } from "../api.js";
import { el, fill } from "../dom.js";
import { ourTeamIn } from "../game/choice.js";
import { showTabs } from "../parts/nav.js";
import { currentRoute, linkTo } from "../route.js";
import { byId, clearAnswer, showAnswer } from "./answer.js";
import { policyControls } from "./controls.js";
import { asToml, policyOf, settled } from "./policy.js";

/** @import {TeamChoice} from "openapi" */
/** @import {Settings} from "./policy.js" */

const SEASONS = 500;
const SETTLE_MS = 250; // seasons are simulated once the sliders have rested this long
const RETRY_MS = 1500;

const teamChoice = /** @type {HTMLSelectElement} */ (byId("team"));
const message = byId("message");
const game = new URLSearchParams(location.search).get("game");
let token = takeToken();

/** @type {TeamChoice[]} */
let teams = [];
/** @type {TeamChoice} */
let team;
/** @type {Settings} */
let settings = {};
let asking = false;
let timer = 0;

/**
 * One question is in flight at a time, and then the newest is asked, so a drag never builds a queue.
 * @param {number} [seasons]
 */
async function ask(seasons = 0) {
  clearTimeout(timer);
  if (!seasons) byId("answer").ariaBusy = "true";
  if (asking) return;
  asking = true;
  const [asked, whose] = [settings, team];
  const { search, ...byHand } = policyOf(asked);
  const changed = Object.values(byHand).some((rules) => rules.length > 0);
  try {
    const answer = await askWhatIf({ team: whose.id, policy: { ...byHand, search }, seasons });
    const unsearched =
      search && changed ? await askWhatIf({ team: whose.id, policy: byHand, seasons: 0 }) : null;
    if (whose === team) showAnswer(answer, unsearched, asked.out);
    tell(null);
    if (!seasons) timer = setTimeout(ask, SETTLE_MS, SEASONS);
  } catch (error) {
    tell(error);
    if (isOutage(error)) timer = setTimeout(ask, RETRY_MS);
  }
  asking = false;
  if (asked !== settings) ask();
  else byId("answer").ariaBusy = "false";
}

/** @param {unknown} error */
function tell(error) {
  message.hidden = !error;
  message.classList.add("refused");
  byId("answer").classList.toggle("stale", Boolean(error));
  if (!(error instanceof Refusal) || isOutage(error))
    message.textContent = `${outageName(error)}. Trying again.`;
  else if (error.status === 401) message.textContent = "Sign in on the Live page first.";
  else message.textContent = error.message.charAt(0).toUpperCase() + error.message.slice(1);
}

/**
 * @param {string} key
 * @param {string} value
 * @param {boolean} [dragging] Safari refuses over 100 changes of address in 30 s, so a drag makes one
 */
function change(key, value, dragging) {
  const next = settled({ ...settings, [key]: value }, team.players);
  if (JSON.stringify(next) !== JSON.stringify(settings)) {
    settings = next;
    ask();
  }
  if (!dragging) writeAddress();
  if (key !== "out") return;
  fill(byId("controls"), policyControls(team.players, settings, change));
  byId("controls")
    .querySelector(/** @type {"select"} */ ("select[name=out]"))
    ?.focus();
}

const writeAddress = () => history.replaceState(null, "", linkTo({ team: team.id, ...settings }));

/** @param {Partial<Settings>} given */
function begin(given) {
  const chosen = teams.find(({ id }) => id === given.team) ?? team ?? teams[0];
  if (chosen !== team) clearAnswer();
  [team, settings] = [chosen, settled(given, chosen.players)];
  teamChoice.value = team.id;
  fill(byId("controls"), policyControls(team.players, settings, change));
  writeAddress();
  ask();
}

function save() {
  const file = new Blob([asToml(policyOf(settings))], { type: "application/toml" });
  const href = URL.createObjectURL(file);
  el("a", { href, download: `${team.name} policy.toml` }).click();
}

async function start() {
  try {
    if (token) await signIn(token).catch((error) => isOutage(error) && Promise.reject(error));
    token = null;
    ({ teams } = await getTeams());
  } catch (error) {
    // Reading a whole season for the first time outlasts a request, but the service carries on with it.
    if (!(error instanceof DOMException)) tell(error);
    return void setTimeout(start, RETRY_MS);
  }
  const info = game ? await getGame(game).catch(() => null) : null;
  message.hidden = true;
  fill(
    teamChoice,
    teams.map(({ id, name }) => el("option", { value: id }, name)),
  );
  teamChoice.onchange = byId("reset").onclick = () => begin({ team: teamChoice.value });
  byId("save").onclick = save;
  addEventListener("hashchange", () => begin(currentRoute()));
  for (const part of document.querySelectorAll("main, header [hidden]")) part.removeAttribute("hidden");
  begin({ team: info ? (ourTeamIn(info) ?? info.home.id) : "", ...currentRoute() });
}

showTabs("whatif", game ?? undefined);
start();
