// Steps through the slides. Going on plays a slide's clip and ends on its still; going back is instant.
const { slides } = DECK;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const lastSlide = memory("slide");
let current = 0;

function show(index, animated = false) {
  current = Math.max(0, Math.min(slides.length - 1, index));
  const slide = slides[current];
  setFragment(slide.id);
  byId("still").alt = byId("stand-in").textContent = slide.description;
  byId("chapter").textContent = slide.chapter;
  byId("points").replaceChildren(...slide.points.map((point) => element("li", {}, styled(point))));
  byId("caption").replaceChildren(...styled(slide.caption));
  byId("notes").textContent = slide.notes;
  byId("place").textContent = `${current + 1} / ${slides.length}`;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === slides.length - 1;
  byId("notes").scrollTop = byId("room").scrollTop = 0;
  quiz.open(current);
  present(animated && slide.clip && !reducedMotion.matches);
  new Image().src = (slides[current + 1] ?? slide).picture;
}

async function present(withClip) {
  const slide = slides[current];
  if (await (withClip ? player.play(slide, slides[current - 1]) : player.settle(slide))) quiz.reveal();
}

function next(byKey = false) {
  if (quiz.isUnseen()) present(false); // a question is never skipped, only hurried
  else if (!quiz.holds(byKey) && current < slides.length - 1) show(current + 1, true);
}

const previous = () => show(current - 1);
const openMenu = () => menu.open(slides[current].place);

function toggleNotes() {
  byId("toggle-notes").ariaPressed = document.body.classList.toggle("with-notes");
}

const ALIASES = {
  arrowright: "next", arrowdown: "next", pagedown: "next",
  arrowleft: "back", arrowup: "back", pageup: "back", backspace: "back",
};
const choosing = (keys) => Object.fromEntries([...keys].map((key, choice) => [key, () => quiz.type(choice)]));
const KEYS = {
  ...choosing("abcde"),
  ...choosing("123456"),
  next: () => next(true),
  " ": () => next(true),
  back: () => quiz.stepsBack() || previous(),
  home: () => show(0),
  end: () => show(slides.length - 1),
  f: fullScreen.toggle,
  n: toggleNotes,
  m: openMenu,
  // A clicker's blank key sends one of these two.
  ".": quiz.chooseMarked,
  b: () => (quiz.takesLetterB() ? quiz.type(1) : quiz.chooseMarked()),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const action = (menu.isOpen() ? menu.keys : KEYS)[ALIASES[key] ?? key];
  if (!action || isShortcut(event)) return;
  event.preventDefault();
  const focused = document.activeElement;
  if (key === " " && focused.matches("button, a")) focused.click();
  else action();
});
// Firefox presses a button when Space comes up, whatever was done when it went down.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

// Only the keyboard gives the focus. A button that kept it after a click would take the next Space.
addEventListener("mousedown", (event) => {
  if (!event.target.closest("button, a") || menu.isOpen()) return;
  event.preventDefault();
  document.activeElement.blur();
});

onGestures(byId("room"), { next, back: previous, upOrDown: fullScreen.wake });
byId("next").onclick = () => next();
byId("previous").onclick = previous;
byId("open-menu").onclick = openMenu;
byId("toggle-notes").onclick = toggleNotes;
byId("full-screen").onclick = fullScreen.toggle;

if (DECK.hasLab) Object.assign(byId("lab"), { href: `lab.html${RESUME}`, hidden: false });

/** Shows the slide that the address names, or the one that was left for the lab. */
function showLinked() {
  const left = location.hash === RESUME && lastSlide.recall();
  const isLinked = ({ id }) => (left ? id === left : new URL(`#${id}`, location).hash === location.hash);
  const index = slides.findIndex(isLinked);
  show(index, index <= 0 && !left); // no step leads to the first slide, so it plays as it opens
}

addEventListener("pagehide", () => lastSlide.keep(slides[current].id));
addEventListener("hashchange", showLinked);
showLinked();
