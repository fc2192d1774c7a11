// Export. The commands, their options and their formats are whatever the command line has.
import { dialog, h, once, pills, problem } from "./dom.js";
import { ask, inTurn, offers, redraw, state } from "./link.js";

const MOST_LINKS = 12;
const choices = {}; // by command: what was chosen for each option, and as its scope
let current = 0;
let refusal = "";
let isFailureSeen = false;

/** Why the last export failed, until the lecturer has seen that in the dialog or dismissed it. */
export function unseenFailure() {
  if (state.export.state !== "failed") isFailureSeen = false;
  return state.export.state === "failed" && !isFailureSeen && `The export failed. ${state.export.said}`;
}

export function dismissFailure() {
  isFailureSeen = true;
  redraw();
}

export function exporting() {
  const { name, help, options, scopes } = offers.exports[current];
  const chosen = (choices[name] ??= { scope: scopes[0], options: Object.fromEntries(options.map((it) => [it.name, it.value])) });
  const isRunning = state.export.state === "running";
  const scope = { name: "scope", label: "of the", kind: "one", choices: scopes };
  const onsubmit = (event) => {
    event.preventDefault();
    inTurn(async () => {
      refusal = (await (isRunning ? ask("cancel") : ask("export", { command: name, ...chosen }))).error;
      redraw();
    });
  };
  return dialog({ id: "exporting", title: "Export", onclose: dismissFailure },
    pills("Command", offers.exports.map((it) => it.name), current, (index) => ((current = index), redraw())),
    h("form", { key: name, onsubmit },
      h("p.quiet", {}, help),
      options.map((option) => setting(option, chosen.options)),
      scopes.join() !== "lesson" && setting(scope, chosen),
      h("div.pair", {},
        h("button", { id: "start", autofocus: true, onclick: once(), is: { primary: !isRunning } }, isRunning ? "Cancel" : "Export"),
        isRunning && progress(state.export))),
    problem(refusal),
    report(state.export));
}

function setting({ name, label, help, kind, choices: names, most }, values) {
  const put = (value) => ((values[name] = value), redraw());
  const tick = (text, checked, change, value) =>
    h("label.tick", {}, h("input", { type: "checkbox", name, value, checked, onchange: ({ target }) => change(target.checked) }), text);
  const among = (it) => (isOn) => put(names.filter((each) => (each === it ? isOn : values[name].includes(each))));
  const widgets = {
    one: () => pills(label, names.map((it) => it ?? "auto"), names.indexOf(values[name]), (index) => put(names[index])),
    several: () => h("div.ticks", {}, names.map((it) => tick(it, values[name].includes(it), among(it), it))),
    flag: () => tick(help, values[name], put, "on"),
    count: () => h("input", { type: "number", name, min: 1, max: most, required: true, value: String(values[name]), "aria-label": label, oninput: ({ target }) => put(target.value) }),
  };
  return h("div.setting", { key: name }, h("span", {}, label), widgets[kind]());
}

const progress = ({ step, percent }) =>
  h("label.progress", {}, `${step}${percent ? ` ${percent}%` : "…"}`, h("progress", { max: 100, value: Number(percent ?? 0) }));

/** What the command printed, and links to its files. If there are many, only the main ones are linked. */
function report({ state: outcome, said, files = [] }) {
  if (outcome === "failed") return problem(said);
  const few = files.length > MOST_LINKS ? files.filter((it) => /^((chapters|parts)\/)?[^/]+(\/index\.html)?$/.test(it)) : [...files];
  const link = (file) => h("a.button", { href: `output/${file.split("/").map(encodeURIComponent).join("/")}`, target: "_blank" }, file);
  return h("div", { id: "report", role: "status" }, said && h("p.quiet", {}, said), h("div.ticks", {}, few.sort((one, other) => one.includes("/") - other.includes("/")).slice(0, MOST_LINKS).map(link)));
}
