// The server's state, and the requests that change it. The page itself keeps nothing of the lesson.
export let state = null;
export let offers = { exports: [] };
export const trouble = { refusal: "", isCutOff: false };
export let waiting = 0; // how many changes the server has not answered yet
const TAB = Math.random().toString(36).slice(2); // lets the server tell this tab's changes from another's
const RETRY = 2000; // milliseconds
const STOPPED = "The editor has stopped. Run attnviz edit again, and open the address that it prints.";

let draw;
let isDue = false;
let turn = Promise.resolve();
let giveUpRefused = null; // if the last thing that was tried was refused, this takes it off the page

/** Draw the page once the current event is over, since drawing may itself set off a `blur`. */
export function redraw() {
  if (!isDue) queueMicrotask(() => ((isDue = false), state && draw()));
  isDue = true;
}

/** Keep the page in step with the server for as long as it is open. */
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

/** Send a request, with a file as its body if there is one. The answer is {result} or {error}. */
export async function ask(name, fields = {}, file = null) {
  const json = JSON.stringify({ ...fields, tab: TAB });
  const address = file ? `${name}?${new URLSearchParams({ about: json })}` : name;
  const answer = await fetch(address, { method: "POST", body: file ?? json }).then(
    async (it) => (it.headers.get("Content-Type")?.includes("json") ? it.json() : { error: await it.text() }),
    () => ({ error: STOPPED }),
  );
  accept(answer.state);
  return answer;
}

/** Run acts one at a time, so that each starts from the state that the last one left. */
export function inTurn(act) {
  const done = turn.then(act);
  turn = done.catch(() => {});
  return done;
}

/** Send a change to the lesson. If it is refused, the next Undo calls `giveUp` and does no more. */
export async function change(name, fields, { giveUp = dismissRefusal, file } = {}) {
  waiting++;
  redraw();
  const answer = await ask(name, fields, file);
  waiting--;
  giveUpRefused = answer.error ? giveUp : null;
  redraw();
  return answer;
}

/** Run an act that has no field of its own, and show a refusal at the top of the page. */
export const command = (act) =>
  inTurn(async () => {
    trouble.refusal = (await act())?.error ?? "";
    redraw();
  });

/** Gives whether there was a refusal to dismiss. */
export function dismissRefusal() {
  const wasShown = Boolean(trouble.refusal);
  trouble.refusal = "";
  redraw();
  return wasShown;
}

export const canUndo = () => state.undo || Boolean(giveUpRefused);
export const look = (chapter, beat = "") => ask("look", { chapter, beat });

export const step = (direction) =>
  command(() => {
    const giveUp = direction === "undo" && giveUpRefused;
    giveUpRefused = null;
    return !(giveUp && giveUp()) && state[direction] && change("step", { direction }, { giveUp: null });
  });
