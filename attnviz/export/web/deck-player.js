// Shows a slide's picture, with or without the clip that leads up to it.
// Nothing is waited for long, because until it comes the slide before is still on the screen.
const player = (() => {
  const [PICTURE_WAIT, CLIP_WAIT] = [1000, 2000]; // milliseconds
  const [still, standIn, clip] = [byId("still"), byId("stand-in"), byId("clip")];
  const surround = byId("surround");
  let turn = 0; // each call takes the next number, and gives up once a later call has been made

  /**
   * Puts a picture up, or the slide's description for as long as the picture is late.
   * Resolves to false if another picture has been asked for meanwhile.
   */
  async function paint(picture, mine) {
    still.hidden = !picture;
    const arrival = Promise.resolve(picture && load(picture)).then(() => {
      if (mine === turn) standIn.hidden = true;
    });
    const isLate = await Promise.race([arrival, new Promise((late) => setTimeout(late, PICTURE_WAIT, true))]);
    if (mine !== turn) return false;
    standIn.hidden = !isLate;
    clip.hidden = surround.hidden = true;
    return true;
  }

  /** Resolves once the picture is ready to be seen. One that fails is shown as its alt text. */
  async function load(picture) {
    // Firefox's `decode` may settle early if it replaces a picture that is still on its way.
    await new Promise((over) => {
      const check = () => still.complete && over();
      still.onload = still.onerror = check;
      if (still.getAttribute("src") === picture) check();
      else still.src = picture;
    });
    await still.decode().catch(() => {});
  }

  /** Shows the slide as it ends. Resolves to false if another has been asked for meanwhile. */
  function settle(slide) {
    clip.pause();
    return paint(slide.picture, ++turn);
  }

  /**
   * Plays the slide's clip, and then does what `settle` does. A video is transparent until its
   * first frame is painted, so the picture beneath it stays that of the slide before until the end.
   */
  async function play(slide, before) {
    const mine = ++turn;
    clip.pause();
    if (!(await paint(before?.picture, mine))) return false;
    clip.src = slide.clip;
    place(slide);
    const hasStalled = await new Promise((over) => {
      let timer = null;
      clip.ontimeupdate = () => {
        clearTimeout(timer);
        timer = setTimeout(over, CLIP_WAIT, true);
      };
      clip.ontimeupdate();
      clip.onended = clip.onerror = () => over(false);
      clip.play().then(() => mine === turn && (clip.hidden = surround.hidden = false), () => over(false));
    });
    if (mine !== turn) return false;
    if (hasStalled) abandonClip();
    return settle(slide);
  }

  /** A clip holds only the figure. Around it goes the slide's own picture, with its words. */
  function place({ picture, clipArea: [x, y, width, height] }) {
    const [left, right] = [x, x + width].map((edge) => edge / 19.2);
    const [top, bottom] = [y, y + height].map((edge) => edge / 10.8);
    Object.assign(clip.style, {
      inset: `${top}% auto auto ${left}%`,
      width: `${right - left}%`,
      height: `${bottom - top}%`,
    });
    const ring = (l, t, r, b) => `${l}% ${t}%, ${r}% ${t}%, ${r}% ${b}%, ${l}% ${b}%, ${l}% ${t}%`;
    surround.style.clipPath = `polygon(evenodd, ${ring(0, 0, 100, 100)}, ${ring(left, top, right, bottom)})`;
    surround.src = picture;
  }

  /** Ends the clip's download, which would otherwise hold one of the browser's few connections. */
  function abandonClip() {
    clip.removeAttribute("src");
    clip.load();
  }

  return { settle, play };
})();
