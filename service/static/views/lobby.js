// What shows in place of a game.

import { el } from "../dom.js";
import { linkTo } from "../route.js";

/**
 * @param {string | undefined} gameId the one that the address asks for
 * @param {boolean} existed whether this tablet has shown it
 */
export function noGame(gameId, existed) {
  if (gameId) {
    const unknown =
      "It has not started, or it was deleted. This page will start by itself if a feed connects.";
    return el(
      "div",
      { class: "notice" },
      el("h1", null, existed ? `Game ${gameId} was deleted` : `There is no game ${gameId}`),
      !existed && el("p", { class: "muted" }, unknown),
      el("a", { class: "button", href: linkTo({ view: "games" }) }, "See what is stored"),
    );
  }
  return el(
    "div",
    { class: "notice" },
    el("h1", null, "No game yet"),
    el(
      "p",
      { class: "muted" },
      "This page will start by itself when a feed connects. To play a recorded game:",
    ),
    el("code", null, `weakside feed GAME_FILE --url ${location.origin.replace(/^http/, "ws")}`),
    el("p", { class: "muted" }, "Or, with no tracking at hand, start the service with a synthetic one:"),
    el("code", null, "weakside demo"),
  );
}

/** @param {string} reason */
export function starting(reason) {
  return el(
    "div",
    { class: "notice" },
    el("h1", null, "Starting"),
    el("p", null, reason),
    el("p", { class: "muted" }, "This page will go on by itself, and feeds that connect now lose nothing."),
  );
}

/**
 * @param {string} outage
 * @param {boolean} signingIn
 */
export function unreachable(outage, signingIn) {
  const next = signingIn ? "This page will sign in as soon as it gets through." : "This page keeps trying.";
  return el("div", { class: "notice" }, el("h1", null, outage), el("p", { class: "muted" }, next));
}

/**
 * @param {"link" | "token" | undefined} refused what the service has just turned down
 * @param {(token: string) => void} onToken
 */
export function signInForm(refused, onToken) {
  const token = el("input", {
    type: "password",
    "aria-label": "View token",
    autocomplete: "off",
    required: true,
  });
  const verdict = el("p", { role: "alert" }, refused && `That ${refused} was not accepted.`);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    verdict.textContent = "Signing in…";
    onToken(token.value.trim());
  };
  if (refused === "token") requestAnimationFrame(() => token.focus());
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
    verdict,
  );
}
