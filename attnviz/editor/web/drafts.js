// What is typed in a field and not saved: until Enter, or for as long as it is refused.
import { edit, inTurn, redraw, state } from "./link.js";

export const drafts = new Map(); // by the field's id

export const shown = (field) => drafts.get(field.id)?.value ?? field.value;

/** The epoch is that of the first keystroke, so that a save from elsewhere since then is noticed. */
export function type(field, value, change) {
  const { epoch = state.epoch, error } = drafts.get(field.id) ?? {};
  drafts.set(field.id, { value, change: { key: field.key, ...change }, epoch, error });
  redraw();
}

/** Leaving a field tries once. Enter `insists`, and so can overrule the file once it was told. */
export function save(field, insists = false) {
  const draft = drafts.get(field.id);
  if (!draft?.change || (draft.isSent && !insists)) return;
  draft.isSent = true;
  if (insists) draft.error = "";
  redraw();
  inTurn(async () => {
    const { error } = await edit([draft.change], draft.epoch);
    const latest = drafts.get(field.id);
    if (latest === draft && !error) drafts.delete(field.id);
    else if (latest) Object.assign(latest, { error, epoch: state.epoch });
    redraw();
  });
}

export function set(field, value, change) {
  drafts.delete(field.id);
  type(field, value, change);
  save(field);
}

export function refuse(field, error) {
  drafts.set(field.id, { ...drafts.get(field.id), error });
  redraw();
}

export function discard(field) {
  redraw();
  return drafts.delete(field.id);
}

/** What every control of a field has. */
export const control = (field) => ({
  "aria-invalid": Boolean(drafts.get(field.id)?.error),
  "aria-describedby": `${field.id}-problem`,
  onblur: () => save(field),
});
