// Runs in the page's own world. It notes how the page follows scrolling, so that a picture scrolls only through a page
// that needs it, and it keeps from the page the changes of media queries that a picture causes.
import { wrap } from "./track.js";

const { apply } = Reflect;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const { toString: sourceOf } = Function.prototype;
const NativeEvent = Event;
const MAX_NOTED = 20000;

/** @type {WeakRef<Element>[]} */
const observed = [];
/** @type {WeakMap<Element, number>} */
const observerCounts = new WeakMap();
/** @type {WeakRef<Element>[]} */
const wheelTakers = [];
let hearsScroll = false;
let measuresHeight = false;

/**
 * @param {WeakRef<Element>[]} list
 * @param {Element} element
 */
function note(list, element) {
  // The page may have replaced push.
  if (list.length < MAX_NOTED) list[list.length] = new WeakRef(element);
}

wrap(IntersectionObserver.prototype, "observe", (original, self, args) => {
  const result = apply(original, self, args);
  const target = args[0];
  if (!observerCounts.has(target)) note(observed, target);
  observerCounts.set(target, (observerCounts.get(target) ?? 0) + 1);
  return result;
});

wrap(IntersectionObserver.prototype, "unobserve", (original, self, args) => {
  const target = args[0];
  const count = observerCounts.get(target);
  if (count) observerCounts.set(target, count - 1);
  return apply(original, self, args);
});

/**
 * A handler that looks at the page's height is likely to load more at its end.
 * @param {unknown} handler
 */
function noteScrollHandler(handler) {
  if (typeof handler !== "function") return;
  hearsScroll = true;
  measuresHeight ||= /(scroll|offset|inner|client)Height/.test(apply(sourceOf, handler, []));
}

const noHover = matchMedia("(hover: none)");
const isTouchDevice = noHover.matches;

/** While Chromium paints beyond the viewport, it shrinks that to one pixel, and gives a phone a mouse. */
function isBeingPainted() {
  const isShrunk = window === top && innerWidth < 100;
  const hasLostTouch = isTouchDevice && !noHover.matches;
  return isShrunk || hasLostTouch;
}

/** @type {WeakSet<MediaQueryList>} */
const guarded = new WeakSet();

/**
 * Drops the changes that a picture causes: a query stops matching, and matches again a moment later.
 * @param {unknown} list
 */
function guard(list) {
  if (!(list instanceof MediaQueryList) || guarded.has(list)) return;
  guarded.add(list);

  let lastHeard = list.matches;
  /** @param {Event} event */
  const dropIfFleeting = (event) => {
    if (!event.isTrusted) return;
    if (list.matches === lastHeard || isBeingPainted()) event.stopImmediatePropagation();
    else lastHeard = list.matches;
  };
  apply(listen, list, ["change", dropIfFleeting]);
}

wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
  const type = args[0];
  const options = args[2];
  if (type === "scroll") {
    // React's listener is on the way down, and serves only the onScroll of elements.
    const onlyDelegates = options === true && (self ?? window) !== window;
    if (!onlyDelegates) noteScrollHandler(args[1]);
  } else if (type === "wheel") {
    // A passive listener, such as React's, cannot take the scrolling over.
    if (self instanceof Element && !options?.passive) note(wheelTakers, self);
  } else if (type === "change") {
    guard(self);
  }
  return apply(original, self, args);
});

/** @type {Parameters<typeof wrap>[2]} */
const guardFirst = (original, self, args) => {
  guard(self);
  return apply(original, self, args);
};
const onchange = Object.getOwnPropertyDescriptor(MediaQueryList.prototype, "onchange") ?? {};
wrap(MediaQueryList.prototype, "addListener", guardFirst);
wrap(onchange, "set", guardFirst);
Object.defineProperty(MediaQueryList.prototype, "onchange", onchange);

/**
 * @param {EventTarget} target
 * @param {string} type
 */
function tell(target, type) {
  apply(dispatch, target, [new NativeEvent(type, { composed: true })]);
}

/** Answers picture/listeners.js. Only events and nodes cross between the worlds. */
function answer() {
  noteScrollHandler(window.onscroll ?? document.onscroll);
  if (hearsScroll) tell(window, "sightline:hears-scroll");
  if (measuresHeight) tell(window, "sightline:measures-height");

  for (let i = 0; i < observed.length; i++) {
    const target = observed[i].deref();
    if (target?.isConnected && observerCounts.get(target)) tell(target, "sightline:observed");
  }
  for (let i = 0; i < wheelTakers.length; i++) {
    const target = wheelTakers[i].deref();
    if (target?.isConnected) tell(target, "sightline:takes-wheel");
  }
}

apply(listen, window, ["sightline:ask-scrolling", answer]);
