// A table of numbers that moves and takes a paste as a spreadsheet does.
import { h, keys } from "./dom.js";
import { control, drafts, refuse, save, set, shown, type } from "./drafts.js";
import { ask } from "./link.js";

export function grid(field) {
  const cells = shown(field);
  const words = drafts.get(field.id)?.change?.words ?? field.words;
  const cell = (text, row, column) =>
    h("td", {}, h("input", {
      ...control(field),
      id: row || column ? `${field.id}-${row}-${column}` : field.id,
      value: text,
      "aria-invalid": Boolean(drafts.get(field.id)?.error) && text !== field.value[row]?.[column],
      tabIndex: row || column ? -1 : 0,
      autocomplete: "off",
      "aria-label": `${field.label}, ${words[row] ?? `row ${row + 1}`}, column ${column + 1}`,
      onfocus: ({ target }) => target.select(),
      after: (input) => {
        const isReformatted = input.last !== text && !drafts.has(field.id); // as 2.5 becomes 2.50
        if (isReformatted && input === document.activeElement) input.select();
        input.last = text;
      },
      oninput: ({ target }) => {
        const next = overlaid(cells, [[target.value]], row, column);
        type(field, next, { cells: next, words });
      },
      onpaste: (event) => paste(event, field, words, row, column),
      onkeydown: moves(field, row, column),
    }));
  const rows = cells.map((entries, row) =>
    h("tr", { is: { drawn: field.drawn[row] } },
      words.length > 0 && h("th", { scope: "row" }, words[row]),
      entries.map((text, column) => cell(text, row, column))));
  return h("div.grid", { tabIndex: -1 }, h("table", { "--columns": cells[0].length }, h("tbody", {}, rows)));
}

export function gridNote({ file, drawn }) {
  if (file) return `from ${file}; an edit copies it in`;
  return drawn.every(Boolean) ? "drawn from the seed" : drawn.some(Boolean) && "dashed rows are drawn";
}

function moves(field, row, column) {
  const go = (down, across) => ({ target }) => {
    const isLeaving = across < 0 ? target.selectionStart === 0 : target.selectionEnd === target.value.length;
    if (across && !isLeaving) return false;
    target.closest("table").rows[row + down]?.querySelectorAll("input")[column + across]?.focus();
  };
  const Enter = ({ target }) => (save(field, true), target.select());
  return keys({ Enter, ArrowUp: go(-1, 0), ArrowDown: go(1, 0), ArrowLeft: go(0, -1), ArrowRight: go(0, 1) });
}

/** A block goes in at the cursor. In the first cell, one of several rows is the whole table. */
async function paste(event, field, words, row, column) {
  const text = event.clipboardData.getData("text/plain");
  if (!/[\s[,;]/.test(text.trim())) return;
  event.preventDefault();
  const { result, error } = await ask("paste", { key: field.key, text });
  if (error) return refuse(field, error);
  if (result.words.length && words.length) return set(field, result.cells, result);
  const isWhole = !row && !column && result.cells.length > 1;
  const cells = isWhole ? result.cells : overlaid(shown(field), result.cells, row, column);
  set(field, cells, { cells, words: cells.length > words.length ? [] : words });
}

function overlaid(cells, block, top, left) {
  const next = cells.map((row) => [...row]);
  block.forEach((entries, down) => {
    (next[top + down] ??= Array(left).fill("")).splice(left, entries.length, ...entries);
  });
  return next;
}
