// What shows in place of a game.

import { getJson, signIn } from "../api.js";
import { el, fill, setText } from "../dom.js";
import { linkTo } from "../route.js";
import { when } from "../words.js";

/** @import {GameInfo, Status, Team} from "../types.js" */

const FEED_STATES = {
  waiting: "Waiting",
  live: "Live",
  stopped: "Feed stopped",
  ended: "Final",
  unknown: "",
};

/** @param {string | undefined} gameId the one that the address asks for */
export function noGame(gameId) {
  const url = location.origin.replace(/^http/, "ws");
  const feed = `weakside feed GAME_FILE --url ${url}${gameId ? ` --game ${gameId}` : ""}`;
  return el(
    "div",
    { class: "notice" },
    el("h1", null, gameId ? `Game ${gameId} has not started` : "No game yet"),
    el(
      "p",
      { class: "muted" },
      "This page will start by itself when a feed connects. To play a recorded game:",
    ),
    el("code", null, feed),
    el("p", { class: "muted" }, "Or, with no tracking at hand, start the service with a synthetic one:"),
    el("code", null, "weakside demo"),
  );
}

export function unreachable() {
  return el(
    "div",
    { class: "notice" },
    el("h1", null, "Tablet offline"),
    el("p", { class: "muted" }, "The service cannot be reached. This page keeps trying."),
  );
}

/** @param {() => void} onSignedIn */
export function signInForm(onSignedIn) {
  const token = el("input", {
    type: "password",
    "aria-label": "View token",
    autocomplete: "off",
    required: true,
  });
  const trouble = el("p", { role: "alert" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    signIn(token.value.trim()).then(onSignedIn, () => setText(trouble, "That token was not accepted."));
  };
  return el(
    "form",
    { class: "notice", onsubmit },
    el("h1", null, "Sign this tablet in"),
    el(
      "p",
      { class: "muted" },
      "Scan the QR code that the service printed when it started, or enter the view token.",
    ),
    el("div", { class: "bar" }, token, el("button", { class: "button primary" }, "Sign in")),
    trouble,
  );
}

export function gamesView() {
  const list = el("ol");
  const name = (/** @type {Team} */ team) => team.name || team.abbreviation || team.id;
  /** @param {GameInfo & Status} game */
  const row = (game) => {
    const title = el("span", null, `${name(game.away)} at ${name(game.home)}`);
    const detail = [
      game.id,
      new Date(game.created * 1000).toLocaleDateString(),
      game.synthetic && "synthetic",
    ];
    const clock = game.feed === "live" ? ` · ${when(game.period, game.game_clock)}` : "";
    const link = el(
      "a",
      { class: "line", href: linkTo({ view: game.feed === "ended" ? "timeout" : "live", game: game.id }) },
      el("span", { class: "statement" }, title, el("small", null, detail.filter(Boolean).join(" · "))),
      el("b", null, FEED_STATES[game.feed] + clock),
    );
    return el("li", null, link);
  };
  getJson("/v1/games").then(
    ({ games }) => fill(list, games.length ? games.map(row) : el("li", { class: "empty" }, "No game yet.")),
    () => fill(list, el("li", { class: "empty" }, "The list cannot be reached.")),
  );
  return el("section", { class: "card games" }, el("h2", null, "Games"), list);
}
