// Local and session storage, for saved logins.

/** @param {"localStorage" | "sessionStorage"} area */
export function read(area) {
  const storage = window[area];
  return Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? "")
    .sort()
    .map((name) => ({ name, value: storage.getItem(name) }));
}

/** @param {"localStorage" | "sessionStorage"} area @param {{name: string, value: string}[]} items */
export function write(area, items) {
  for (const { name, value } of items) window[area].setItem(name, value);
}

/** @typedef {Record<string, string | null> | null} Changes */

/** @param {Storage} area @param {boolean} reset @param {Changes} changes */
function changeArea(area, reset, changes) {
  if (reset) area.clear();
  for (const [name, value] of Object.entries(changes ?? {})) {
    if (value === null) area.removeItem(name);
    else area.setItem(name, value);
  }
}

/** @param {{reset: boolean, local: Changes, session: Changes}} request */
export function change({ reset, local, session }) {
  changeArea(localStorage, reset, local);
  changeArea(sessionStorage, reset, session);
}
