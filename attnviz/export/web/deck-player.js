// Shows a slide's picture, with or without the clip that leads up to it.
const player = (() => {
  const [still, clip] = [byId("still"), byId("clip")];
  let turn = 0; // a later call makes an earlier one give up

  /** Whether this is still the wanted picture, once it can be painted. */
  async function paint(picture, mine) {
    still.hidden = !picture;
    if (picture) {
      still.src = picture;
      await still.decode().catch(() => {}); // a missing picture shows its description
    }
    if (mine === turn) clip.hidden = true;
    return mine === turn;
  }

  /** Resolves to true once the picture is up, or to false if another has been asked for. */
  function settle(slide) {
    clip.pause();
    return paint(slide.picture, ++turn);
  }

  /**
   * As `settle`, after the clip. A video is transparent until its first frame is painted, so
   * the picture beneath it stays that of the slide before until the clip has ended.
   */
  async function play(slide, before) {
    const mine = ++turn;
    clip.pause();
    if (!(await paint(before?.picture, mine))) return false;
    clip.src = slide.clip;
    await new Promise((over) => {
      clip.onended = clip.onerror = over;
      clip.play().then(() => mine === turn && (clip.hidden = false), over);
    });
    return mine === turn && settle(slide);
  }

  return { settle, play };
})();
