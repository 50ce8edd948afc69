// Sorting and searching the tables. The page reads the same without it.
const wordsOf = (text) =>
  text.normalize("NFD").replace(/[\p{M}'’.]/gu, "").toLowerCase().match(/[\p{L}\p{N}]+|,/gu) ?? [];

/** What a row shows, and the names in full; not the plays folded under it. Commas keep names apart. */
function textOf(row) {
  const shown = [...row.cells].filter((cell) => !cell.classList.contains("number"));
  const texts = shown.flatMap((cell) => [(cell.querySelector("summary") ?? cell).textContent, cell.title]);
  return ` ${wordsOf(texts.join(",")).join(" ")}`;
}

/** Words that stand together in some row are one name: "George Hill" is not Paul George with Solomon Hill. */
function namesIn(query, texts) {
  const names = [];
  let open = false;
  for (const word of wordsOf(query)) {
    const longer = `${names.at(-1)} ${word}`;
    if (word !== ",") {
      if (open && texts.some((text) => text.includes(longer))) names[names.length - 1] = longer;
      else names.push(` ${word}`);
    }
    open = word !== ",";
  }
  return names;
}

for (const figure of document.querySelectorAll("figure.table")) {
  const body = figure.querySelector("tbody");
  const rows = [...body.rows];
  const headings = [...figure.querySelectorAll("th:has(button)")];

  for (const heading of headings) {
    heading.addEventListener("click", () => {
      const cell = (row) => row.cells[heading.cellIndex];
      const numeric = rows.some((row) => cell(row).dataset.value);
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("number");
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descending ? "descending" : "ascending";
      const sign = descending ? -1 : 1;
      const compare = (a, b) => {
        if (!numeric) return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
        // Unknown values go last in either direction.
        return !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value);
      };
      body.append(...[...body.rows].sort((a, b) => compare(cell(a), cell(b))));
    });
  }

  const search = figure.querySelector("input");
  let texts;
  search?.addEventListener("input", () => {
    texts ??= rows.map(textOf);
    const names = namesIn(search.value, texts);
    rows.forEach((row, index) => (row.hidden = !names.every((name) => texts[index].includes(name))));
    const none = rows.every((row) => row.hidden);
    figure.querySelector(".empty").textContent = none ? `No row matches “${search.value.trim()}”.` : "";
  });
}
