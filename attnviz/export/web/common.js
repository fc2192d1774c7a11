const byId = (id) => document.getElementById(id);

/** An element with properties and children. Strings become text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter((child) => child !== false));
  return made;
}
