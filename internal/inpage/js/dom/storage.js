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

/** @param {boolean} clear @param {Changes} local @param {Changes} session */
export function change(clear, local, session) {
  for (const [area, changes] of /** @type {[Storage, Changes][]} */ ([
    [localStorage, local],
    [sessionStorage, session],
  ])) {
    if (clear) area.clear();
    for (const [name, value] of Object.entries(changes ?? {}))
      value === null ? area.removeItem(name) : area.setItem(name, value);
  }
}
