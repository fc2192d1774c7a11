// What the visible beat depends on. The server lists the fields; here is a widget for each kind.
import { byId, h, icon, keys, pills, problem } from "./dom.js";
import { control, discard, draftsOf, save, set, shown, type } from "./drafts.js";
import { grid, gridNote } from "./grid.js";
import { browseHeads } from "./heads.js";
import { redraw, state } from "./link.js";
import { changePrompt } from "./prompt.js";

const TABS = { numbers: "Numbers", words: "Words", lesson: "Lesson" };
const ROLES = { w_q: "query", query: "query", w_k: "key", keys: "key", w_v: "value", values: "value" };
const SEEDS = 1_000_000;
const chosenOutcomes = new Map(); // by the field's id
let tab = "numbers";
let heeded = null; // the notices that were there at first, or have been dismissed

export function showTab(name) {
  tab = name;
  redraw();
}

export function inspector() {
  const names = Object.keys(TABS);
  const groups = state.groups[tab];
  return h("aside", { id: "inspector", "aria-label": "What this beat depends on" },
    pills("Fields", Object.values(TABS), names.indexOf(tab), (index) => showTab(names[index])),
    h("div.groups", { key: tab, tabIndex: -1 },
      groups.length ? groups.map(group) : h("p.quiet", {}, `There are no ${tab} to change here.`),
      tab === "lesson" && state.notices.map((notice) => h("p.quiet", {}, notice))),
    news());
}

/** The notices that changes have brought since the page was opened. */
function news() {
  heeded ??= state.notices;
  const fresh = state.notices.filter((notice) => !heeded.includes(notice));
  const dismiss = () => ((heeded = state.notices), redraw());
  return h("div", { id: "news", role: "status" },
    fresh.length > 0 && [h("div", {}, fresh.map((notice) => h("p.quiet", {}, notice))), icon("×", "Dismiss", { onclick: dismiss })]);
}

function group({ id, title, fields, open }) {
  const drawn = (field) => (field.kind === "wording" ? wording(field) : row(field, WIDGETS[field.kind](field)));
  const folded = fields.filter((field) => field.folded);
  const fold = () => h("details.fold", {},
    h("summary", {}, "settings", h("small", {}, folded.map((field) => field.label).join(", "))), folded.map(drawn));
  const rows = fields.map((field) => (field.folded ? field === folded[0] && fold() : drawn(field)));
  return title ? h("details", { key: id, open }, h("summary", {}, title), rows) : h("section", { key: id }, rows);
}

function row(field, widget, note = field.kind === "grid" && gridNote(field)) {
  const reset = () => (discard(field), byId(field.id)?.focus(), set(field, undefined, {}));
  const refusal = draftsOf(field).findLast(([, draft]) => draft.error)?.[1].error;
  return h(`div.field.${field.kind}`, {
    key: field.place ?? field.id,
    "--role": `var(--${ROLES[field.key.at(-1)] ?? "ink"})`,
    onkeydown: keys({ Escape: () => discard(field) }),
  },
    h("div.label", {},
      h("label", { htmlFor: field.id }, field.label),
      h("small", {}, note),
      field.own && icon("↺", `Take ${field.id} out of the file`, { onclick: reset })),
    widget,
    problem(refusal, `${field.id}-problem`));
}

/** A text box. `meaning` turns what is typed into a change. Emptying it takes the key out of the file. */
function box(field, meaning, { tag = "input", enter = "Enter", ...more } = {}) {
  return h(tag, {
    ...control(field),
    id: field.id,
    value: shown(field) ?? "",
    placeholder: field.hint ?? "",
    autocomplete: "off",
    spellcheck: field.kind === "wording",
    dir: "auto",
    oninput: ({ target: { value } }) => type(field, value, value.trim() ? meaning(value) : {}),
    onkeydown: keys({ [enter]: () => save(field, true) }),
    ...more,
  });
}

const prose = (field) => box(field, (value) => ({ value }), { tag: "textarea", rows: 1 });
const typedText = (field) => box(field, (value) => ({ value }));
const typed = (field) => box(field, (text) => ({ typed: text }));

function lines(field) {
  const meaning = (text) => ({ value: text.split("\n").filter((line) => line.trim()) });
  const joined = { ...field, value: field.value.join("\n"), hint: field.hint || "one a line" };
  return box(joined, meaning, { tag: "textarea", enter: "Ctrl+Enter", rows: 1 });
}

/** A word is written by name, unless only its position tells it from another. */
function word(field) {
  const choose = (index) => {
    const name = field.choices[index];
    const isPlain = /\p{L}/u.test(name) && field.choices.filter((it) => it.toLowerCase() === name.toLowerCase()).length === 1;
    set(field, index, { value: isPlain ? name : index + 1 });
  };
  return pills(field.id, field.choices, shown(field), choose);
}

function seed(field) {
  const another = () => {
    const value = Math.floor(Math.random() * SEEDS);
    set(field, String(value), { value });
  };
  return [
    h("div.pair", {}, typed(field), h("button", { id: "another", onclick: another }, "Another")),
    field.idle && h("p.quiet", {}, "It draws none of these tables: all are given."),
  ];
}

/** A picture's name can be typed, or its file chosen with the browser's own dialog. */
function picture(field) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    target.value = ""; // or choosing the same file again would not count as a change
    if (file) set(field, file.name, { file });
  };
  const missing = state.missing[field.id];
  return h("div.pair", {},
    typedText({ ...field, hint: missing ? `${missing} is missing` : field.hint }),
    h("button", { onclick: () => byId(`${field.id}-file`).click() }, "Choose…"),
    h("input", { id: `${field.id}-file`, type: "file", hidden: true, accept: field.accept, onchange }));
}

/** The sentence of a capture, which changes only when a model reads another. */
const captured = (field) => [
  h("p", { dir: "auto" }, field.value),
  h("p.quiet", {}, field.model
    ? `This is the sentence of the first capture, from ${field.model}. To change it, capture a head on another sentence.`
    : "The lesson has no capture, so this is the sentence of [purpose]. Change it there, or capture a head."),
  h("div.pair", {}, h("button", { id: field.id, "aria-label": "Change the sentence", onclick: () => browseHeads(field.model, field.value) }, "Change the sentence…")),
];

/** The prompt of an inspection, which changes only when a model is run on another. */
const inspected = (field) => [
  h("p", { dir: "auto" }, field.value),
  h("p.quiet", {}, `This is the prompt that ${field.model} was given. To change it, run a model on another.`),
  h("div.pair", {}, h("button", { id: field.id, "aria-label": "Change the prompt", onclick: () => changePrompt(field.model, field.value) }, "Change the prompt…")),
];

const picker = (field, tag, read, properties, ...children) =>
  h(tag, {
    ...control(field),
    id: field.id,
    onchange: ({ target }) => set(field, target[read], { value: target[read] }),
    ...properties,
    [read]: shown(field) ?? "",
  }, children);

const option = (value, text = value) => h("option", { value }, text);

const WIDGETS = {
  text: prose,
  typed,
  lines,
  word,
  seed,
  grid,
  picture,
  captured,
  inspected,
  flag: (field) => picker(field, "input", "checked", { type: "checkbox" }),
  choice: (field) => picker(field, "select", "value", {}, field.choices.map((it) => option(it))),
  colour: (field) =>
    picker(field, "input", "value", {
      type: "color",
      oninput: ({ target: { value } }) => type(field, value, { value }),
    }),
};

/** One outcome of an entry is shown at a time: at first, the one that is on the slide. */
function wording(entry) {
  const outcome = chosenOutcomes.get(entry.id) ?? entry.holds ?? "otherwise";
  const isWhole = entry.plain && outcome === "otherwise";
  const field = {
    ...entry,
    place: entry.id,
    id: isWhole ? entry.id : `${entry.id}.${outcome}`,
    key: isWhole ? entry.key : [...entry.key, outcome],
    value: entry.value[outcome] ?? "",
    own: entry.reworded.includes(outcome),
  };
  const when = (name) => (name === "otherwise" ? name : `if ${name}`);
  const named = (name) => (entry.plain ? "always" : name === entry.holds ? `${when(name)} (as now)` : when(name));
  const further = (entry.further ?? []).filter((name) => !(name in entry.value));
  const outcomes = (further.length > 0 || !entry.plain) && h("select", {
    value: outcome,
    "aria-label": `The outcome that ${entry.label} is worded for`,
    onchange: ({ target }) => (chosenOutcomes.set(entry.id, target.value), redraw()),
  },
    Object.keys(entry.value).map((name) => option(name, named(name))),
    h("optgroup", { label: "Word another outcome" }, further.map((name) => option(name, when(name)))));
  return row(field, [prose(field), placeholders(field)], outcomes);
}

function placeholders(field) {
  const insert = (name) => {
    const box = byId(field.id);
    const isJoined = /\w/.test(box.value[box.selectionEnd] ?? "");
    box.focus();
    box.setRangeText(isJoined ? `\${${name}}` : `$${name}`, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  };
  const offered = Object.entries(field.placeholders ?? {});
  const chip = ([name, value]) =>
    h("button", { title: value, onmousedown: (event) => event.preventDefault(), onclick: () => insert(name) },
      h("b", {}, `$${name}`), value && h("span", {}, value));
  return h("div.placeholders", { role: "group", "aria-label": "Placeholders" }, offered.map(chip));
}
