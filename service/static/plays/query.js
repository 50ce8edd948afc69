// The address's fragment is the query, as `GET /v1/plays` takes it, and `n` the place in its playlist.

const fragment = () => new URLSearchParams(location.hash.slice(1));

export function currentQuery() {
  const query = fragment();
  query.delete("n");
  return query;
}

/** From 0. */
export const currentPlace = () => Math.max(Math.floor(Number(fragment().get("n"))) - 1 || 0, 0);

/** @param {number} place */
export function writePlace(place) {
  const query = currentQuery();
  if (place) query.set("n", String(place + 1));
  history.replaceState(null, "", `#${query}`);
}

/**
 * A link to this query with some filters set, and others taken off.
 * @param {Record<string, string>} added
 * @param {string[]} [removed]
 */
export function linkWith(added, removed = []) {
  const query = currentQuery();
  for (const name of removed) query.delete(name);
  for (const [name, value] of Object.entries(added)) query.set(name, value);
  return `#${query}`;
}

/** @param {"xml" | "csv"} format */
export const exportLink = (format) => `/v1/plays?${currentQuery()}&format=${format}`;
