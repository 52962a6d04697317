// What the readers of frameworks find out about an element.

/**
 * One place that made the element, or a component around it. The element's own comes first.
 * @typedef {object} Site
 * @property {string} via
 * @property {number[]} [stacks] Indexes of Errors, to be tried in order.
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column] From 1.
 * @property {string} [component] The component whose source holds this place.
 * @property {{tag: string, line: number}[]} [peers] Elements from the same file, by which a shift of all its lines shows.
 * @property {number} [up] For a component that has a host element, how many ancestors above that is.
 * @property {boolean} [call] Whether a component's tag stands there, not the element's.
 * @property {string[]} [names] With no line: what the component's tag may be called in the file.
 * @property {string[]} [values] With no line: the plain values that the component was given.
 */

/**
 * @typedef {object} Findings
 * @property {string} framework
 * @property {boolean} production
 * @property {boolean} serverMade Whether the framework took the element from a server, and knows no place for it.
 * @property {boolean} foreign Whether the element lies in the framework's tree, but was made by something else.
 * @property {string} component
 * @property {string} file
 * @property {Site[]} sites
 * @property {{event: string, place: number}[]} handlers
 * @property {string[]} keys The keys of the table cell that holds the element, which may name its column.
 * @property {{name: string, props: string[][], state: string[][]}} [instance] The component that made it.
 * @property {unknown[]} kept Errors and functions, which Go asks V8 about.
 */

/** Bounds every walk through a framework's records, which a page may have tied into a loop. */
export const MAX_WALK = 5000;
export const MAX_SITES = 20;
const MAX_HANDLERS = 12;

/**
 * Like push, which the page may have replaced.
 * @template T
 * @param {T[]} list @param {T} item
 */
export function append(list, item) {
  list[list.length] = item;
}

/** @param {Findings} found @param {unknown} object @returns {number} Its index. */
export function keep(found, object) {
  append(found.kept, object);
  return found.kept.length - 1;
}

/** @param {Findings} found @param {Site} site */
export function addSite(found, site) {
  append(found.sites, site);
}

/** @param {Findings} found @param {string} event @param {any} handler */
export function addHandler(found, event, handler) {
  const callback = Array.isArray(handler) ? handler[0] : handler;
  if (typeof callback !== "function" || found.handlers.length >= MAX_HANDLERS) return;
  append(found.handlers, { event, place: keep(found, callback) });
}

/**
 * Adds the handlers among an element's props, such as onClick.
 * @param {Findings} found @param {any} props
 */
export function addProps(found, props) {
  for (const name in props ?? {}) {
    if (!/^on[A-Z]/.test(name)) continue;
    const event = name.slice(2).toLowerCase().replace("doubleclick", "dblclick");
    addHandler(found, event, props[name]);
  }
}

/**
 * A component's name, which memo and forwardRef leave with the component that they wrap.
 * @param {any} type @returns {string}
 */
export function nameOf(type) {
  const own = type?.displayName || type?.name || type?.__name;
  if (own) return own;
  const wrapped = type?.render ?? type?.type;
  return wrapped ? nameOf(wrapped) : "";
}
