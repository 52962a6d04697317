// Turns the value of an `evaluate` into something that JSON can carry, without the page's own JSON or array methods.

/** The protocol cannot carry a value that is nested much deeper. */
const DEEPEST = 100;

/**
 * @param {unknown} value What the expression gave. A function is called, and a promise awaited.
 * @param {Element | undefined} element
 * @param {number} limit The most bytes of JSON. For a value that is sure to have more, the result is Infinity.
 */
export async function present(value, element, limit) {
  let budget = limit;

  /**
   * @param {any} item
   * @param {{object: object, outer: any} | null} path The objects that hold it.
   * @returns {unknown}
   */
  function plain(item, path) {
    budget -= typeof item === "string" ? item.length + 2 : 2;
    if (budget < 0) return null;
    if (item === undefined || item === null) return null;
    if (typeof item === "number") return item - item === 0 ? item : `${item}`;
    if (typeof item === "string" || typeof item === "boolean") return item;
    if (typeof item === "function") return `[function ${item.name}]`;
    if (typeof item !== "object" || item instanceof Error || item instanceof RegExp) return item.toString();
    if (item instanceof Element) return `<${item.localName}${item.id ? `#${item.id}` : ""}>`;
    if (item instanceof Node || item === window) return `[${item.constructor.name}]`;
    let depth = 0;
    for (let step = path; step; step = step.outer, depth++) if (step.object === item) return "[circular]";
    if (depth >= DEEPEST) return `[left out: nested over ${DEEPEST} deep]`;
    const inside = { object: item, outer: path };
    if (item[Symbol.iterator]) {
      const list = [];
      for (const entry of item) {
        list[list.length] = plain(entry, inside);
        if (budget < 0) break;
      }
      return list;
    }
    if (typeof item.toJSON === "function") return plain(item.toJSON(), inside);
    /** @type {Record<string, unknown>} */
    const fields = {};
    for (const key in item) {
      if (budget < 0) break;
      if (item[key] === undefined) continue;
      budget -= key.length + 3;
      fields[key] = plain(item[key], inside);
    }
    return fields;
  }

  const result = plain(await (typeof value === "function" ? value.call(element, element) : value), null);
  return budget < 0 ? Infinity : result;
}
