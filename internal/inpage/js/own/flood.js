// Runs in the page's own world. Each console message costs the browser, which all sessions share, far more than the page.
// So of a long burst it passes on the start, the number in between, and as much of the end as a log keeps.

const KEPT = 1000;
const { apply } = Reflect;
const { create } = Object;
const microtask = queueMicrotask;
const { groupEnd } = console;

/** @type {Record<number, [Function, unknown[]]>} */
let held = create(null);
let count = 0;

function endBurst() {
  const [last, total] = [held, count];
  held = create(null);
  count = 0;
  if (total > 2 * KEPT) apply(groupEnd, console, ["sightline:unsent", total - 2 * KEPT]);
  for (let i = total > 2 * KEPT ? total - KEPT : KEPT; i < total; i++)
    apply(last[i % KEPT][0], console, last[i % KEPT][1]);
}

for (const name of /** @type {const} */ (["debug", "log", "info", "warn", "error"])) {
  console[name] = new Proxy(console[name], {
    apply(original, self, args) {
      const i = count++;
      if (i === 0) microtask(endBurst);
      if (i < KEPT) apply(original, self, args);
      else held[i % KEPT] = [original, args];
    },
  });
}
