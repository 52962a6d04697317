// Runs in the page's own world, when source tracing is on, and notes where each React element is made.
//
// A fiber keeps the stack of its first mount, which is wrong after a hot update, or when a condition swaps two
// equal tags. Development builds freeze every element that they make, so that call shows each new one with its props.

/** @type {WeakMap<object, Error[]>} */
const made = new WeakMap();
/** The first stack seen for each element's own debug record, which a clone shares with its original. @type {WeakMap<object, Error>} */
const firsts = new WeakMap();

Object.freeze = new Proxy(Object.freeze, {
  apply(freeze, _, [value]) {
    if (typeof value?.$$typeof === "symbol" && value._store && typeof value.props === "object" && value.props) {
      const record = value._debugStack ?? value._source;
      const first = record && firsts.get(record);
      // React 19 gives one shared, useless stack to all elements past its limit for a render.
      const own = !first && record instanceof Error ? record : new Error();
      if (record && !first) firsts.set(record, own);
      made.set(value.props, first ? [own, first] : [own]);
    }
    return freeze(value);
  },
});
Object.defineProperty(window, Symbol.for("sightline.made"), { value: made });
