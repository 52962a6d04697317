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
