// What the deck prints: every slide, with its number and its narration.
// A browser prints without waiting for pictures, so they have to be here before it starts.
(() => {
  const AT_ONCE = 2; // downloads in the background, which leaves connections free for the clips
  const pictures = DECK.slides.map(({ picture, description }) => element("img", { alt: description, data: { picture } }));
  byId("handout").append(...DECK.slides.map(({ notes }, index) =>
    element("figure", {}, pictures[index],
      element("figcaption", { dir: "auto" }, element("b", {}, `${index + 1}`), notes)),
  ));

  const queue = pictures.values(); // shared, so that each download takes the next picture
  async function fetchInBackground() {
    for (const image of queue) {
      if (image.src) continue;
      await new Promise((over) => Object.assign(image, { onload: over, onerror: over, src: image.dataset.picture }));
    }
  }

  /** Gives a picture as a data address. Only a request that blocks the page can hold printing up. */
  function fetchNow(address) {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.overrideMimeType("text/plain; charset=x-user-defined"); // one character for each byte
    request.send();
    const bytes = Array.from(request.responseText, (each) => String.fromCharCode(each.charCodeAt(0) & 0xff));
    return `data:image/png;base64,${btoa(bytes.join(""))}`;
  }

  addEventListener("load", () => Array.from({ length: AT_ONCE }, fetchInBackground));
  addEventListener("beforeprint", () => {
    for (const image of pictures.filter((it) => !(it.complete && it.naturalWidth))) {
      try {
        image.src = fetchNow(image.dataset.picture);
      } catch {
        image.src = image.dataset.picture; // a page on the disk may make no request, and needs none
      }
    }
  });
})();
