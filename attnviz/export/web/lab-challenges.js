// A challenge is met in two steps: set the lab up and have it checked, then say why it came out so.
const challenges = (() => {
  // `hint` says what is amiss with the lab as it stands, if anything. `right` indexes the reasons.
  const CHALLENGES = {
    whole: {
      task: labels.find_one,
      hint: () => !isMet("whole") && labels.whole_hint,
      why: labels.whole_why,
      reasons: [labels.whole_by_score, labels.whole_by_sum, labels.whole_by_itself],
      right: 1,
    },
    disagree: {
      task: labels.disagree,
      hint: () => (state.heads ? !isMet("disagree") && labels.disagree_hint : labels.disagree_needs_head),
      why: labels.disagree_why,
      reasons: [labels.disagree_by_values, labels.disagree_by_input, labels.disagree_by_scores],
      right: 2,
    },
  };
  const ticks = memory("challenges"); // never in the link: they are the student's own
  const done = ticks.recall() ?? {};

  const isMet = (name) => contexts.some((sentence, side) => current(sentence)[name][state[FOLLOWS[side]]]);
  const isPossible = (name) => contexts.some(({ states }) => states.flat().some((each) => each[name].includes(true)));

  function card([name, { task, hint, why, reasons, right }]) {
    const verdict = element("p", { className: "verdict", role: "status", dir: "auto" });
    const choices = element("div", { className: "reasons" });
    const reply = element("p", { className: "reply", role: "status", dir: "auto" }); // to a wrong reason
    const check = element("button", { className: "check", onclick: judgeLab }, labels.check);
    const made = element("li", { id: `challenge-${name}`, className: done[name] ? "done" : "" },
      element("p", { className: "task", dir: "auto" }, task, !isPossible(name) && ` ${labels.impossible}`),
      isPossible(name) && check, verdict, choices, reply);

    function say(text, buttons = []) {
      verdict.textContent = text;
      choices.replaceChildren(...buttons);
      reply.replaceChildren();
      made.scrollIntoView({ block: "nearest" });
    }

    function judgeLab() {
      if (hint()) return say(hint());
      say(why, reasons.map((text, index) => element("button", { dir: "auto", onclick: () => judgeReason(index) }, text)));
    }

    /** After a wrong reason the question stays, with the reasons that are left. */
    function judgeReason(index) {
      if (index === right) {
        ticks.keep(Object.assign(done, { [name]: true }));
        made.className = "done";
        say(`${labels.right} ${reasons[index]}`);
        check.focus();
      } else {
        choices.children[index].disabled = true;
        choices.querySelector(":enabled").focus();
        reply.textContent = `${labels.wrong} ${reasons[index]} ${labels.try_again}`;
        made.scrollIntoView({ block: "nearest" });
      }
    }

    return made;
  }

  byId("challenges").append(...Object.entries(CHALLENGES).map(card));

  /** What was said of the lab no longer holds once it has changed. */
  function forgetVerdicts() {
    for (const part of byId("challenges").querySelectorAll(".verdict, .reasons, .reply")) part.replaceChildren();
  }

  return { forgetVerdicts };
})();
