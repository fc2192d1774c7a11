// The visible beat: a still that plays its clip, with the audit's faults marked on it.
import { h, icon, problem } from "./dom.js";
import { redraw, state } from "./link.js";
import { beats, stepBeat, toggleBeat, visibleBeat, visibleChapter } from "./outline.js";

const FRAME = [1920, 1080]; // in which the audit measures
let playing = null; // the beat that was asked to play. Its clip may not be made yet

const here = () => `${state.focus.chapter}.${state.focus.beat}`;

export function play() {
  playing = playing || visibleBeat()?.dropped !== false ? null : here();
  redraw();
}

function stop() {
  playing = null;
  redraw();
}

const mark = (area) => h("span.mark", Object.fromEntries(
  ["--left", "--top", "--width", "--height"].map((name, index) => [name, `${(100 * area[index]) / FRAME[index % 2]}%`])));

/** Shorten a long text that a fault quotes. The whole of it is outlined on the slide. */
const abridged = (fault) => fault.replace(/(“[^”]{50})[^”]{10,}”/gu, "$1…”");

function slide(chapter, beat) {
  const isDropped = chapter?.dropped || beat?.dropped;
  const isLive = playing && state.clip;
  const status = isDropped ? "Dropped from the lecture" : beat?.busy ? "Drawing…" : playing && !isLive && "Filming…";
  return h("div", { id: "slide", is: { dropped: isDropped }, "aria-busy": Boolean(beat?.busy), onclick: play },
    beat?.picture && h("img", { src: `picture/${beat.picture}`, alt: beat.caption }),
    beat?.faults.flatMap((fault) => fault.areas.map(mark)),
    isLive && h("video", { key: state.clip, muted: true, autoplay: true, src: `clip/${state.clip}`, onended: stop, onerror: stop }),
    status && h("span.status", {}, status));
}

export function stage() {
  const [chapter, beat] = [visibleChapter(), visibleBeat()];
  if (playing !== here()) playing = null;
  return h("main", {},
    slide(chapter, beat),
    h("div.transport", {},
      h("button.primary", { id: "play", title: "P", disabled: !beat || beat.dropped, onclick: play }, playing ? "■ Stop" : "▶ Play"),
      icon("←", "The beat before (←, Page Up)", { onclick: () => stepBeat(-1) }),
      icon("→", "The next beat (→, Page Down)", { onclick: () => stepBeat(1) }),
      h("h2", { id: "where", "aria-live": "polite" }, h("span", {}, chapter?.scene), beat && `.${beat.name}`),
      h("button", { id: "drop-beat", disabled: !beat && !chapter?.dropped, onclick: toggleBeat },
        chapter?.dropped ? "Restore chapter" : beat?.dropped ? "Restore beat" : "Drop beat")),
    h("div.below", { tabIndex: -1 },
      problem(chapter?.problem),
      beat?.faults.length > 0 && h("ul", { id: "faults", "aria-label": "Faults" }, beat.faults.map(({ text }) => h("li.problem", {}, abridged(text)))),
      beats()));
}
