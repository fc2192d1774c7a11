// The page is a function of its state. `h` describes an element, and `patch` makes the document
// agree, keeping the elements that stay, and so the focus. Strings become text, never markup.

/** Describe an element. `key` identifies it when it moves, `is` maps class names to whether they
 * apply, and `after` is called with the element each time that it has been updated. */
export function h(selector, { key, is = {}, after, ...properties } = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  properties.className = [...classes, ...Object.keys(is).filter((name) => is[name])].join(" ");
  return { tag, kind: `${selector} ${key ?? properties.id}`, after, properties, children };
}

export function patch(parent, ...children) {
  const old = new Map([...parent.childNodes].map((node) => [node.place, node]));
  const counts = {};
  const placed = children.flat(Infinity).filter(Boolean).map((child) => {
    const kind = child.kind ?? "text";
    const place = `${kind} ${(counts[kind] = (counts[kind] ?? 0) + 1)}`;
    const node = old.get(place) ?? (child.tag ? document.createElement(child.tag) : new Text());
    old.delete(place);
    return [Object.assign(node, { place }), child];
  });
  old.forEach((node) => node.remove());
  placed.forEach(([node, child], index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    if (child.tag) update(node, child);
    else if (node.data !== child) node.data = child;
  });
}

function update(node, { properties, children, after }) {
  patch(node, children); // a <select> needs its options before its value
  for (const [name, value] of Object.entries(properties)) {
    const held = name === "value" || name === "checked" ? node : node.given; // the user sets those
    if (held?.[name] === value) continue;
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (!name.includes("-")) node[name] = value;
    else if (value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  node.given = properties;
  after?.(node);
}

/** A key handler from a table such as {"Alt+ArrowUp": act}. An act that returns false lets the key through. */
export const keys = (table) => (event) => {
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  const act = table[[...held.filter(Boolean), key].join("+")];
  if (act && !event.defaultPrevented && !event.isComposing && act(event) !== false) event.preventDefault();
};

/** A handler that ignores the second click of a double click, and a key that is held down.
 * It is for buttons that mean something else once they have been pressed. */
export const once = (act) => (event) => (event.detail > 1 || event.repeat ? event.preventDefault() : act?.(event));

/** A group of buttons is one stop for Tab, and the arrow keys move within it. */
export function roving(selector, columns = 0) {
  const move = (step) => ({ currentTarget, target }) => {
    const all = [...currentTarget.querySelectorAll(selector)];
    if (!step || !all.includes(target)) return false;
    all[all.indexOf(target) + step]?.focus();
  };
  return keys({ ArrowLeft: move(-1), ArrowRight: move(1), ArrowUp: move(-columns), ArrowDown: move(columns) });
}

/** A row of buttons, of which one is chosen. */
export function pills(label, names, chosen, choose) {
  const pill = (name, index) =>
    h("button", {
      type: "button",
      value: name,
      tabIndex: index === Math.max(chosen, 0) ? 0 : -1,
      "aria-pressed": index === chosen,
      onclick: () => choose(index),
    }, name);
  return h("div.pills", { role: "group", "aria-label": label, onkeydown: roving("button") }, names.map(pill));
}

export const icon = (glyph, label, properties) =>
  h("button.icon", { type: "button", title: label, "aria-label": label, ...properties }, glyph);

export const problem = (text, id) => text && h("p.problem", { role: "alert", id: id ?? "", key: "problem" }, text);

export const dialog = ({ id, title, onclose }, ...content) =>
  h("dialog", { id, "aria-label": title, onclose },
    h("header", {}, h("h2", {}, title), icon("×", "Close (Esc)", { onclick: () => byId(id).close() })),
    content);

export const byId = (id) => document.getElementById(id);
