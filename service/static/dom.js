// Builds elements. Strings only ever become text nodes or attribute values, so a name cannot become markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */

/**
 * `props` are attributes, but a function is a listener (`onclick`) and `--name` is a CSS variable.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | null} [props]
 * @param {...(Child | Child[])} children
 */
export function el(tag, props, ...children) {
  return fill(dress(document.createElement(tag), props), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | null} [props]
 * @param {...(Child | Child[])} children
 */
export function svg(tag, props, ...children) {
  return fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), props), ...children);
}

/**
 * Replaces an element's children, leaving out those that are null or false.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const kept = children.flat().filter((child) => child != null && child !== false);
  parent.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return parent;
}

/**
 * Like `fill`, but a link that had the keyboard's focus keeps it.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  fill(parent, ...children);
  if (!focused) return;
  const links = [...parent.querySelectorAll("a")];
  links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/**
 * Writes only what has changed, so that a steady label costs no layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => void} onChoose
 */
export function segmented(label, choices, chosen, onChoose) {
  const buttons = choices.map(([value, text], index) => {
    const onclick = () => {
      buttons.forEach((button, other) => button.setAttribute("aria-pressed", String(other === index)));
      onChoose(value);
    };
    return el("button", { type: "button", "aria-pressed": String(value === chosen), onclick }, text);
  });
  return el("div", { class: "segmented", role: "group", "aria-label": label }, buttons);
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Props | null} [props]
 */
function dress(element, props) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value == null || value === false) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}
