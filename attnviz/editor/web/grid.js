// A table of numbers that moves and takes a paste as a spreadsheet does. Each cell is saved by itself.
import { h, icon, keys } from "./dom.js";
import { control, drafts, save, set, shown, type } from "./drafts.js";

export function grid(field) {
  const rows = field.value.map((entries, row) =>
    h("tr", { key: field.words[row] ?? row, is: { drawn: field.drawn[row] } },
      field.words.length > 0 && h("th", { scope: "row" }, field.words[row]),
      entries.map((_, column) => cellBox(field, row, column))));
  return [
    h("div.grid", { tabIndex: -1 }, h("table", { "--columns": field.value[0].length }, h("tbody", {}, rows))),
    field.sizes.length > 0 && h("div.sizes", {}, field.sizes.map((name, side) => name && resizer(field, name, side))),
  ];
}

export function gridNote({ file, drawn }) {
  if (file) return `from ${file}; an edit copies it in`;
  return drawn.every(Boolean) ? "drawn from the seed" : drawn.some(Boolean) && "dashed rows are drawn";
}

function cellBox(field, row, column) {
  const place = [field.words[row] ?? row, column]; // a word keeps its row when the sentence changes
  const cell = { id: `${field.id} ${place}`, name: field.id, key: field.key, value: field.value[row][column] };
  const text = shown(cell);
  const onpaste = (event) => {
    const pasted = event.clipboardData.getData("text/plain");
    if (!/[\s[,;]/.test(pasted.trim())) return; // a plain number goes in as if it were typed
    event.preventDefault();
    set(cell, undefined, { cell: place, pasted });
  };
  return h("td", {}, h("input", {
    ...control(cell),
    key: "cell",
    id: row || column ? `${field.id}-${row}-${column}` : field.id,
    value: text,
    tabIndex: row || column ? -1 : 0,
    autocomplete: "off",
    "aria-label": `${field.label}, ${field.words[row] ?? `row ${row + 1}`}, column ${column + 1}`,
    onfocus: ({ target }) => target.select(),
    after: (input) => {
      const isReformatted = input.last !== text && !drafts.get(cell.id)?.value; // as 2.5 becomes 2.50
      if (isReformatted && input === document.activeElement) input.select();
      input.last = text;
    },
    oninput: ({ target: { value } }) => type(cell, value, { cell: place, typed: value }),
    onpaste,
    onkeydown: moves(cell, row, column),
  }));
}

function moves(cell, row, column) {
  const go = (down, across) => ({ target }) => {
    const isLeaving = across < 0 ? target.selectionStart === 0 : target.selectionEnd === target.value.length;
    if (across && !isLeaving) return false;
    target.closest("table").rows[row + down]?.querySelectorAll("input")[column + across]?.focus();
  };
  const Enter = ({ target }) => (save(cell, true), target.select());
  return keys({ Enter, ArrowUp: go(-1, 0), ArrowDown: go(1, 0), ArrowLeft: go(0, -1), ArrowRight: go(0, 1) });
}

/** Buttons that add or remove the last row (side 0) or column (side 1), here and in the tables that share it. */
function resizer(field, name, side) {
  const resize = (by) => () => set(field, undefined, { resize: side ? [0, by] : [by, 0] });
  const count = side ? field.value[0].length : field.value.length;
  return h("span.pair", {},
    h("small", {}, side ? "columns" : "rows"),
    icon("−", `Remove the last ${name}`, { disabled: count < 2, onclick: resize(-1) }),
    icon("+", `Add a ${name}`, { onclick: resize(1) }));
}
