// Runs in the page's own world, when source tracing is on, and notes where each React element is made.
//
// A fiber keeps the stack of its first mount, which is wrong after a hot update, or when a condition swaps two
// equal tags. Development builds freeze every element that they make, so that call shows each new one with its props.

/** @type {WeakMap<object, Error[]>} */
const made = new WeakMap();
/** The first stack seen for each element's own debug record, which a clone shares with its original. @type {WeakMap<object, Error>} */
const firsts = new WeakMap();

/** Elements that came from a server, by their props. Their stacks are filled in later. @type {WeakMap<object, any>} */
const received = new WeakMap();
let watchingServer = false;

/** @param {any} value */
function hasProps(value) {
  return typeof value?.props === "object" && value.props !== null;
}

/** @param {any} value */
function isDevelopmentElement(value) {
  return typeof value?.$$typeof === "symbol" && Boolean(value._store) && hasProps(value);
}

/** The stacks of the element that has some props, or false. @param {object} props */
function stacksOf(props) {
  if (made.has(props)) return made.get(props);
  return received.has(props) && [received.get(props)._debugStack];
}

// Elements from a server are never frozen, but each gets its debug record defined. Only Next.js pays for watching that.
function watchServerElements() {
  watchingServer = true;
  Object.defineProperty = new Proxy(Object.defineProperty, {
    apply(define, _, [target, name, descriptor]) {
      if (name === "_debugStack" && hasProps(target)) received.set(target.props, target);
      return define(target, name, descriptor);
    },
  });
}

Object.freeze = new Proxy(Object.freeze, {
  apply(freeze, _, [value]) {
    if (!isDevelopmentElement(value)) return freeze(value);
    if (!watchingServer && "__next_f" in window) watchServerElements();

    const debugRecord = value._debugStack ?? value._source;
    const stackOfOriginal = debugRecord && firsts.get(debugRecord);
    // React 19 gives one shared, useless stack to all elements past its limit for a render.
    const hasOwnStack = !stackOfOriginal && debugRecord instanceof Error;
    const stack = hasOwnStack ? debugRecord : new Error();
    if (debugRecord && !stackOfOriginal) firsts.set(debugRecord, stack);
    made.set(value.props, stackOfOriginal ? [stack, stackOfOriginal] : [stack]);
    return freeze(value);
  },
});
Object.defineProperty(window, Symbol.for("sightline.made"), { value: { get: stacksOf } });

// Astro's toolbar removes the attributes that give an element's place, so their values are kept as they go.
/** @type {WeakMap<Node, Record<string, string | null>>} */
const removed = new WeakMap();
new MutationObserver((records) => {
  for (const { target, attributeName, oldValue } of records) {
    if (attributeName && oldValue) removed.set(target, { ...removed.get(target), [attributeName]: oldValue });
  }
}).observe(document, {
  subtree: true,
  attributeOldValue: true,
  attributeFilter: ["data-astro-source-file", "data-astro-source-loc"],
});
Object.defineProperty(window, Symbol.for("sightline.removed"), {
  value: (/** @type {Node} */ element, /** @type {string} */ name) => removed.get(element)?.[name],
});
