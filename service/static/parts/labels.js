import { el } from "../dom.js";

/**
 * @param {string} figure
 * @param {string} unit
 */
export const amount = (figure, unit) =>
  el("span", { class: `amount ${unit}` }, el("b", null, figure), el("small", null, unit));

/**
 * The mark on what only tracking has seen so far.
 * @param {boolean | null} confirmed null where no scorer will say
 */
export const unconfirmed = (confirmed) =>
  confirmed === false && el("i", { class: "unconfirmed" }, "unconfirmed");
