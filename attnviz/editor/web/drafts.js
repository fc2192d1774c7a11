// What is typed in a field and not saved yet, because Enter was not pressed or because it was refused.
import { change, inTurn, redraw, state } from "./link.js";

export const drafts = new Map(); // by the id of the field, or of the cell of a grid

export const shown = (field) => drafts.get(field.id)?.value ?? field.value;

/** Note what is typed. It keeps the epoch of its first keystroke, so that a later save is noticed. */
export function type(field, value, meaning) {
  const { epoch = state.epoch, error } = drafts.get(field.id) ?? {};
  drafts.set(field.id, { value, change: { key: field.key, ...meaning }, name: field.name ?? field.id, epoch, error });
  redraw();
}

/** Leaving a field tries once to save it. Enter `insists`, and tries again after a refusal. */
export function save(field, insists = false) {
  const draft = drafts.get(field.id);
  if (!draft || (draft.isSent && !insists)) return;
  draft.isSent = true;
  if (insists) draft.error = "";
  redraw();
  inTurn(async () => {
    const { key, file } = draft.change;
    const request = file ? ["picture", { key, name: file.name }] : ["edit", { changes: [draft.change], epoch: draft.epoch }];
    const { error } = await change(...request, { giveUp: () => discard(field), file });
    const latest = drafts.get(field.id);
    if (latest === draft && !error) drafts.delete(field.id);
    else if (latest) Object.assign(latest, { error, epoch: state.epoch });
    redraw();
  });
}

/** Save a value at once, as when it is chosen or pasted. */
export function set(field, value, meaning) {
  drafts.delete(field.id);
  type(field, value, meaning);
  save(field);
}

/** The drafts of a field and of its cells, each with its id. */
export const draftsOf = (field) => [...drafts].filter(([id, draft]) => id === field.id || draft.name === field.id);

/** Give up what was typed, and say whether there was anything. */
export function discard(field) {
  redraw();
  return draftsOf(field).filter(([id]) => drafts.delete(id)).length > 0;
}

/** The properties that every control of a field has. */
export const control = (field) => ({
  "aria-invalid": Boolean(drafts.get(field.id)?.error),
  "aria-describedby": `${field.name ?? field.id}-problem`,
  onblur: () => save(field),
});
