// A browser drops a click if its button is replaced between the press and the release. So drawing waits for the release.

let isPressed = false;
/** @type {Set<() => void>} */
const waiting = new Set();

function release() {
  isPressed = false;
  // The click follows the release in the same task.
  setTimeout(() => {
    for (const draw of isPressed ? [] : waiting) if (waiting.delete(draw)) draw();
  });
}

addEventListener(
  "pointerdown",
  ({ button, target }) => {
    isPressed = button === 0 && target instanceof Element && target.closest("button,a") !== null;
  },
  true,
);
for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, release, true);

/** Wraps a function that replaces buttons. @param {() => void} draw */
export const betweenClicks = (draw) => () => void (isPressed ? waiting.add(draw) : draw());
