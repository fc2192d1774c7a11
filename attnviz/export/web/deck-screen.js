// Full screen, in which the bar is out of sight and out of reach until it is asked for.
const fullScreen = (() => {
  const SHOWN = 2500; // milliseconds
  let timer = null;

  function wake() {
    document.body.classList.add("awake");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.remove("awake"), SHOWN);
  }

  function toggle() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  }

  byId("full-screen").hidden = !document.fullscreenEnabled; // as on an iPhone
  addEventListener("pointermove", ({ pointerType, movementX, movementY }) => {
    if (pointerType === "mouse" && (movementX || movementY)) wake();
  });
  byId("bar").onpointerdown = wake;
  document.onfullscreenchange = () => {
    document.body.classList.remove("awake");
    byId("full-screen").ariaPressed = Boolean(document.fullscreenElement);
    byId("full-screen").blur();
  };
  return { toggle, wake };
})();
