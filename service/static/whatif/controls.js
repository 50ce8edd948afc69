// The sliders and choices of the what-if page.

import { el, segmented } from "../dom.js";
import { CHOICES, REGIONS, scaleOf, SEARCH_WITHIN, SLIDER } from "./policy.js";

/** @import {Settings} from "./policy.js" */

/** @param {number} scale */
export const percentChange = (scale) =>
  `${scale > 1 ? "+" : scale < 1 ? "−" : ""}${Math.round(Math.abs(scale - 1) * 100)}%`;

/**
 * @param {string[]} players
 * @param {Settings} settings
 * @param {(key: string, value: string, dragging?: boolean) => void} onChange
 */
export function policyControls(players, settings, onChange) {
  /** @type {(key: string, label: string) => HTMLElement} */
  function slider(key, label) {
    const shown = el("output", { "aria-hidden": "true" });
    const input = el("input", { type: "range", ...SLIDER, value: settings[key] || 0, "aria-label": label });
    const row = el("label", { class: "slider" }, label, input, shown);
    const show = () => {
      shown.value = input.ariaValueText = percentChange(scaleOf(input.value));
      row.classList.toggle("moved", input.valueAsNumber !== 0);
    };
    input.oninput = input.onchange = ({ type }) => {
      show();
      onChange(key, input.value, type === "input");
    };
    show();
    return row;
  }

  /** @type {(key: string, label: string, nobody?: string) => HTMLElement} */
  function playerChoice(key, label, nobody) {
    const offered = players.filter((name) => key === "out" || name !== settings.out);
    const select = el(
      "select",
      { "aria-label": label, name: key },
      nobody && el("option", { value: "" }, nobody),
      offered.map((name) => el("option", { value: name, selected: name === settings[key] }, name)),
    );
    select.onchange = () => onChange(key, select.value);
    return select;
  }

  /** @type {(key: keyof CHOICES, label: string) => HTMLElement} */
  const buttons = (key, label) =>
    segmented(label, Object.entries(CHOICES[key]), settings[key], (value) => onChange(key, value));

  return [
    el("h3", null, "How often they shoot"),
    ...Object.entries(REGIONS).map(([region, label]) => slider(region, label)),
    playerChoice("shooter", "Shooter", "Every player"),
    buttons("pressure", "Pressure"),
    buttons("clock", "Shot clock"),
    el("h3", null, "Passes to · out of the lineup"),
    el(
      "div",
      { class: "pair" },
      playerChoice("target", "Passes to"),
      playerChoice("out", "Out", "Nobody out"),
    ),
    slider("passes", "His passes"),
    el("h3", null, `Find the best change within ±${100 * SEARCH_WITHIN}%`),
    buttons("search", "Search"),
  ];
}
