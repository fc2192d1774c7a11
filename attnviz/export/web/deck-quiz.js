// A slide's question: its choices, the answer given, and what the status line says of them.
// The choice that has the focus is the marked one. A clicker moves the mark, and then chooses it.
const quiz = (() => {
  const { slides, labels } = DECK;
  const kept = memory("answers");
  // Each answer's place and text, by the id of its slide. It lapses if the deck is remade with others.
  const answers = kept.recall() ?? {};
  let index = 0;
  // On this visit to the slide: are the choices up, has Next been refused, was an answer typed?
  let [drawn, urged, typed] = [false, false, false];

  const buttons = () => [...byId("choices").children];
  const marked = () => buttons().indexOf(document.activeElement);
  const answer = () => chosen(slides[index]) && answers[slides[index].id].choice;

  function chosen(slide) {
    const given = answers[slide?.id];
    return slide?.choices.find(({ text }, choice) => choice === given?.choice && text === given.text);
  }

  function setAnswer(choice) {
    answers[slides[index].id] = { choice, text: slides[index].choices[choice]?.text };
    kept.keep(answers);
  }

  /** Arrive at a slide. Its choices wait for `reveal`, so that nothing unseen takes a tap. */
  function open(slideIndex) {
    [index, drawn, urged, typed] = [slideIndex, false, false, false];
    byId("question").textContent = "";
    byId("choices").replaceChildren();
    report();
  }

  function reveal() {
    if (drawn) return;
    drawn = true;
    byId("question").textContent = slides[index].question;
    byId("choices").replaceChildren(...slides[index].choices.map(button));
    report();
  }

  function button({ text, area: [left, top, width, height] }, choice) {
    const style = { "--left": left, "--top": top, "--width": width, "--height": height };
    const onclick = (event) => {
      const pressedAgain = event.detail === 0 && answer() === choice;
      if (pressedAgain) next(); // so that Space alone gets through a quiz
      else choose(choice);
    };
    const letter = element("b", { ariaHidden: "true" }, "abcdef"[choice]);
    return element("button", { style, onclick, onfocus: report, onblur: report },
      letter, element("span", { dir: "auto" }, text));
  }

  function choose(choice) {
    if (!buttons()[choice]) return;
    setAnswer(choice);
    if (marked() !== choice) buttons()[marked()]?.blur();
    report();
  }

  /** Answer with a letter or a digit. */
  function type(choice) {
    typed ||= Boolean(buttons()[choice]);
    choose(choice);
  }

  /**
   * Whether the key B means choice b, and is not a clicker's blank key, which sends the same letter.
   * It may replace an answer only if that was just typed, which shows that a keyboard is in use.
   */
  const takesLetterB = () => marked() < 0 && (answer() === undefined || typed);

  /** Whether going on has to wait. With `byKey`, it moves the mark down instead. */
  function holds(byKey) {
    if (!slides[index].choices.length || answer() !== undefined) return false;
    urged = true;
    if (byKey) buttons()[(marked() + 1) % buttons().length]?.focus();
    report();
    return true;
  }

  /** Withdraw the answer, or else move the mark up. False if Back is to leave the slide. */
  function stepsBack() {
    if (marked() < 0 || (marked() === 0 && answer() === undefined)) return false;
    if (answer() === undefined) buttons()[marked() - 1].focus();
    setAnswer(undefined);
    report();
    return true;
  }

  /** A clicker's blank key. With no mark, it puts one on the answer so that this can be changed. */
  function chooseMarked() {
    if (marked() >= 0) choose(marked());
    else buttons()[answer()]?.focus();
  }

  function report() {
    buttons().forEach((each, choice) => (each.ariaPressed = choice === answer()));
    const [news, hint] = status();
    byId("status").replaceChildren(...[news && element("b", {}, news), news && hint && " ", hint].filter(Boolean));
  }

  function status() {
    const [now, before] = [chosen(slides[index]), chosen(slides[index - 1])];
    if (buttons().length) {
      if (now) return [`${labels.chosen} ${now.text}`, marked() < 0 ? labels.go_on : labels.go_on_or_change];
      if (marked() >= 0) return ["", labels.choose_marked];
      return [urged && labels.choose, matchMedia("(pointer: coarse)").matches ? labels.tap_one : slides[index].prompt];
    }
    return before ? [`${before.right ? labels.right : labels.wrong} ${before.text}`] : [];
  }

  const isUnseen = () => !drawn && slides[index].choices.length > 0;
  return { open, reveal, isUnseen, type, takesLetterB, chooseMarked, holds, stepsBack };
})();
