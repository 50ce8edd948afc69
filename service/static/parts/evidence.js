import { el } from "../dom.js";

/** @import {Evidence} from "openapi" */

/**
 * A button that opens the test which a kind of advice passed.
 * @param {Evidence} evidence
 */
export function evidenceButton(evidence) {
  return el("button", { class: "button", onclick: () => open(evidence) }, "Evidence");
}

/** @param {Evidence} evidence */
function open({ claim, tested_on: testedOn, rows }) {
  const figure = (/** @type {number} */ value) =>
    value.toFixed(Number.isInteger(value) ? 0 : 2).replace("-", "−");
  const lines = rows.map(({ label, value, low, high, unit }) =>
    el(
      "tr",
      null,
      el("td", null, label),
      el(
        "td",
        null,
        el("b", null, value == null ? "–" : figure(value)),
        " ",
        el("span", { class: "muted" }, unit),
      ),
      el("td", { class: "muted" }, low != null && high != null && `${figure(low)} to ${figure(high)}`),
    ),
  );
  const heads = ["", "Measured", "95% interval"].map((head) => el("th", null, head));
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { class: "card evidence", "aria-label": "Evidence", onclose: () => dialog.remove() },
    el("h3", null, "Evidence"),
    el("h2", null, claim),
    el("table", null, el("tr", null, heads), lines),
    el("p", { class: "muted" }, testedOn),
    el("button", { class: "button primary", onclick: () => dialog.close() }, "Close"),
  );
  document.body.append(dialog);
  dialog.showModal();
}
