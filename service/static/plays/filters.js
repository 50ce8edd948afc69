// What a playlist is of, and the taps that change it. Each is a link, so Back undoes it.

import { el } from "../dom.js";
import { counted } from "../words.js";
import { currentQuery, exportLink, linkWith } from "./query.js";

/** @import {Playlist} from "openapi" */

/** @type {[string, Record<string, string>][]} */
const KINDS = [
  ["Plays", {}],
  ["Possessions", { of: "possessions" }],
  ["Actions", { of: "actions" }],
  ["Shots", { of: "shots" }],
  ["Turnovers", { of: "turnovers" }],
  ["Missed opportunities", { of: "opportunities", outcome: "missed" }],
];
const OF_ANY_KIND = ["game", "team", "opponent", "period", "clock", "lineup", "opponent_lineup", "telling"];

/** @param {Playlist} playlist */
export function heading({ count, singular, of, points, games, chosen }) {
  const yields = points != null && count > 0 && `${(points / count).toFixed(2)} points a play`;
  const size = counted(count, singular, of).replace(/^\d+/, count.toLocaleString("en"));
  /** @type {(format: "xml" | "csv", label: string) => HTMLElement} */
  const download = (format, label) =>
    el("a", { class: "button", href: exportLink(format), download: true }, label);
  return [
    el(
      "h1",
      null,
      size,
      el("small", null, [yields, games > 1 && `${games} games`].filter(Boolean).join(" · ")),
    ),
    chips(chosen),
    count > 0 && el("div", { class: "exports" }, download("xml", "Sportscode"), download("csv", "CSV")),
  ];
}

/** A query that was refused has no words, so its filters are shown as they were given. */
export function refusedHeading() {
  const query = currentQuery();
  const given = [...new Set(query.keys())].map((name) => ({
    label: `${name}: ${query.getAll(name).join(", ")}`,
    filters: [name],
  }));
  return [el("h1", null, "Plays"), chips(given)];
}

/** @param {Playlist["chosen"]} chosen */
function chips(chosen) {
  const links = chosen.map(({ label, filters }) =>
    el(
      "a",
      { class: "button primary", href: linkWith({}, filters), "aria-label": `Remove ${label}` },
      el("span", { class: "clip" }, label),
      "×",
    ),
  );
  return el("div", { class: "chosen" }, links);
}

/** @param {Playlist["choices"]} groups */
export function choices(groups) {
  const parts = groups.map(({ title, choices }) => {
    const links = choices.map(({ label, count, filters }) =>
      el(
        "a",
        { class: "button", href: linkWith(filters) },
        el("span", { class: "clip" }, label),
        el("small", null, count.toLocaleString("en")),
      ),
    );
    return el("section", { "aria-label": title }, el("h3", null, title), el("div", null, links));
  });
  return [el("div", { class: "find" }, kindChoice(), playerSearch()), ...parts];
}

function kindChoice() {
  const query = currentQuery();
  const current = KINDS.findLastIndex(([, filters]) =>
    Object.entries({ of: "plays", ...filters }).every(
      ([name, value]) => (query.get(name) ?? "plays") === value,
    ),
  );
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    const particular = [...query.keys()].filter((name) => !OF_ANY_KIND.includes(name));
    location.hash = linkWith(KINDS[Number(target.value)][1], particular);
  };
  return el(
    "select",
    { "aria-label": "What to list", onchange },
    current < 0 && el("option", { selected: true, disabled: true }, "List…"),
    KINDS.map(([label], index) => el("option", { value: index, selected: index === current }, label)),
  );
}

function playerSearch() {
  const name = el("input", {
    type: "text",
    placeholder: "Player",
    "aria-label": "Find a player",
    enterkeyhint: "search",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
    required: true,
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = linkWith({ player: name.value.trim() }, ["role"]);
  };
  return el("form", { onsubmit }, name);
}
