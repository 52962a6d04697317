// Turns the value of an `evaluate` into something that JSON can carry, without the page's own JSON or array methods.

const MOST_VALUES = 100000;

/**
 * @param {unknown} value What the expression gave. A function is called, and a promise awaited.
 * @param {Element | undefined} element
 */
export async function present(value, element) {
  let budget = MOST_VALUES;

  /**
   * @param {any} item
   * @param {{object: object, outer: any} | null} path The objects that hold it.
   * @returns {unknown}
   */
  function plain(item, path) {
    if (budget-- <= 0) return "…";
    if (item === undefined || item === null) return null;
    if (typeof item === "number") return item - item === 0 ? item : `${item}`;
    if (typeof item === "string" || typeof item === "boolean") return item;
    if (typeof item === "function") return `[function ${item.name}]`;
    if (typeof item !== "object" || item instanceof Error || item instanceof RegExp) return item.toString();
    if (item instanceof Element) return `<${item.localName}${item.id ? `#${item.id}` : ""}>`;
    if (item instanceof Node || item === window) return `[${item.constructor.name}]`;
    let depth = 0;
    for (let step = path; step; step = step.outer) if (step.object === item || ++depth > 50) return "[circular]";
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
    for (const key in item) if (item[key] !== undefined && budget >= 0) fields[key] = plain(item[key], inside);
    return fields;
  }

  return plain(await (typeof value === "function" ? value.call(element, element) : value), null);
}
