// How the page's scripts follow scrolling. Only their own world knows that, so own/scrolling.js is asked by an event.

/**
 * @typedef {object} Listeners
 * @property {Element[]} observed What an IntersectionObserver watches.
 * @property {boolean} hears Whether anything listens for scrolling.
 * @property {boolean} measures Whether such a listener looks at a height, as one that loads more at the end does.
 */

/** @type {WeakSet<Element>} */
const wheelTakers = new WeakSet();

/** @param {Event} event */
function targetOf(event) {
  return /** @type {Element} */ (event.composedPath()[0]);
}

/** @returns {Listeners} */
export function askListeners() {
  /** @type {Listeners} */
  const listeners = { observed: [], hears: false, measures: false };
  /** @type {Record<string, (event: Event) => unknown>} */
  const answers = {
    "sightline:observed": (event) => listeners.observed.push(targetOf(event)),
    "sightline:takes-wheel": (event) => wheelTakers.add(targetOf(event)),
    "sightline:hears-scroll": () => Object.assign(listeners, { hears: true }),
    "sightline:measures-height": () => Object.assign(listeners, { measures: true }),
  };

  const asking = new AbortController();
  for (const [type, note] of Object.entries(answers)) {
    addEventListener(type, note, { capture: true, signal: asking.signal });
  }
  dispatchEvent(new Event("sightline:ask-scrolling"));
  asking.abort();
  return listeners;
}

/**
 * Whether a script may keep the wheel from scrolling an element, as of the last askListeners.
 * @param {Element} element
 */
export function takesWheel(element) {
  return wheelTakers.has(element);
}
