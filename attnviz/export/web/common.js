// What the deck and the lab share. Pages on file:// cannot import modules, so scripts share globals.
const byId = (id) => document.getElementById(id);

/** An element with properties and children. Strings become text, never markup. */
function element(tag, { style = {}, data = {}, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const [name, value] of Object.entries(style)) made.style.setProperty(name, value);
  Object.assign(made.dataset, data);
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

/** Spans of text, raised, lowered and coloured as in the lecture. */
function styled(spans) {
  return spans.map(({ text, level, role, bold }) => {
    const style = { color: role && `var(--${role})`, "font-weight": bold ? 700 : null };
    return element({ sub: "sub", super: "sup" }[level] ?? "span", { style }, text);
  });
}

/** Whether the browser's own shortcuts should have this key. */
const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;
