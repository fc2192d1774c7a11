// Steps through the slides. Going on plays a slide's clip and ends on its still; going back is instant.
const { slides, labels } = DECK;
const [still, clip] = [byId("still"), byId("clip")];
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const SWIPE = 50; // pixels
const answers = new Map(); // a question's index: the choice that was made
let current = 0;

function show(index, animated = false) {
  current = Math.max(0, Math.min(slides.length - 1, index));
  const slide = slides[current];
  history.replaceState(null, "", `#${slide.id}`);
  still.alt = slide.description;
  byId("notes").textContent = slide.notes;
  byId("place").textContent = `${current + 1} / ${slides.length}`;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === slides.length - 1;
  showChoices();
  if (animated && slide.clip && !reducedMotion.matches) play(slide);
  else settle();
  new Image().src = (slides[current + 1] ?? slide).picture;
}

function play(slide) {
  // Until the clip starts, the slide before stays up: it is the clip's first frame.
  clip.hidden = true;
  still.src = slides[current - 1].picture;
  clip.src = slide.clip;
  clip.play().catch((error) => error.name === "AbortError" || settle());
}

function settle() {
  clip.pause();
  clip.hidden = true;
  still.src = slides[current].picture;
}

clip.onplaying = () => {
  if (clip.paused) return;
  clip.hidden = false;
  still.src = slides[current].picture;
};
clip.onended = clip.onerror = settle;

function showChoices() {
  const buttons = slides[current].choices.map(({ text, area: [left, top, width, height] }, choice) => {
    const button = element("button", { ariaLabel: text, onclick: () => commit(choice) });
    button.ariaPressed = answers.get(current) === choice;
    const [x, y] = [(length) => `${length / 19.2}%`, (length) => `${length / 10.8}%`];
    Object.assign(button.style, { left: x(left), top: y(top), width: x(width), height: y(height) });
    return button;
  });
  byId("choices").replaceChildren(...buttons);
  const chosen = (index) => slides[index]?.choices[answers.get(index)];
  const [now, before] = [chosen(current), chosen(current - 1)];
  byId("status").textContent = now
    ? `${labels.chosen} ${now.text}`
    : before
      ? `${before.right ? labels.right : labels.wrong} ${before.text}`
      : "";
}

function commit(choice) {
  if (!slides[current].choices[choice]) return;
  answers.set(current, choice);
  showChoices();
}

function next() {
  const buttons = [...byId("choices").children];
  if (buttons.length && !answers.has(current)) {
    // A clicker has no letters, so going on walks through the choices, and its blank key commits.
    settle();
    byId("status").textContent = labels.choose;
    buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length].focus();
  } else if (current < slides.length - 1) {
    show(current + 1, true);
  }
}

function commitFocused() {
  commit([...byId("choices").children].indexOf(document.activeElement));
}

const previous = () => show(current - 1);

function toggleNotes() {
  byId("notes").hidden = !byId("notes").hidden;
  byId("toggle-notes").ariaPressed = !byId("notes").hidden;
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

function openMenu() {
  const openers = slides.filter((slide, index) => slide.scene !== slides[index - 1]?.scene);
  const links = openers.map(({ id, scene, chapter }) =>
    element("a", { href: `#${id}`, ariaCurrent: scene === slides[current].scene }, chapter),
  );
  links.forEach((link) => (link.onclick = () => byId("menu").close()));
  byId("menu").querySelector("ol").replaceChildren(...links.map((link) => element("li", {}, link)));
  byId("menu").showModal();
}

const KEYS = {
  arrowright: next, arrowdown: next, pagedown: next, " ": next,
  arrowleft: previous, arrowup: previous, pageup: previous, backspace: previous,
  home: () => show(0), end: () => show(slides.length - 1),
  f: toggleFullScreen, n: toggleNotes, m: openMenu, ".": commitFocused,
  a: () => commit(0), b: () => commit(1), c: () => commit(2),
  1: () => commit(0), 2: () => commit(1), 3: () => commit(2),
  4: () => commit(3), 5: () => commit(4), 6: () => commit(5),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || byId("menu").open) return;
  event.preventDefault();
  action();
});

let pressedAt = null;
byId("room").onpointerdown = (event) => {
  pressedAt = event.button === 0 && !event.target.closest("button") ? event.clientX : null;
};
byId("room").onpointerup = (event) => {
  if (pressedAt === null) return;
  const moved = event.clientX - pressedAt;
  const back = Math.abs(moved) > SWIPE ? moved > 0 : event.clientX < innerWidth / 4;
  pressedAt = null;
  (back ? previous : next)();
};

byId("next").onclick = next;
byId("previous").onclick = previous;
byId("open-menu").onclick = openMenu;
byId("toggle-notes").onclick = toggleNotes;
byId("full-screen").onclick = toggleFullScreen;
byId("lab").onclick = () => sessionStorage.setItem("slide", location.hash);

const showLinked = () => show(slides.findIndex(({ id }) => new URL(`#${id}`, location).hash === location.hash));
addEventListener("hashchange", showLinked);
showLinked();
