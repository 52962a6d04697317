// A browser drops a click if its button is replaced between the press and the release.
// So drawing waits for the release.

let isPressed = false;

/** @type {Set<() => void>} */
const postponed = new Set();

/** @param {PointerEvent} event */
function press({ button, target }) {
  const isOnControl = target instanceof Element && target.closest("button,a") !== null;
  isPressed = button === 0 && isOnControl;
}

function drawPostponed() {
  if (isPressed) return;
  const draws = [...postponed];
  postponed.clear();
  for (const draw of draws) draw();
}

function release() {
  isPressed = false;
  // The click follows the release in the same task.
  setTimeout(drawPostponed);
}

addEventListener("pointerdown", press, true);
for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, release, true);

/**
 * Wraps a function that replaces buttons.
 * @param {() => void} draw
 */
export function betweenClicks(draw) {
  return () => {
    if (isPressed) postponed.add(draw);
    else draw();
  };
}
