// The running order: chapters down the side, and the visible chapter's beats under the slide.
import { byId, dialog, h, icon, keys, problem } from "./dom.js";
import { showTab } from "./fields.js";
import { command, edit, inTurn, look, redraw, state } from "./link.js";

let dragged = null; // a chapter's name
let revealed = "";
let refusal = ""; // of what was to be added

export const visibleChapter = () => state.chapters.find((it) => it.name === state.focus.chapter);
export const visibleBeat = () => visibleChapter()?.beats.find((it) => it.name === state.focus.beat);
const place = () => state.chapters.indexOf(visibleChapter());

/** As 3:07. Until every beat is timed it is not known. */
export function clock(chapters) {
  if (chapters.some(({ beats }) => beats.some((beat) => beat.seconds === null))) return "…";
  const seconds = Math.round(chapters.flatMap((it) => it.beats).reduce((sum, it) => sum + it.seconds, 0));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Go somewhere. If the keyboard was on the old place's button, it comes along. */
function go(find) {
  return command(async () => {
    const list = document.activeElement.closest("#chapters, #beats");
    const target = find();
    if (target) await look(...target);
    (list && byId(list.id)?.querySelector("[aria-current=true]"))?.focus();
  });
}

/** Only when the place is a new one, so that the lists can be scrolled. */
export function reveal() {
  const here = `${place()} ${state.focus.chapter}.${state.focus.beat}`;
  if (here === revealed) return;
  revealed = here;
  for (const it of document.querySelectorAll("[aria-current=true]")) it.scrollIntoView({ block: "nearest" });
}

export const stepBeat = (by) =>
  go(() => {
    const all = state.chapters.flatMap(({ name, beats }) => (beats.length ? beats : [{}]).map((it) => [name, it.name]));
    return all[all.findIndex(([chapter, beat]) => chapter === state.focus.chapter && beat === visibleBeat()?.name) + by];
  });

const stepChapter = (by) => go(() => state.chapters[place() + by] && [state.chapters[place() + by].name]);
const order = (chapters) => ({ key: ["scenes"], value: chapters.map((it) => it.entry) });

const move = (name, to) =>
  command(async () => {
    const [moved, target] = [state.chapters.find((it) => it.name === name), to()];
    if (!state.chapters[target] || state.chapters[target] === moved) return;
    const focused = document.activeElement; // which a browser forgets when it is moved
    const answer = await edit([order(state.chapters.filter((it) => it !== moved).toSpliced(target, 0, moved))]);
    focused.focus();
    return answer;
  });
const nudge = (by) => move(state.focus.chapter, () => place() + by);

function dropping(names, isDropped) {
  const others = state.drop.filter((name) => !names.includes(name));
  return edit([{ key: ["drop"], value: isDropped ? others : [...others, ...names] }]);
}

export const toggleChapter = () => command(() => dropping([state.focus.chapter], visibleChapter().dropped));

export const toggleBeat = () =>
  command(() => {
    const beat = visibleBeat();
    const names = [beat?.name, beat?.partner].filter(Boolean).map((name) => `${state.focus.chapter}.${name}`);
    return beat && dropping(names, beat.dropped);
  });

const deleteSlide = () =>
  command(() => {
    const { name } = visibleChapter();
    const drop = state.drop.filter((it) => it.split(".")[0] !== name);
    const rest = order(state.chapters.filter((it) => it.name !== name));
    return edit([rest, { key: ["slides", name] }, ...(drop.length < state.drop.length ? [{ key: ["drop"], value: drop }] : [])]);
  });

const thumbnail = (beat) =>
  h("span.thumbnail", { is: { busy: beat?.busy } }, beat?.picture && h("img", { src: `picture/${beat.picture}`, alt: "", draggable: false }));

const warning = (count) => count > 0 && h("span.warning", { role: "img", "aria-label": "has a fault" }, "!");

function chapterButton(chapter, index) {
  const { name, title, beats, dropped } = chapter;
  const isCurrent = name === state.focus.chapter;
  const played = beats.filter((beat) => !beat.dropped);
  return h("li", {
    key: name,
    draggable: true,
    ondragstart: () => void (dragged = name),
    ondragend: () => void (dragged = null),
    ondragover: () => !dragged,
    ondrop: (event) => (event.preventDefault(), move(dragged, () => index)),
  },
    h("button", { value: name, is: { dropped }, tabIndex: isCurrent ? 0 : -1, "aria-current": isCurrent, onclick: () => go(() => [name]) },
      thumbnail(played[played.length >> 1]),
      h("span.title", { dir: "auto" }, title),
      h("small", {}, dropped ? "dropped" : clock([chapter]), warning(chapter.problem.length + beats.flatMap((it) => it.faults).length))));
}

export function chapters() {
  const chapter = visibleChapter();
  const onkeydown = keys({
    ArrowUp: () => stepChapter(-1),
    ArrowDown: () => stepChapter(1),
    "Alt+ArrowUp": () => nudge(-1),
    "Alt+ArrowDown": () => nudge(1),
    Delete: toggleChapter,
  });
  const add = () => ((refusal = ""), redraw(), byId("adding").showModal());
  return h("nav", { "aria-label": "Chapters" },
    h("ol", { id: "chapters", onkeydown }, state.chapters.map(chapterButton)),
    h("footer", {},
      h("button", { id: "add", onclick: add }, "Add…"),
      icon("↑", "Move the chapter up (Alt+↑)", { id: "up", onclick: () => nudge(-1) }),
      icon("↓", "Move the chapter down (Alt+↓)", { id: "down", onclick: () => nudge(1) }),
      chapter?.deletable
        ? h("button", { id: "delete-slide", onclick: deleteSlide }, "Delete")
        : h("button", { id: "drop-chapter", disabled: !chapter, onclick: toggleChapter }, chapter?.dropped ? "Restore" : "Drop")));
}

export function beats() {
  const button = (beat) => {
    const isCurrent = beat.name === state.focus.beat;
    const onclick = () => go(() => [state.focus.chapter, beat.name]);
    return h("li", { key: beat.name },
      h("button", { value: beat.name, title: beat.caption, is: { dropped: beat.dropped }, tabIndex: isCurrent ? 0 : -1, "aria-current": isCurrent, onclick },
        thumbnail(beat),
        h("span.title", {}, beat.name),
        h("small", {}, beat.seconds > 0 && `${Math.round(beat.seconds)} s`, warning(beat.faults.length))));
  };
  return h("ol", { id: "beats", "aria-label": "Beats", onkeydown: keys({ Delete: toggleBeat }) }, visibleChapter()?.beats.map(button));
}

/** It goes after the visible chapter. */
const add = (name, ...more) =>
  inTurn(async () => {
    refusal = (await edit([...more, order(state.chapters.toSpliced(place() + 1, 0, { entry: name }))])).error;
    redraw();
    if (refusal) return;
    byId("adding").close();
    if (more.length) showTab("words");
    go(() => [name]);
  });

function addSlide(event) {
  event.preventDefault();
  const title = byId("new-title").value;
  const stem = title.toLowerCase().match(/[a-z][a-z0-9]*/g)?.slice(0, 3).join("_").slice(0, 24) ?? "slide";
  const taken = [...state.chapters.map((it) => it.name), ...Object.keys(state.spare), ...state.reserved];
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}_${count}`;
  add(name, { key: ["slides", name, "title"], value: title });
}

export function adding() {
  const spare = Object.entries(state.spare).map(([name, title]) =>
    h("button", { key: name, value: name, onclick: () => add(name) }, title, h("small", {}, name)));
  return dialog("adding", "Add after this chapter",
    h("form.pair", { onsubmit: addSlide },
      h("input", { id: "new-title", required: true, autofocus: true, autocomplete: "off", placeholder: "The title of a slide of your own", "aria-label": "Title" }),
      h("button.primary", {}, "Add slide")),
    problem(refusal),
    h("div.spare", {}, spare));
}
