// Shows precomputed states of the lesson. It looks numbers up, and works none out.
const lastVisit = memory("lab");
const maskSetting = () => (state.view ? "causal" : "mask");

function change(changes) {
  Object.assign(state, changes);
  setFragment(toLink(state));
  lastVisit.keep(toLink(state));
  challenges.forgetVerdicts();
  redraw();
}

/** Everything is drawn afresh, and then the focus and the scrolling are put back. */
function redraw() {
  const focused = document.activeElement.id;
  const scrolled = scrollers().map(({ id, scrollLeft }) => [id, scrollLeft]);
  const top = scrollY;
  drawControls();
  byId("figure").replaceChildren(...(state.view ? [walk()] : contexts.map(context)));
  fitTables();
  for (const [id, left] of scrolled) byId(id)?.scrollTo({ left });
  if (scrollY !== top) scrollTo({ top });
  byId(focused)?.focus({ preventScroll: true });
}

function drawControls() {
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== VIEWS[state.view];
  VIEWS.forEach((view, index) => (byId(`view-${view}`).ariaPressed = index === state.view));
  byId("mask").checked = state[maskSetting()];
  byId("second").checked = state.heads;
  byId("tables").checked = state.tables;
  byId("sharpness").value = state.sharpness;
  byId("sharpness").ariaValueText = byId("dial").textContent = sharpnesses[state.sharpness].text;
  byId("share").textContent = labels.share;
  byId("by-hand").hidden = true;
  byId("steps").replaceChildren(...choices("step", STEPS.map((step) => step.name)));
}

function choices(setting, names, className = "") {
  return names.map((name, index) => {
    const onclick = () => change({ [setting]: index });
    return element("button", { id: `${setting}-${index}`, className, ariaPressed: state[setting] === index, onclick }, name);
  });
}

function panel(name, sentence, setting, ...content) {
  const words = element("div", { className: "group", role: "group", ariaLabel: labels.follow, dir: "auto" },
    choices(setting, sentence.tokens, "word"));
  return element("section", { data: { sentence: name } }, element("h2", {}, labels.follow), words, content);
}

function context(sentence, index) {
  const [side, { tokens }] = [FOLLOWS[index], sentence];
  const heads = current(sentence).heads.slice(0, 1 + state.heads).map((varying, head) => {
    const [id, tables] = [`${side}-head-${head}`, { ...sentence.heads[head], ...varying }];
    return [
      state.heads && element("h3", {}, LAB.heads[head]),
      summary(id, tables, tokens, state[side]),
      state.tables && matrices(id, tables, Object.keys(tables), tokens, state[side]),
    ];
  });
  return panel(side, sentence, side, heads);
}

function walk() {
  const tables = { ...walkthrough.heads[0], ...walkthrough.states[state.causal][0].heads[0] };
  const step = STEPS[state.step];
  const figure = matrices("walkthrough", tables, step.tables, walkthrough.tokens, state.word);
  return panel("walkthrough", walkthrough, "word", element("p", { className: "note", dir: "auto" }, step.note), figure);
}

async function copyLink() {
  const link = new URL(`#${toLink(state)}`, location).href;
  try {
    await navigator.clipboard.writeText(link);
    byId("share").textContent = labels.shared;
  } catch {
    // Refused, or a page on plain http, which has no clipboard.
    byId("by-hand").hidden = false;
    byId("link").value = link;
    byId("link").focus();
    byId("link").select();
  }
}

VIEWS.forEach((view, index) => (byId(`view-${view}`).onclick = () => change({ view: index })));
byId("views").hidden = !hasBothViews;
byId("mask").onchange = ({ target }) => change({ [maskSetting()]: Number(target.checked) });
byId("second").onchange = ({ target }) => change({ heads: Number(target.checked) });
byId("tables").onchange = ({ target }) => change({ tables: Number(target.checked) });
byId("sharpness").max = sharpnesses.length - 1;
byId("sharpness").oninput = ({ target }) => change({ sharpness: target.valueAsNumber });
byId("reset").onclick = () => change(startOf(state.view));
byId("share").onclick = copyLink;

addEventListener("keydown", (event) => {
  const step = state.step + { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  const needsArrows = document.activeElement.matches("#link, .scroll[tabindex='0']");
  if (!state.view || !STEPS[step] || needsArrows || isShortcut(event)) return;
  event.preventDefault();
  change({ step });
});

const openLinked = () => change(fromLink(location.hash === RESUME ? lastVisit.recall() ?? "" : location.hash.slice(1)));
addEventListener("hashchange", openLinked);
addEventListener("resize", fitTables);
openLinked();
document.fonts.ready.then(fitTables);
