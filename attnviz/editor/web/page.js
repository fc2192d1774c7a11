// The whole page, and the keys that work anywhere on it.
import { byId, h, icon, keys, patch } from "./dom.js";
import { drafts } from "./drafts.js";
import { dismissFailure, exporting, unseenFailure } from "./exporting.js";
import { inspector } from "./fields.js";
import { heads } from "./heads.js";
import { canUndo, change, command, connect, dismissRefusal, state, step, trouble, waiting } from "./link.js";
import { prompting } from "./prompt.js";
import { adding, chapters, clock, reveal, stepBeat } from "./outline.js";
import { play, stage } from "./stage.js";

/** What keeps the page from saying "saved", if anything is wrong. */
function notSaved() {
  const refused = new Set([...drafts.values()].filter((it) => it.error).map((it) => it.name));
  if (refused.size) return `not saved: ${[...refused].join(", ")}`;
  if (state.lost.length) return "changes were lost";
  return state.problem && "has a fault";
}

function progress() {
  if ([...drafts.values()].some((it) => !it.isSent)) return "Enter saves";
  return drafts.size || waiting ? "saving…" : "saved";
}

function bar() {
  const opener = (id, text, is) => h("button", { id: `open-${id}`, is, onclick: () => byId(id).showModal() }, text);
  const { state: exported, percent } = state.export;
  const fault = notSaved();
  return h("header", { id: "bar" },
    h("h1", { dir: "auto" }, state.title),
    h("span", { id: "time", title: "The running time, without a voice" }, clock(state.chapters)),
    h("span", { id: "file", title: state.file }, state.file),
    h("span", { id: "saved", is: { refused: fault } }, fault || progress()),
    icon("↩", "Undo (Ctrl+Z)", { id: "undo", "aria-disabled": !canUndo(), onclick: () => step("undo") }),
    icon("↪", "Redo (Ctrl+Shift+Z)", { id: "redo", "aria-disabled": !state.redo, onclick: () => step("redo") }),
    opener("heads", "Heads…"),
    opener("exporting", exported === "running" ? `Exporting ${percent ? `${percent}%` : "…"}` : "Export…", { primary: true }));
}

function alerts() {
  const alert = (text, ...more) => text && h("p.problem", {}, h("span", {}, text), more);
  const dismiss = (onclick) => icon("×", "Dismiss", { onclick });
  const settle = (id, text, redo) => h("button", { id, onclick: () => command(() => change("settle", { redo })) }, text);
  const lost = state.lost.length > 0 && `A save from elsewhere took back what you changed here in ${state.lost.join(", ")}. Reload the file in your text editor before you save it again.`;
  const missing = ([key, name]) => alert(`${key}: there is no file ${name}, so it is left out here. Choose another file, or put this one back.`);
  return h("div", { id: "alerts", role: "alert" },
    alert(trouble.isCutOff),
    alert(state.problem),
    Object.entries(state.missing).map(missing),
    alert(lost, settle("redo-lost", "Redo my changes", true), settle("give-up-lost", "Let them go", false)),
    alert(unseenFailure(), dismiss(dismissFailure)),
    alert(trouble.refusal, dismiss(dismissRefusal)));
}

function draw() {
  document.title = `${state.file} · attnviz`;
  document.documentElement.dataset.theme = state.theme ?? "dark";
  if (!state.chapters) return patch(document.body, alerts()); // the file has never been valid
  patch(document.body, bar(), alerts(), chapters(), stage(), inspector(), adding(), heads(), prompting(), exporting());
  reveal();
}

const outsideFields = (act) => ({ target }) => !target.matches("input, textarea, select") && void act();
/** While something is being typed, the keys undo and redo within its field. */
const history = (direction) => () => ![...drafts.values()].some((it) => !it.isSent) && void step(direction);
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
