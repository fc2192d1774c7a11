// Runs first in each page under test: it notes errors, and is as strict as the strictest browser.
window.trouble = [];
addEventListener("error", (event) => trouble.push(event.message));
addEventListener("unhandledrejection", (event) => trouble.push(String(event.reason)));
{
  const replace = history.replaceState.bind(history);
  const calls = [];
  history.replaceState = (...given) => {
    calls.push(performance.now());
    if (calls.at(-1) - calls.at(-101) < 30_000) throw new DOMException("as Safari", "SecurityError");
    replace(...given);
  };
}
if (location.search === "?no-storage") {
  for (const name of ["sessionStorage", "localStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("blocked", "SecurityError"); } });
  }
}

/** What `measure` gives for a copy of the page at each size. No window is as narrow as a phone. */
window.atSizes = async (sizes, measure) => {
  const copy = document.documentElement.cloneNode(true);
  copy.querySelectorAll("script").forEach((script) => script.remove());
  const frame = Object.assign(document.createElement("iframe"), { srcdoc: `<!doctype html>${copy.outerHTML}` });
  frame.style.cssText = "position: fixed; top: 0; border: 0";
  await new Promise((loaded) => {
    frame.onload = loaded;
    document.body.append(frame);
  });
  await frame.contentDocument.fonts.load("1em Inter");
  const [inside, found] = [frame.contentWindow, []];
  for (const [width, height] of sizes) {
    Object.assign(frame, { width, height });
    while (inside.innerWidth !== width || inside.innerHeight !== height) await new Promise(requestAnimationFrame);
    found.push(measure(inside.document));
  }
  frame.remove();
  return found;
};
