// Runs in the page's own world. It notes how the page follows scrolling, so that a picture scrolls only through a page that needs it.
import { wrap } from "./track.js";

const { apply } = Reflect;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const { toString: sourceOf } = Function.prototype;
const [NativeEvent, NativeCustomEvent] = [Event, CustomEvent];
const MAX_OBSERVED = 20000;

/** @type {WeakRef<Element>[]} */
const observed = [];
/** How many observers each element has. @type {WeakMap<Element, number>} */
const observers = new WeakMap();
let hearsScroll = false;
let measuresHeight = false;

wrap(IntersectionObserver.prototype, "observe", (original, self, args) => {
  const result = apply(original, self, args);
  if (!observers.has(args[0]) && observed.length < MAX_OBSERVED) observed[observed.length] = new WeakRef(args[0]);
  observers.set(args[0], (observers.get(args[0]) ?? 0) + 1);
  return result;
});
wrap(IntersectionObserver.prototype, "unobserve", (original, self, args) => {
  if (observers.get(args[0])) observers.set(args[0], (observers.get(args[0]) ?? 1) - 1);
  return apply(original, self, args);
});

/** A handler that looks at the page's height is likely to load more at its end. @param {unknown} handler */
function noteScrollHandler(handler) {
  if (typeof handler !== "function") return;
  hearsScroll = true;
  measuresHeight ||= /(scroll|offset|inner|client)Height/.test(apply(sourceOf, handler, []));
}

const guarded = new WeakSet();

/** Drops the change that a picture causes: a query stops matching and matches again within one frame. @param {MediaQueryList} list */
function guard(list) {
  if (!(list instanceof MediaQueryList) || guarded.has(list)) return;
  guarded.add(list);
  let matched = list.matches;
  /** @param {Event} event */
  const dropIfSame = (event) => {
    if (!event.isTrusted) return;
    if (list.matches === matched || (window === top && innerWidth < 100)) event.stopImmediatePropagation();
    else matched = list.matches;
  };
  apply(listen, list, ["change", dropIfSame]);
}

wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
  // React's listener is on the way down, and serves only the onScroll of elements.
  if (args[0] === "scroll" && (args[2] !== true || (self ?? window) === window)) noteScrollHandler(args[1]);
  else if (args[0] === "change") guard(self);
  return apply(original, self, args);
});

const onchange = Object.getOwnPropertyDescriptor(MediaQueryList.prototype, "onchange") ?? {};
for (const [owner, name] of /** @type {const} */ ([
  [MediaQueryList.prototype, "addListener"],
  [onchange, "set"],
])) {
  wrap(owner, name, (original, self, args) => {
    guard(self);
    return apply(original, self, args);
  });
}
Object.defineProperty(MediaQueryList.prototype, "onchange", onchange);

apply(listen, window, [
  "sightline:ask-scrolling",
  () => {
    noteScrollHandler(window.onscroll ?? document.onscroll);
    for (let i = 0; i < observed.length; i++) {
      const target = observed[i].deref();
      if (target?.isConnected && observers.get(target))
        apply(dispatch, target, [new NativeEvent("sightline:observed", { composed: true })]);
    }
    apply(dispatch, window, [
      new NativeCustomEvent("sightline:scrolling", { detail: `${+hearsScroll}${+measuresHeight}` }),
    ]);
  },
]);
