// The dialog that follows a new prompt through a model, and makes the file of [gpt] from it.
import { byId, dialog, h, problem } from "./dom.js";
import { change, offers, redraw } from "./link.js";

const DIALOG = { id: "prompting", title: "Follow a prompt through a model" };
const asked = { model: "", prompt: "", other: "" };
let isRunning = false;
let refusal = "";

/** Open the dialog on the model and the prompt that the lesson uses now. */
export function changePrompt(model, prompt) {
  if (!isRunning) Object.assign(asked, { model, prompt, other: "" }), (refusal = "");
  redraw();
  byId(DIALOG.id).showModal();
}

async function run(event) {
  event.preventDefault();
  if (isRunning) return;
  [isRunning, refusal] = [true, ""];
  const { error } = await change("inspect", { ...asked });
  [isRunning, refusal] = [false, error];
  if (!error) byId(DIALOG.id).close();
  redraw();
}

const box = (tag, name, label, properties) =>
  h("label", {}, h("p", {}, label),
    h(tag, { id: `new-${name}`, dir: "auto", spellcheck: false, value: asked[name], oninput: (event) => void (asked[name] = event.target.value), ...properties }));

export function prompting() {
  if (offers.no_heads) return dialog(DIALOG, h("p.quiet", {}, offers.no_heads));
  return dialog(DIALOG,
    h("form", { onsubmit: run },
      box("input", "model", "The model", { required: true }),
      box("textarea", "prompt", "The prompt. End it just before the token that the model is to guess.", { required: true, autofocus: true }),
      box("textarea", "other", "If you like, the same prompt with a change, such as another name."),
      h("button.primary", { id: "inspect", disabled: isRunning }, "Run the model")),
    isRunning && h("p.quiet", { role: "status" }, "Running… This may take a minute, and a model is downloaded the first time."),
    problem(refusal));
}
