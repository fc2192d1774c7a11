// The lab's settings, and how they are written in a link.
const { labels, contexts, walkthrough, sharpnesses } = LAB;
const VIEWS = ["contexts", "walkthrough"];
const hasBothViews = LAB.views.length > 1; // a lesson may show the numbers of only one
const FOLLOWS = ["first", "second"];
const STEPS = [
  { name: labels.name_x, note: labels.step_x, tables: ["x"] },
  { name: `${labels.name_q} ${labels.name_k} ${labels.name_v}`, note: labels.step_qkv, tables: ["q", "k", "v"] },
  { name: labels.name_scores, note: labels.step_scores, tables: ["scores"] },
  { name: walkthrough.scale ? labels.name_scaled : labels.name_mask, note: labels.step_scaled, tables: ["scaled"] },
  { name: labels.name_weights, note: labels.step_weights, tables: ["weights"] },
  { name: labels.name_output, note: labels.step_output, tables: ["weights", "v", "output"] },
];

// Each setting is an index: where it starts, how many values it has, and the view that it is part of.
const SETTINGS = {
  view: { start: VIEWS.indexOf(LAB.views[0]), count: hasBothViews ? VIEWS.length : 0 },
  first: { start: contexts[0].follow, count: contexts[0].tokens.length, view: 0 },
  second: { start: contexts[1].follow, count: contexts[1].tokens.length, view: 0 },
  mask: { start: contexts[0].mask, count: 2, view: 0 },
  heads: { start: 0, count: 2, view: 0 },
  sharpness: { start: LAB.sharpness, count: sharpnesses.length, view: 0 },
  tables: { start: 0, count: 2, view: 0 },
  word: { start: walkthrough.follow, count: walkthrough.tokens.length, view: 1 },
  causal: { start: walkthrough.mask, count: 2, view: 1 },
  step: { start: 0, count: STEPS.length, view: 1 },
};
const state = {};

/** A context's numbers under the present mask and sharpness. */
const current = (sentence) => sentence.states[state.mask][state.sharpness];

const startOf = (view) =>
  Object.fromEntries(Object.entries(SETTINGS).flatMap(([name, it]) => (it.view === view ? [[name, it.start]] : [])));

/** `sharp` is a value, which means the same in a reworked lesson. `sharpness`, an index, is only read. */
function toLink(settings) {
  const changed = Object.entries(settings).filter(([name, index]) => index !== SETTINGS[name].start);
  const written = ([name, index]) => (name === "sharpness" ? ["sharp", sharpnesses[index].value] : [name, index]);
  return String(new URLSearchParams(changed.map(written)));
}

function fromLink(fragment) {
  const given = new URLSearchParams(fragment);
  const sharp = parseFloat(given.get("sharp"));
  if (Number.isFinite(sharp)) {
    const distances = sharpnesses.map(({ value }) => Math.abs(value - sharp));
    given.set("sharpness", distances.indexOf(Math.min(...distances)));
  }
  return Object.fromEntries(Object.entries(SETTINGS).map(([name, { start, count }]) => {
    const index = parseInt(given.get(name));
    return [name, index >= 0 && index < count ? index : start];
  }));
}
