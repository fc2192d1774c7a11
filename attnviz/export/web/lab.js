// Shows precomputed states of the lesson. It looks numbers up, and works none out.
const { labels, contexts, walkthrough, sharpnesses } = LAB;
const VIEWS = ["contexts", "walkthrough"];
const STEPS = [
  { name: labels.name_x, note: labels.step_x, tables: ["x"] },
  { name: `${labels.name_q} ${labels.name_k} ${labels.name_v}`, note: labels.step_qkv, tables: ["q", "k", "v"] },
  { name: labels.name_scores, note: labels.step_scores, tables: ["scores"] },
  { name: labels.name_scaled, note: labels.step_scaled, tables: ["scaled"] },
  { name: labels.name_weights, note: labels.step_weights, tables: ["weights"] },
  { name: labels.name_output, note: labels.step_output, tables: ["weights", "v", "output"] },
];
const CHALLENGES = {
  whole: { text: labels.find_one, counts: () => true },
  disagree: { text: labels.disagree, counts: () => state.heads },
};

// Each part of the state is an index: [where it starts, how many values it has].
const SETTINGS = {
  view: [0, VIEWS.length],
  first: [contexts[0].follow, contexts[0].tokens.length],
  second: [contexts[1].follow, contexts[1].tokens.length],
  mask: [contexts[0].mask, 2],
  heads: [0, 2],
  sharpness: [LAB.sharpness, sharpnesses.length],
  tables: [0, 2],
  whole: [0, 2],
  disagree: [0, 2],
  word: [walkthrough.follow, walkthrough.tokens.length],
  causal: [walkthrough.mask, 2],
  step: [0, STEPS.length],
};
const FOLLOWS = ["first", "second"];
let state;

function read(query) {
  const given = new URLSearchParams(query);
  state = {};
  for (const [name, [start, count]] of Object.entries(SETTINGS)) {
    const value = parseInt(given.get(name));
    state[name] = value >= 0 && value < count ? value : start;
  }
  change({});
}

function change(changes) {
  Object.assign(state, changes);
  for (const [name, { counts }] of Object.entries(CHALLENGES)) {
    const met = contexts.some((sentence, side) => current(sentence)[name][state[FOLLOWS[side]]]);
    if (met && counts()) state[name] = 1;
  }
  const changed = Object.entries(state).filter(([name, value]) => value !== SETTINGS[name][0]);
  history.replaceState(null, "", `#${new URLSearchParams(changed)}`);
  const focused = document.activeElement.id;
  draw();
  byId(focused)?.focus();
}

const current = (sentence) => sentence.states[state.mask][state.sharpness];
const maskSetting = () => (state.view ? "causal" : "mask");

function draw() {
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== VIEWS[state.view];
  VIEWS.forEach((view, index) => (byId(`view-${view}`).ariaPressed = index === state.view));
  byId("mask").checked = state[maskSetting()];
  byId("second").checked = state.heads;
  byId("tables").checked = state.tables;
  byId("sharpness").value = state.sharpness;
  byId("sharpness").ariaValueText = byId("dial").textContent = sharpnesses[state.sharpness];
  byId("share").textContent = labels.share;
  byId("steps").replaceChildren(...choices("step", STEPS.map((step) => step.name)));
  byId("figure").replaceChildren(...(state.view ? [walk()] : contexts.map(context)));
  byId("challenges").replaceChildren(...Object.keys(CHALLENGES).map(challenge));
}

function choices(setting, names, className = "") {
  return names.map((name, index) => {
    const onclick = () => change({ [setting]: index });
    return element("button", { id: `${setting}-${index}`, className, ariaPressed: state[setting] === index, onclick }, name);
  });
}

function panel(name, sentence, setting, ...content) {
  const words = element("div", { className: "group", role: "group", ariaLabel: labels.follow });
  words.append(element("h2", {}, labels.follow), ...choices(setting, sentence.tokens, "word"));
  const section = element("section", {}, words, content);
  section.dataset.sentence = name;
  return section;
}

function context(sentence, index) {
  const follow = state[FOLLOWS[index]];
  const heads = current(sentence).heads.slice(0, 1 + state.heads).map((varying, head) => {
    const tables = { ...sentence.heads[head], ...varying };
    return [
      Boolean(state.heads) && element("h3", {}, LAB.heads[head]),
      summary(tables, sentence.tokens, follow),
      Boolean(state.tables) && matrices(tables, Object.keys(tables), sentence.tokens, follow),
    ];
  });
  return panel(FOLLOWS[index], sentence, FOLLOWS[index], heads);
}

function walk() {
  const tables = { ...walkthrough.heads[0], ...walkthrough.states[state.causal][0].heads[0] };
  const step = STEPS[state.step];
  const figure = matrices(tables, step.tables, walkthrough.tokens, state.word);
  return panel("walkthrough", walkthrough, "word", figure, element("p", {}, step.note));
}

/** The followed word's scores and weights, over its output. */
function summary(tables, tokens, follow) {
  const rows = ["scores", "scaled", "weights"].map((name) =>
    named(name, element("tr", {}, element("th", { scope: "row" }, title(tables[name])), cells(tables[name], follow))),
  );
  const output = named("output", element("span", {}, `[${tables.output.rows[follow].join(", ")}]`));
  return element("div", { className: "summary" },
    scrolling(element("table", {}, heading(tokens), rows)),
    element("p", { className: "result" }, element("small", {}, labels.output_of, tokens[follow]), output),
  );
}

function matrices(tables, names, tokens, follow) {
  return element("div", { className: "tables" }, names.map((name) => {
    const table = tables[name];
    const shape = element("small", {}, `${table.rows.length} × ${table.rows[0].length}`);
    const rows = table.rows.map((_, i) =>
      element("tr", { className: table.wordRows && i === follow ? "followed" : "" },
        table.wordRows && label(tokens, i, "row"), cells(table, i)),
    );
    const made = element("table", {}, element("caption", {}, title(table), shape), table.wordColumns && heading(tokens), rows);
    made.style.setProperty("--role", `var(--${table.role})`);
    return scrolling(named(name, made));
  }));
}

const title = (table) => table.name.map(([text, level]) => element({ sub: "sub", super: "sup" }[level] ?? "span", {}, text));
const label = (tokens, index, scope) => element("th", { scope, title: tokens[index] }, `${index + 1} ${tokens[index]}`);
const heading = (tokens) => element("tr", {}, element("th"), tokens.map((_, j) => label(tokens, j, "col")));
const scrolling = (table) => element("div", { className: "scroll" }, table);

function named(name, node) {
  node.dataset.table = name;
  return node;
}

function cells(table, row) {
  return table.rows[row].map((text, column) => {
    const cell = element("td", {}, text);
    cell.style.setProperty("--role", `var(--${table.role})`);
    if (table.colours) [cell.style.background, cell.style.color] = table.colours[row][column];
    return cell;
  });
}

function challenge(name) {
  const possible = contexts.some((sentence) => sentence.states.flat().some((each) => each[name].includes(true)));
  return element("li", { id: `challenge-${name}`, className: state[name] ? "done" : "" },
    CHALLENGES[name].text, !possible && ` ${labels.impossible}`);
}

VIEWS.forEach((view, index) => (byId(`view-${view}`).onclick = () => change({ view: index })));
byId("mask").onchange = ({ target }) => change({ [maskSetting()]: Number(target.checked) });
byId("second").onchange = ({ target }) => change({ heads: Number(target.checked) });
byId("tables").onchange = ({ target }) => change({ tables: Number(target.checked) });
byId("sharpness").max = sharpnesses.length - 1;
byId("sharpness").oninput = ({ target }) => change({ sharpness: target.valueAsNumber });
byId("reset").onclick = () => read({ view: state.view });
byId("share").onclick = () =>
  navigator.clipboard?.writeText(location.href).then(() => (byId("share").textContent = labels.shared));
byId("slides").hash = sessionStorage.getItem("slide") ?? "";

addEventListener("keydown", ({ key, altKey }) => {
  const step = state.step + { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[key];
  if (state.view && STEPS[step] && !altKey) change({ step });
});
addEventListener("hashchange", () => read(location.hash.slice(1)));
read(location.hash.slice(1));
