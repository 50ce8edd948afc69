import { el } from "../dom.js";

/**
 * Copies a link, and shows it. An installed page has no address bar, and one on plain HTTP no clipboard API.
 * @param {string} link
 */
export function share(link) {
  const text = el("input", { type: "text", readonly: true, value: link, "aria-label": "Link" });
  const title = el("h2");
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { class: "card", "aria-label": "Link to this moment", onclose: () => dialog.remove() },
    title,
    text,
    el("button", { class: "button primary", onclick: () => dialog.close() }, "Close"),
  );
  document.body.append(dialog);
  dialog.showModal();
  text.select();
  title.textContent = document.execCommand("copy") ? "Link copied" : "Copy this link";
}
