// The head browser: every head of a trained model as a heat map, ranked by what a word attends to.
import { byId, dialog, h, pills, problem, roving } from "./dom.js";
import { ask, offers, redraw, state } from "./link.js";

const RANKED = 8;
const ANY = -1;
const asked = { model: "openai-community/gpt2", sentence: "The animal didn't cross the street because it was too tired" };
let reading = null; // the model and sentence that were read, with `words`, `sinks` and `weights`
let follow = ANY;
let target = ANY;
let pointed = null; // [layer, head]
let keep = true;
let doing = "";
let refusal = "";

async function busy(what, name, body) {
  if (doing) return undefined;
  [doing, refusal] = [what, ""];
  redraw();
  const { result, error } = await ask(name, body);
  [doing, refusal] = ["", error];
  redraw();
  return result;
}

async function read(event) {
  event.preventDefault();
  const request = { ...asked };
  const found = await busy("Reading… A model is downloaded the first time.", "heads", request);
  if (found) [reading, follow, target, pointed] = [{ ...request, ...found }, ANY, ANY, null];
}

async function capture(layer, head) {
  if (follow === ANY) return ((refusal = "Choose the word to follow first."), redraw());
  const { model, sentence } = reading;
  const request = { model, sentence, layer, head, follow, expect: target === ANY ? null : target, keep };
  if (await busy("Capturing…", "capture", request)) byId("heads").close();
}

/** With no target, by the most that any other word gets. A head at rest looks at a sink. */
function ranking() {
  const others = [...reading.words.keys()].filter((it) => it !== follow && !reading.sinks.includes(it));
  const candidates = target !== ANY ? [target] : others.length ? others : [follow];
  const all = reading.weights.flatMap((heads, layer) =>
    heads.map((weights, head) => {
      const word = candidates.reduce((best, it) => (weights[follow][it] > weights[follow][best] ? it : best));
      return { layer, head, word, weight: weights[follow][word] };
    }));
  return all.sort((one, other) => other.weight - one.weight).slice(0, RANKED);
}

/** A pixel for each weight. A sink is dimmed, or it would be all there is to see. */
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
  const hint = follow === ANY ? "Choose a word to rank the heads by what it attends to." : "Choose a head to capture it into the lesson.";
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
  if (offers.no_heads) return dialog("heads", "Heads of a trained model", h("p.quiet", {}, offers.no_heads));
  const box = (name) => h("input", { id: name, required: true, autofocus: name === "sentence", spellcheck: false, value: asked[name], placeholder: name, "aria-label": name, oninput: (event) => void (asked[name] = event.target.value) });
  return dialog("heads", "Heads of a trained model",
    h("form.pair", { onsubmit: read }, box("model"), box("sentence"), h("button.primary", { id: "read" }, "Read")),
    doing && h("p.quiet", { role: "status" }, doing),
    problem(refusal),
    reading && browser());
}
