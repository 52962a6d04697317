// Turns the value of an `evaluate` into something that JSON can carry, without the page's own JSON or array methods.

/** The protocol cannot carry a value that is nested much deeper. */
const MAX_DEPTH = 100;

/** @typedef {{bytes: number}} Budget What is left of the limit. It is charged no more than the JSON will take. */
/** @typedef {{object: object, outer: Path | null, depth: number}} Path The objects that hold a value, from the nearest. */

/**
 * @param {unknown} value What the expression gave. A function is called, and a promise awaited.
 * @param {Element | undefined} element
 * @param {number} limit The most bytes of JSON. For a value that is sure to have more, the result is Infinity.
 */
export async function present(value, element, limit) {
  const result = typeof value === "function" ? value.call(element, element) : value;
  const budget = { bytes: limit };
  const plain = toPlain(await result, null, budget);
  return budget.bytes < 0 ? Infinity : plain;
}

/**
 * @param {any} value
 * @param {Path | null} path
 * @param {Budget} budget
 * @returns {unknown}
 */
function toPlain(value, path, budget) {
  budget.bytes -= typeof value === "string" ? value.length + 2 : 2;
  if (budget.bytes < 0) return null;

  const leaf = asLeaf(value);
  if (leaf !== undefined) return leaf;
  if (isOnPath(value, path)) return "[circular]";
  const depth = path?.depth ?? 0;
  if (depth >= MAX_DEPTH) return `[left out: nested over ${MAX_DEPTH} deep]`;

  const inside = { object: value, outer: path, depth: depth + 1 };
  if (value[Symbol.iterator]) return toList(value, inside, budget);
  if (typeof value.toJSON === "function") return toPlain(value.toJSON(), inside, budget);
  return toFields(value, inside, budget);
}

/**
 * @param {any} value
 * @returns {unknown} Undefined for an object that is to be opened.
 */
function asLeaf(value) {
  if (value === undefined || value === null) return null;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") {
    const isFiniteNumber = value > -Infinity && value < Infinity;
    return isFiniteNumber ? value : `${value}`;
  }
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value instanceof Error || value instanceof RegExp) return value.toString();

  if (value instanceof Element) {
    const id = value.id ? `#${value.id}` : "";
    return `<${value.localName}${id}>`;
  }
  if (value instanceof Node || value === window) return `[${value.constructor.name}]`;
  return undefined;
}

/**
 * @param {object} object
 * @param {Path | null} path
 */
function isOnPath(object, path) {
  for (let step = path; step; step = step.outer) {
    if (step.object === object) return true;
  }
  return false;
}

/**
 * @param {Iterable<unknown>} entries
 * @param {Path} path
 * @param {Budget} budget
 */
function toList(entries, path, budget) {
  const list = [];
  for (const entry of entries) {
    list[list.length] = toPlain(entry, path, budget);
    if (budget.bytes < 0) break;
  }
  return list;
}

/**
 * @param {Record<string, unknown>} object
 * @param {Path} path
 * @param {Budget} budget
 */
function toFields(object, path, budget) {
  /** @type {Record<string, unknown>} */
  const fields = {};
  for (const key in object) {
    if (budget.bytes < 0) break;
    if (object[key] === undefined) continue;
    budget.bytes -= key.length + '"":'.length;
    fields[key] = toPlain(object[key], path, budget);
  }
  return fields;
}
