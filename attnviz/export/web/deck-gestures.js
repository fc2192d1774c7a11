// Tells taps and swipes on an element from scrolling, pinching and dragging a zoomed page.
function onGestures(area, { next, back, upOrDown }) {
  const [TAP, SWIPE] = [10, 50]; // pixels
  const isZoomed = () => visualViewport.scale > 1.01;
  let [start, isTap] = [null, true];

  area.onpointerdown = (event) => {
    start = event.isPrimary && event.button === 0 ? event : null; // a second finger is a pinch
    isTap = start !== null;
  };
  area.onpointercancel = () => (start = null);
  area.onpointerup = (event) => {
    if (!start) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    const distance = Math.hypot(across, down);
    [start, isTap] = [null, distance < TAP];
    if (distance < SWIPE || isZoomed()) return;
    if (Math.abs(across) > 2 * Math.abs(down)) (across < 0 ? next : back)();
    else upOrDown();
  };
  // A tap acts on its click. Any earlier, the click would land on whatever the tap had brought up.
  area.onclick = (event) => {
    if (isTap && !event.target.closest("button")) (event.pageX < document.body.clientWidth / 4 ? back : next)();
  };
  visualViewport.onresize = () => area.classList.toggle("zoomed", isZoomed());
}
