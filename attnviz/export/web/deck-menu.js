// The list of parts and chapters. It takes the same keys as the slides, so a clicker can use it.
const menu = (() => {
  const dialog = byId("menu");
  const links = DECK.slides.flatMap(({ id, scene, place, chapter, level, isCard }, index) => {
    if (!level) return [];
    const onclick = (event) => {
      if (isShortcut(event)) return;
      event.preventDefault();
      close();
      document.activeElement.blur(); // or the button that opened the menu would take the next Space
      show(index);
    };
    return element("a", { href: `#${id}`, dir: "auto", data: { scene, place, kind: isCard ? "part" : "chapter", level }, onclick }, chapter);
  });
  dialog.querySelector("ol").append(...links.map((link) => element("li", {}, link)));
  dialog.onclick = (event) => event.target === dialog && close(); // on the backdrop
  byId("close-menu").onclick = dialog.oncancel = close;

  function close() {
    document.activeElement.blur(); // WebKit leaves the focus in a closed dialog, to take the next Space
    dialog.close();
  }

  function open(place) {
    const current = links.find((link) => link.dataset.place === String(place));
    for (const link of links) link.ariaCurrent = link === current;
    dialog.showModal();
    current.focus();
  }

  const move = (by) => links.at((links.indexOf(document.activeElement) + by) % links.length).focus();
  const press = () => document.activeElement.click();
  const keys = {
    next: () => move(1),
    back: () => move(-1),
    home: () => links[0].focus(),
    end: () => links.at(-1).focus(),
    m: close,
    ".": press, b: press, " ": press,
  };
  return { open, keys, isOpen: () => dialog.open };
})();
