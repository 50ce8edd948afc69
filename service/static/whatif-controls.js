// The sliders and choices of the what-if page, and the policy that they stand for.

import { el, segmented } from "./dom.js";

export const REGIONS = {
  rim: "Rim",
  paint: "Paint",
  midrange: "Mid-range",
  corner_three: "Corner three",
  arc_three: "Arc three",
};
const CLOCKS = { any: [0, 24], early: [10, 24], late: [0, 10] };
const SEARCH_WITHIN = 0.2;

/** @param {number} scale */
export const percent = (scale) =>
  `${scale > 1 ? "+" : scale < 1 ? "−" : ""}${Math.round(Math.abs(scale - 1) * 100)}%`;

/**
 * @param {string[]} players
 * @param {(policy: object) => void} onChange
 */
export function policyControls(players, onChange) {
  /** @type {Record<string, number>} */
  const scales = {};
  const chosen = { shooter: "", pressure: "any", clock: "any", target: players[0], out: "", search: "off" };

  function policy() {
    const who = {
      player: chosen.shooter ? [chosen.shooter] : [],
      pressure: chosen.pressure === "any" ? null : chosen.pressure,
      shot_clock: CLOCKS[/** @type {keyof CLOCKS} */ (chosen.clock)],
    };
    const moved = (/** @type {string} */ name) => (scales[name] ?? 1) !== 1;
    return {
      shots: Object.keys(REGIONS)
        .filter(moved)
        .map((region) => ({ ...who, region, scale: scales[region] })),
      passes: moved("passes") ? [{ to: chosen.target, scale: scales.passes }] : [],
      out: chosen.out ? [{ player: chosen.out }] : [],
      search: chosen.search === "off" ? null : { within: SEARCH_WITHIN, by: chosen.search },
    };
  }

  /** @param {keyof chosen} key */
  const choose = (key) => (/** @type {string} */ value) => {
    chosen[key] = value;
    onChange(policy());
  };

  /** @param {string} name @param {string} label */
  function slider(name, label) {
    const shown = el("output", { "aria-hidden": "true" }, percent(1));
    const input = el("input", { type: "range", min: -100, max: 100, step: 5, value: 0, "aria-label": label });
    const row = el("label", { class: "slider" }, label, input, shown);
    input.oninput = () => {
      scales[name] = 1 + input.valueAsNumber / 100;
      shown.value = input.ariaValueText = percent(scales[name]);
      row.classList.toggle("moved", scales[name] !== 1);
      onChange(policy());
    };
    return row;
  }

  /** @param {keyof chosen} key @param {string} label @param {string} [nobody] */
  function playerChoice(key, label, nobody) {
    const options = players.map((name) => el("option", { value: name }, name));
    const select = el(
      "select",
      { "aria-label": label },
      nobody && el("option", { value: "" }, nobody),
      options,
    );
    select.onchange = () => choose(key)(select.value);
    return select;
  }

  /** @type {(key: keyof chosen, label: string, choices: Record<string, string>) => HTMLElement} */
  const buttons = (key, label, choices) =>
    segmented(label, Object.entries(choices), chosen[key], choose(key));

  return [
    el("h3", null, "Chance of shooting"),
    ...Object.entries(REGIONS).map(([region, label]) => slider(region, label)),
    playerChoice("shooter", "Shooter", "Every player"),
    buttons("pressure", "Pressure", { any: "Any shot", contested: "Contested", open: "Open" }),
    buttons("clock", "Shot clock", { any: "Any clock", early: "Over 10 s", late: "Last 10 s" }),
    el("h3", null, "Passes to · out of the lineup"),
    el(
      "div",
      { class: "pair" },
      playerChoice("target", "Passes to"),
      playerChoice("out", "Out", "Nobody out"),
    ),
    slider("passes", "His passes"),
    el("h3", null, `Find the best change within ±${100 * SEARCH_WITHIN}%`),
    buttons("search", "Search", { off: "Off", situation: "By situation", player: "By player" }),
  ];
}
