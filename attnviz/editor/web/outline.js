// The running order: chapters down the side, and the visible chapter's beats under the slide.
import { byId, dialog, h, icon, keys, once, problem } from "./dom.js";
import { showTab } from "./fields.js";
import { change, command, inTurn, look, redraw, state } from "./link.js";

let dragged = null; // a chapter's name
let revealed = "";
let refusal = ""; // why the last chapter or slide could not be added

export const visibleChapter = () => state.chapters.find((it) => it.name === state.focus.chapter);
export const visibleBeat = () => visibleChapter()?.beats.find((it) => it.name === state.focus.beat);
const place = () => state.chapters.indexOf(visibleChapter());

/** The running time of these chapters, such as 3:07, or "…" until every beat has been timed. */
export function clock(chapters) {
  if (chapters.some(({ beats }) => beats.some((beat) => beat.seconds === null))) return "…";
  const seconds = Math.round(chapters.flatMap((it) => it.beats).reduce((sum, it) => sum + it.seconds, 0));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Show the chapter and beat that `find` returns. If the keyboard's focus was in a list, it follows. */
function go(find) {
  return command(async () => {
    const list = document.activeElement.closest("#chapters, #beats");
    const target = find();
    if (target) await look(...target);
    (list && byId(list.id)?.querySelector("[aria-current=true]"))?.focus();
  });
}

/** Scroll the visible chapter and beat into view, once, so that the lists can still be scrolled by hand. */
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

/** Put a chapter in the place of the one that `find` returns. */
const move = (chapter, find) =>
  command(async () => {
    const onto = find()?.name;
    if (!onto || onto === chapter) return;
    const focused = document.activeElement; // which a browser forgets when it is moved
    const answer = await change("move", { chapter, onto });
    focused.focus();
    return answer;
  });
const nudge = (by) => move(state.focus.chapter, () => state.chapters[place() + by]);

const toggleChapter = once(() => command(() => change("drop", { chapter: state.focus.chapter, dropped: !visibleChapter().dropped })));

/** A chapter that is dropped shows no beats, so there this restores the chapter. */
export const toggleBeat = once(() =>
  command(() => {
    const beat = visibleBeat();
    return change("drop", { chapter: state.focus.chapter, beat: beat?.name, dropped: Boolean(beat && !beat.dropped) });
  }));

const deleteSlide = (chapter) => once(() => command(() => change("delete-slide", { chapter })));

const thumbnail = (beat) =>
  h("span.thumbnail", { is: { busy: beat?.busy } }, beat?.picture && h("img", { src: `picture/${beat.picture}`, alt: "", draggable: false }));

const warning = (count) => count > 0 && h("span.warning", { role: "img", "aria-label": "has a fault" }, "!");

function chapterButton(chapter) {
  const { name, title, beats, dropped, isCard, part } = chapter;
  const isCurrent = name === state.focus.chapter;
  const played = beats.filter((beat) => !beat.dropped);
  return h("li", {
    key: name,
    draggable: true,
    ondragstart: () => void (dragged = name),
    ondragend: () => void (dragged = null),
    ondragover: () => !dragged,
    ondrop: (event) => (event.preventDefault(), move(dragged, () => chapter)),
  },
    h("button", { value: name, is: { dropped, card: isCard, inside: Boolean(part) && !isCard }, tabIndex: isCurrent ? 0 : -1, "aria-current": isCurrent, onclick: () => go(() => [name]) },
      !isCard && thumbnail(played[played.length >> 1]),
      h("span.title", { dir: "auto" }, title),
      h("small", {}, dropped ? "dropped" : clock(isCard ? state.chapters.filter((it) => it.part === part) : [chapter]), warning(chapter.problem.length + beats.flatMap((it) => it.faults).length))));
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
  const open = () => ((refusal = ""), redraw(), byId("adding").showModal());
  return h("nav", { "aria-label": "Chapters" },
    h("ol", { id: "chapters", onkeydown }, state.chapters.map(chapterButton)),
    h("footer", {},
      h("button", { id: "add", onclick: open }, "Add…"),
      icon("↑", "Move the chapter up (Alt+↑)", { id: "up", onclick: () => nudge(-1) }),
      icon("↓", "Move the chapter down (Alt+↓)", { id: "down", onclick: () => nudge(1) }),
      chapter?.deletable && !chapter.dropped
        ? h("button", { id: "delete-slide", onclick: deleteSlide(chapter.name) }, "Delete")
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

/** Add a chapter, a slide or a part after the visible chapter. The server then shows the new one. */
const add = (request, fields) =>
  inTurn(async () => {
    if (!byId("adding").open) return; // this is the second click of a double click
    refusal = (await change(request, { ...fields, after: state.focus.chapter })).error;
    redraw();
    if (refusal) return;
    byId("adding").close();
    if (fields.title) showTab("words");
  });

function addSlide(event) {
  event.preventDefault();
  add("add-slide", { title: byId("new-title").value });
}

function addPart() {
  if (byId("new-title").reportValidity()) add("add-part", { title: byId("new-title").value });
}

export function adding() {
  const spare = Object.entries(state.spare).map(([name, title]) =>
    h("button", { key: name, value: name, onclick: () => add("add", { chapter: name }) }, title, h("small", {}, name)));
  return dialog({ id: "adding", title: "Add after this chapter" },
    h("form.pair", { onsubmit: addSlide },
      h("input", { id: "new-title", required: true, autofocus: true, autocomplete: "off", placeholder: "The title of a slide or a part", "aria-label": "Title" }),
      h("button.primary", {}, "Add slide"),
      h("button", { id: "add-part", type: "button", onclick: addPart }, "Start a part")),
    problem(refusal),
    h("div.spare", {}, spare));
}
