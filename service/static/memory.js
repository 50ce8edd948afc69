// What the tablet remembers between visits. Where storage is full or forbidden, it lasts as long as the page.

/** @type {Map<string, any>} */
const thisVisit = new Map();
const PREFIX = "weakside.1."; // with the version of what is stored

/**
 * @template Value
 * @param {string} key
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(key, otherwise) {
  try {
    if (!thisVisit.has(key)) thisVisit.set(key, JSON.parse(localStorage.getItem(PREFIX + key) ?? "null"));
  } catch {
    thisVisit.set(key, null);
  }
  return thisVisit.get(key) ?? otherwise;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  thisVisit.set(key, value);
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // It is still in `thisVisit`.
  }
}
