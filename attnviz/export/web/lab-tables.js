// Draws the printed numbers as tables, each shrunk to fit its column, or else scrolling within it.

/** The followed word's scores and weights, over its output. */
function summary(id, tables, tokens, follow) {
  const rows = ["scores", "scaled", "weights"].filter((name) => !tables[name].same).map((name) =>
    element("tr", { data: { table: name } },
      element("th", { scope: "row", className: "name" }, styled(tables[name].name)), cells(tables[name], follow)),
  );
  const output = element("span", { dir: "ltr", data: { table: "output" } }, `[${tables.output.rows[follow].join(LAB.separator)}]`);
  return element("div", { className: "summary" },
    scrolling(`${id}-summary`, element("table", {}, heading(tokens), rows)),
    element("p", { className: "result" }, element("small", {}, labels.output_of, word(tokens[follow])), output),
    aside(tables.weights.rounding[follow]),
  );
}

function matrices(id, tables, names, tokens, follow) {
  const drawn = names.filter((name) => names.length === 1 || !tables[name].same).map((name) => {
    const table = tables[name];
    const shape = element("small", {}, `${table.rows.length} × ${table.rows[0].length}`);
    const rows = table.rows.map((_, i) =>
      element("tr", { className: table.wordRows && i === follow ? "followed" : "" },
        table.wordRows && label(tokens, i, "row"), cells(table, i)),
    );
    const made = element("table", { style: colourOf(table), data: { table: name } },
      element("caption", {}, styled(table.name), shape), table.wordColumns && heading(tokens), rows);
    return scrolling(`${id}-${name}`, made);
  });
  const rounded = names.some((name) => tables[name].rounding?.some(Boolean));
  return [element("div", { className: "tables" }, drawn), aside(rounded && labels.rounded_rows)];
}

const colourOf = (table) => ({ "--role": `var(--${table.role})` });
const word = (token) => element("bdi", {}, token);
const label = (tokens, index, scope) =>
  element("th", { scope, title: tokens[index] }, element("small", {}, `${index + 1} `), word(tokens[index]));
const heading = (tokens) => element("tr", {}, element("th"), tokens.map((_, j) => label(tokens, j, "col")));
const aside = (text) => text && element("p", { className: "aside", dir: "auto" }, text);
const scrolling = (id, table) => element("div", { id, className: "scroll", onscroll: markHidden }, table);

function cells(table, row) {
  return table.rows[row].map((text, column) => {
    const [fill, ink] = table.colours?.[row][column] ?? [];
    return element("td", { style: fill ? { "--fill": fill, color: ink } : colourOf(table) }, text);
  });
}

const scrollers = () => [...document.querySelectorAll(".scroll")];

/** Tell the style sheet how many ems wide each table is, so that it can choose a size that fits. */
function fitTables() {
  const tables = scrollers().map((box) => box.firstChild);
  const ems = tables.map((table) => table.offsetWidth / parseFloat(getComputedStyle(table).fontSize));
  tables.forEach((table, index) => table.style.setProperty("--ems", ems[index]));
  markHidden();
}

/** A table with more to the right fades out there, and the keyboard can reach it to scroll it. */
function markHidden() {
  for (const box of scrollers()) {
    const spare = box.scrollWidth - box.clientWidth;
    box.classList.toggle("more", spare - box.scrollLeft > 1);
    box.tabIndex = spare > 1 ? 0 : -1;
  }
}
