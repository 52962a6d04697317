// Local storage, for saved logins.

export function read() {
  return Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? "")
    .sort()
    .map((name) => ({ name, value: localStorage.getItem(name) }));
}

/** @param {{name: string, value: string}[]} items */
export function write(items) {
  for (const { name, value } of items) localStorage.setItem(name, value);
}
