// The head browser: every head of a trained model as a heat map, ranked by what a word attends to.
import { byId, dialog, h, pills, problem, roving } from "./dom.js";
import { ask, change, offers, redraw, state } from "./link.js";

const DIALOG = { id: "heads", title: "Heads of a trained model" };
const RANKED = 8;
const LEAST_WEIGHT = 0.005; // anything less would be listed as 0.00
const ANY = -1;
const asked = { model: "openai-community/gpt2", sentence: "The animal didn't cross the street because it was too tired" };
let reading = null; // the model and sentence that were read, with `words`, `sinks` and `weights`
let follow = ANY;
let target = ANY;
let pointed = null; // [layer, head]
let keep = true;
let doing = "";
let refusal = "";

/** Open the dialog on a model and a sentence that the lesson already uses. */
export function browseHeads(model, sentence) {
  Object.assign(asked, { model, sentence });
  redraw();
  byId("heads").showModal();
}

/** Send a request that may take long, and call `done` with its result before the page is drawn again. */
async function busy(what, request, done) {
  if (doing) return;
  [doing, refusal] = [what, ""];
  redraw();
  const { result, error } = await request();
  [doing, refusal] = ["", error];
  if (!error) done(result);
  redraw();
}

function read(event) {
  event.preventDefault();
  const wanted = { ...asked };
  const request = () => ((reading = null), ask("heads", wanted)); // the old sentence's words must not be clicked
  busy("Reading… A model is downloaded the first time.", request, (found) => {
    [reading, follow, target, pointed] = [{ ...wanted, ...found }, ANY, ANY, null];
  });
}

function capture(layer, head) {
  if (follow === ANY) return ((refusal = "Choose the word to follow first."), redraw());
  const { model, sentence } = reading;
  const fields = { model, sentence, layer, head, follow, expect: target === ANY ? null : target, keep };
  busy("Capturing…", () => change("capture", fields), () => byId("heads").close());
}

/** The heads that give the most weight to the chosen word, or with none chosen, to any other word.
 * A head whose largest weight is on a sink is at rest, and is left out unless that sink was chosen. */
function ranking() {
  const others = [...reading.words.keys()].filter((it) => it !== follow && !reading.sinks.includes(it));
  const candidates = target === ANY ? others : [target];
  const found = reading.weights.flatMap((heads, layer) =>
    heads.flatMap(({ [follow]: row }, head) => {
      const heaviest = row.indexOf(Math.max(...row));
      const word = candidates.toSorted((one, other) => row[other] - row[one])[0];
      const isAtRest = reading.sinks.includes(heaviest) && heaviest !== target;
      return !isAtRest && row[word] >= LEAST_WEIGHT ? [{ layer, head, word, weight: row[word] }] : [];
    }));
  return found.sort((one, other) => other.weight - one.weight).slice(0, RANKED);
}

/** Draw one pixel for each weight. A sink, where idle heads rest, is dimmed so that the rest can be seen. */
function heatMap(weights) {
  const after = (canvas) => {
    const looks = `${follow} ${state.theme}`;
    if (canvas.weights === weights && canvas.looks === looks) return;
    Object.assign(canvas, { weights, looks, width: weights.length, height: weights.length });
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(document.documentElement);
    const [plain, lit, dim] = ["--weight", "--focus", "--rule"].map((role) => style.getPropertyValue(role));
    weights.forEach((row, y) => row.forEach((weight, x) => {
      Object.assign(pen, { globalAlpha: weight, fillStyle: reading.sinks.includes(x) ? dim : y === follow ? lit : plain });
      pen.fillRect(x, y, 1, 1);
    }));
  };
  return h("canvas", { after });
}

function headButton(layer, head, properties, ...content) {
  const point = () => ((pointed = [layer, head]), redraw());
  const name = `Capture layer ${layer}, head ${head}`;
  return h("button", { value: `${layer}.${head}`, title: name, onfocus: point, onmouseenter: point, onclick: () => capture(layer, head), ...properties }, content);
}

function atlas(ranked, [shownLayer, shownHead]) {
  const count = reading.weights[0].length;
  const cell = (layer) => (weights, head) => {
    const rank = ranked.findIndex((it) => it.layer === layer && it.head === head) + 1;
    const isShown = layer === shownLayer && head === shownHead;
    const properties = { is: { ranked: rank, shown: isShown }, tabIndex: isShown ? 0 : -1, "aria-label": `Layer ${layer}, head ${head}` };
    return headButton(layer, head, properties, heatMap(weights), rank > 0 && h("b", {}, String(rank)));
  };
  return h("div", { id: "atlas", "--heads": count, onkeydown: roving("button", count) },
    h("small", {}, "head"), reading.weights[0].map((_, head) => h("small", {}, String(head))),
    reading.weights.map((heads, layer) => [h("small", {}, `layer ${layer}`), heads.map(cell(layer))]));
}

function closeUp([layer, head]) {
  const labels = (side) => h(`div.${side}`, {}, reading.words.map((it, n) => h("span", { is: { followed: side === "rows" && n === follow } }, it)));
  return h("figure", { "--words": reading.words.length },
    h("figcaption", {}, `Layer ${layer}, head ${head}`), labels("rows"), heatMap(reading.weights[layer][head]), labels("columns"));
}

function browser() {
  const ranked = follow === ANY ? [] : ranking();
  const shown = pointed ?? [ranked[0]?.layer ?? 0, ranked[0]?.head ?? 0];
  const choose = (act) => (index) => (act(index), (pointed = null), (refusal = ""), redraw());
  const entry = ({ layer, head, word, weight }) =>
    h("li", {}, headButton(layer, head, { "--share": weight },
      h("small", {}, `layer ${layer}, head ${head}`), h("span", {}, reading.words[word]), h("b", {}, weight.toFixed(2))));
  const outcome = ranked.length ? "Choose a head to capture it into the lesson." : "No head is ranked: each one rests on a dimmed word, or gives no weight to the word that you ask about.";
  const hint = follow === ANY ? "Choose a word to rank the heads by what it attends to." : outcome;
  return [
    h("div.setting.word", {}, h("span", {}, "follow"), pills("Follow", reading.words, follow, choose((it) => (follow = it)))),
    h("div.setting", {}, h("span", {}, "to"), pills("To", [...reading.words, "any other word"], target === ANY ? reading.words.length : target,
      choose((it) => (target = it < reading.words.length ? it : ANY)))),
    h("div.browser", {}, atlas(ranked, shown), closeUp(shown),
      h("div", {}, h("p.quiet", {}, hint), h("ol", { id: "ranking" }, ranked.map(entry)),
        h("label.tick", {}, h("input", { type: "checkbox", checked: keep, onchange: (event) => void (keep = event.target.checked) }), "Keep my earlier captures"))),
  ];
}

export function heads() {
  if (offers.no_heads) return dialog(DIALOG, h("p.quiet", {}, offers.no_heads));
  const box = (name) => h("input", { id: name, required: true, autofocus: name === "sentence", spellcheck: false, value: asked[name], placeholder: name, "aria-label": name, oninput: (event) => void (asked[name] = event.target.value) });
  return dialog(DIALOG,
    h("form.pair", { onsubmit: read }, box("model"), box("sentence"), h("button.primary", { id: "read" }, "Read")),
    doing && h("p.quiet", { role: "status" }, doing),
    problem(refusal),
    reading && browser());
}
