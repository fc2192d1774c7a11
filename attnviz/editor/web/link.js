// The server's state, and the requests that change it. The page itself keeps nothing of the lesson.
export let state = null;
export let offers = { exports: [] };
export const trouble = { refusal: "", isCutOff: false, heeded: null }; // the epoch whose caution was dismissed
const RETRY = 2000; // milliseconds
const STOPPED = "The editor has stopped. Run attnviz edit again, and open the address that it prints.";

let draw;
let isDue = false;
let turn = Promise.resolve();

/** Once what is happening now is over, since drawing may itself set off a `blur`. */
export function redraw() {
  if (!isDue) queueMicrotask(() => ((isDue = false), state && draw()));
  isDue = true;
}

export async function connect(drawPage) {
  draw = drawPage;
  offers = await (await fetch("offers")).json();
  for (;;) {
    const news = await fetch(`state?after=${state?.version}`).then((it) => it.json()).catch(() => null);
    trouble.isCutOff = !news && STOPPED;
    accept(news);
    if (!news) await new Promise((later) => setTimeout(later, RETRY));
  }
}

function accept(news) {
  if (news && !(news.version < state?.version)) state = news;
  redraw();
}

/** It gives {result} or {error}. */
export async function ask(name, body = {}) {
  const answer = await fetch(name, { method: "POST", body: JSON.stringify(body) }).then(
    async (it) => (it.headers.get("Content-Type")?.includes("json") ? it.json() : { error: await it.text() }),
    () => ({ error: STOPPED }),
  );
  accept(answer.state);
  return answer;
}

/** One at a time, so that each act starts from the state that the last one left. */
export function inTurn(act) {
  const done = turn.then(act);
  turn = done.catch(() => {});
  return done;
}

/** For what has no field at which to show a refusal. */
export const command = (act) =>
  inTurn(async () => {
    trouble.refusal = (await act())?.error ?? "";
    redraw();
  });

export const edit = (changes, epoch = state.epoch) => ask("edit", { changes, epoch });
export const look = (chapter, beat = "") => ask("look", { chapter, beat });
export const step = (direction) => command(() => state[direction] && ask("step", { direction }));
