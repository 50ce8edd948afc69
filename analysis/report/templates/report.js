// Sorting and searching the tables. The page reads the same without it.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

for (const figure of document.querySelectorAll("figure.table")) {
  const body = figure.querySelector("tbody");
  const headings = [...figure.querySelectorAll("th")];

  for (const heading of headings) {
    heading.addEventListener("click", () => {
      const numeric = heading.classList.contains("number");
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descending ? "descending" : "ascending";
      const sign = descending ? -1 : 1;
      const compare = (a, b) => {
        if (!numeric) return sign * a.textContent.localeCompare(b.textContent);
        // Unknown values go last in either direction.
        return !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value);
      };
      const cell = (row) => row.cells[heading.cellIndex];
      body.append(...[...body.rows].sort((a, b) => compare(cell(a), cell(b))));
    });
  }

  figure.querySelector("input")?.addEventListener("input", (event) => {
    const words = plain(event.target.value).split(/\s+/);
    for (const row of body.rows) {
      const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
}
