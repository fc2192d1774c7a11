// Where a page's state is kept: in the address, to be shared, and in the tab, to come back to.
const RESUME = "#resume"; // the other page links to this: "as I left it"

/** Safari throws after 100 changes of address in 30 s, so after a burst they are spaced out. */
const setFragment = (() => {
  const [BURST, GAP] = [30, 500];
  let [paidUntil, timer] = [0, null];
  return function write(fragment) {
    clearTimeout(timer);
    const now = performance.now();
    const early = paidUntil - now - BURST * GAP;
    if (early > 0) {
      timer = setTimeout(write, early, fragment);
    } else {
      paidUntil = Math.max(paidUntil, now) + GAP;
      history.replaceState(null, "", `#${fragment}`);
    }
  };
})();

/** A value that outlives the page. A browser may block storage, and then nothing is remembered. */
function memory(name) {
  const key = new URL(name, location).pathname; // two decks on one site keep theirs apart
  return {
    recall() {
      try {
        return JSON.parse(sessionStorage.getItem(key));
      } catch {
        return null;
      }
    },
    keep(value) {
      try {
        sessionStorage.setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}
