// Runs in the page's own world. Each console message costs the browser, which all sessions share, far more than the page.
// So of a long burst it passes on the start, the number in between, and as much of the end as a log keeps.

const KEPT = 1000;

// The page may replace any of these later.
const { apply } = Reflect;
const { create } = Object;
const { groupEnd } = console;
const microtask = queueMicrotask;

/** @typedef {{method: Function, args: unknown[]}} Call */

/**
 * The newest calls of the burst, each at its position modulo KEPT.
 * @type {Record<number, Call>}
 */
let held = create(null);
let burstLength = 0;

function endBurst() {
  const calls = held;
  const total = burstLength;
  held = create(null);
  burstLength = 0;

  let firstHeld = KEPT;
  const unsent = total - 2 * KEPT;
  if (unsent > 0) {
    firstHeld += unsent;
    // The end of a group prints nothing, so it can carry the number to Go.
    apply(groupEnd, console, ["sightline:unsent", unsent]);
  }
  for (let position = firstHeld; position < total; position++) {
    const { method, args } = calls[position % KEPT];
    apply(method, console, args);
  }
}

for (const name of /** @type {const} */ (["debug", "log", "info", "warn", "error"])) {
  console[name] = new Proxy(console[name], {
    apply(method, self, args) {
      const position = burstLength;
      burstLength++;
      if (position === 0) microtask(endBurst);

      if (position < KEPT) apply(method, self, args);
      else held[position % KEPT] = { method, args };
    },
  });
}
