// The whole page, and the keys that work anywhere on it.
import { byId, h, icon, keys, patch } from "./dom.js";
import { drafts } from "./drafts.js";
import { exporting } from "./exporting.js";
import { inspector } from "./fields.js";
import { heads } from "./heads.js";
import { connect, redraw, state, step, trouble } from "./link.js";
import { adding, chapters, clock, reveal, stepBeat } from "./outline.js";
import { play, stage } from "./stage.js";

function bar() {
  const opener = (id, text, is) => h("button", { id: `open-${id}`, is, onclick: () => byId(id).showModal() }, text);
  const { state: exported, percent } = state.export;
  const refused = [...drafts].filter(([, draft]) => draft.error).map(([id]) => id);
  const unsaved = [...drafts.values()].every((it) => it.isSent) ? "saving…" : "Enter saves";
  const saved = refused.length ? `not saved: ${refused.join(", ")}` : drafts.size ? unsaved : state.problem ? "has a fault" : "saved";
  return h("header", { id: "bar" },
    h("h1", { dir: "auto" }, state.title),
    h("span", { id: "time", title: "The running time, without a voice" }, clock(state.chapters)),
    h("span", { id: "file" }, `${state.file} · `, h("span", { id: "saved", is: { refused: refused.length || state.problem } }, saved)),
    icon("↩", "Undo (Ctrl+Z)", { id: "undo", "aria-disabled": !state.undo, onclick: () => step("undo") }),
    icon("↪", "Redo (Ctrl+Shift+Z)", { id: "redo", "aria-disabled": !state.redo, onclick: () => step("redo") }),
    opener("heads", "Heads…"),
    opener("exporting", exported === "running" ? `Exporting ${percent ? `${percent}%` : "…"}` : "Export…", { primary: true }));
}

function alerts() {
  const dismiss = (change) => icon("×", "Dismiss", { onclick: () => (Object.assign(trouble, change), redraw()) });
  const caution = trouble.heeded !== state.epoch && state.caution;
  const alert = (text, ...more) => text && h("p.problem", {}, h("span", {}, text), more);
  return h("div", { id: "alerts", role: "alert" },
    alert(trouble.isCutOff),
    alert(state.problem),
    alert(caution, dismiss({ heeded: state.epoch })),
    alert(trouble.refusal, dismiss({ refusal: "" })));
}

function draw() {
  document.title = `${state.file} · attnviz`;
  document.documentElement.dataset.theme = state.theme ?? "dark";
  if (!state.chapters) return patch(document.body, alerts()); // the file has never been valid
  patch(document.body, bar(), alerts(), chapters(), stage(), inspector(), adding(), heads(), exporting());
  reveal();
}

const outsideFields = (act) => ({ target }) => !target.matches("input, textarea, select") && void act();
/** While something is being typed, undo is the field's own. */
const history = (direction) => () => ![...drafts.values()].some((it) => it.change && !it.isSent) && void step(direction);
const shortcuts = keys({
  "Ctrl+z": history("undo"),
  "Ctrl+Shift+z": history("redo"),
  "Ctrl+y": history("redo"),
  PageUp: () => stepBeat(-1),
  PageDown: () => stepBeat(1),
  ArrowLeft: outsideFields(() => stepBeat(-1)),
  ArrowRight: outsideFields(() => stepBeat(1)),
  p: outsideFields(play),
});

addEventListener("keydown", (event) => state?.chapters && !document.querySelector("dialog[open]") && shortcuts(event));
addEventListener("beforeunload", (event) => [...drafts.values()].some((it) => !it.error) && event.preventDefault());
connect(draw);
