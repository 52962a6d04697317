// Runs in the page's own world before its scripts. It follows the work that the page has pending, and passes on
// what only this world can know: closed shadow roots, and elements with click handlers.
// It holds on to the built-ins that it needs, because a page may replace them.

const { apply } = Reflect;
const { keys, getOwnPropertySymbols, getOwnPropertyDescriptor } = Object;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const { then } = Promise.prototype;
const { remove, attachShadow } = Element.prototype;
const { createElement, querySelectorAll } = Document.prototype;
const { appendChild } = Node.prototype;
const now = Date.now;
const microtask = queueMicrotask;
const [NativeEvent, NativeCustomEvent, NativeFocusEvent, NativeProxy] = [Event, CustomEvent, FocusEvent, Proxy];

/**
 * @typedef {object} Work
 * @property {number} origin When the chain of callbacks that led to it began.
 * @property {number} depth How many callbacks that chain has had.
 * @property {number} due When it will run, or 0 if that is unknown.
 * @property {boolean} rapid Whether it could be a step of a scripted animation.
 */

/** A chain this long is a clock or an animation, which may never end. */
const REPEATING = 4;

/** @type {Record<string, Work>} */
const pending = Object.create(null);
/** @type {Work | null} */
let running = null;
let serial = 0;
let posts = 0;
let lastReply = { origin: 0, at: 0 };
let hasKeyListeners = false;
let mayDelegate = false;
let watchesLayout = false;

/**
 * Puts a proxy in a function's place, so that its name, length and native look stay.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} wrapper
 */
export function wrap(owner, name, wrapper) {
  if (typeof owner?.[name] === "function") owner[name] = new NativeProxy(owner[name], { apply: wrapper });
}

/**
 * @param {number} due
 * @param {boolean} rapid
 * @returns {Work}
 */
function newWork(due = 0, rapid = false) {
  return { origin: running?.origin ?? now(), depth: (running?.depth ?? 0) + 1, due, rapid };
}

/**
 * Makes work the cause of whatever starts now, or in the awaits that it wakes.
 * @param {Work} work
 * @param {Function} callback
 * @param {unknown} self
 * @param {unknown[]} args
 */
function runAs(work, callback, self, args) {
  running = work;
  try {
    return apply(callback, self, args);
  } finally {
    let hops = 4;
    const leave = () => {
      if (hops-- > 0) microtask(leave);
      else if (running === work) running = null;
    };
    leave();
  }
}

/**
 * @param {string} schedule
 * @param {string} cancel
 * @param {string} family Schedulers of one family share their ids.
 */
function trackScheduler(schedule, cancel, family) {
  wrap(window, schedule, (original, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(original, self, args);
    const delay = family === "timer" ? Number(args[1]) || 0 : 0;
    const work = newWork(now() + delay, delay <= 50);
    /** @this {unknown} @param {unknown[]} given */
    args[0] = function (...given) {
      if (schedule === "setInterval") {
        work.depth = REPEATING;
        work.due = now() + delay;
      } else delete pending[family + id];
      return runAs(work, callback, this, given);
    };
    /** @type {number} */
    const id = apply(original, self, args);
    pending[family + id] = work;
    return id;
  });
  wrap(window, cancel, (original, self, args) => {
    if (typeof args[0] === "number") delete pending[family + args[0]];
    return apply(original, self, args);
  });
}

trackScheduler("setTimeout", "clearTimeout", "timer");
trackScheduler("setInterval", "clearInterval", "timer");
trackScheduler("requestAnimationFrame", "cancelAnimationFrame", "frame");
trackScheduler("requestIdleCallback", "cancelIdleCallback", "idle");

/** @param {Work} work @returns {() => void} The function that ends it. */
function begin(work) {
  const key = `call${serial++}`;
  pending[key] = work;
  return () => void delete pending[key];
}

const global = /** @type {any} */ (window);
const BODY = ["json", "text", "blob", "arrayBuffer", "bytes", "formData"];
/** @type {[object | undefined, string[]][]} */
const PROMISING = [
  [Response.prototype, BODY],
  [Blob.prototype, BODY],
  [
    global.SubtleCrypto?.prototype,
    ["digest", "encrypt", "decrypt", "sign", "verify", "deriveBits", "deriveKey", "importKey", "generateKey"],
  ],
  [global.Clipboard?.prototype, ["read", "readText", "write", "writeText"]],
  [global.Scheduler?.prototype, ["postTask", "yield"]],
  [HTMLImageElement.prototype, ["decode"]],
  [ReadableStreamDefaultReader.prototype, ["read"]],
];
for (const [owner, names] of PROMISING) {
  for (const name of names) {
    /** @type {WeakMap<object, Work>} */
    const firstReads = new WeakMap();
    wrap(owner, name, (original, self, args) => {
      const promise = apply(original, self, args);
      let work = newWork();
      // Every read of a stream belongs to whoever opened it.
      if (owner === ReadableStreamDefaultReader.prototype) {
        work = firstReads.get(self) ?? work;
        firstReads.set(self, work);
      }
      const end = begin(work);
      /** @param {unknown} value */
      const resolved = (value) => {
        end();
        return value;
      };
      /** @param {unknown} error */
      const rejected = (error) => {
        end();
        throw error;
      };
      return apply(then, promise, [resolved, rejected]);
    });
  }
}

/**
 * Follows calls that end with an event.
 * @param {object | undefined} owner
 * @param {string[]} names
 * @param {string[]} endings
 * @param {"self" | "result"} emitter
 */
function trackUntilEvent(owner, names, endings, emitter) {
  /** @type {WeakMap<object, () => void>} */
  const waiting = new WeakMap();
  for (const name of names) {
    wrap(owner, name, (original, self, args) => {
      const result = apply(original, self, args);
      const target = emitter === "self" ? self : result;
      const work = newWork();
      waiting.get(target)?.();
      const end = begin(work);
      const ended = () => {
        end();
        // More replies may follow the first.
        if (endings[0] === "message") lastReply = { origin: work.origin, at: now() };
      };
      waiting.set(target, end);
      for (let i = 0; i < endings.length; i++) apply(listen, target, [endings[i], ended, { once: true }]);
      return result;
    });
  }
}

trackUntilEvent(Worker.prototype, ["postMessage"], ["message", "error"], "self");
trackUntilEvent(WebSocket.prototype, ["send"], ["message", "close"], "self");
trackUntilEvent(FileReader.prototype, ["readAsText", "readAsDataURL", "readAsArrayBuffer"], ["loadend"], "self");
trackUntilEvent(IDBFactory.prototype, ["open"], ["success", "error", "blocked"], "result");
trackUntilEvent(IDBDatabase.prototype, ["transaction"], ["complete", "abort"], "result");

for (const name of ["WebSocket", "Worker", "EventSource"]) {
  const Native = global[name];
  global[name] = new NativeProxy(Native, {
    construct(_, args, newTarget) {
      const channel = Reflect.construct(Native, args, newTarget);
      const work = newWork();
      const end = begin(work);
      const ended = () => {
        end();
        lastReply = { origin: work.origin, at: now() };
      };
      for (const ending of ["open", "message", "error"]) apply(listen, channel, [ending, ended, { once: true }]);
      return channel;
    },
  });
  Native.prototype.constructor = global[name];
}

// React and others schedule their next slice of work through a message port.
wrap(MessagePort.prototype, "postMessage", (original, self, args) => {
  posts++;
  return apply(original, self, args);
});
wrap(Document.prototype, "startViewTransition", (original, self, args) => {
  const transition = apply(original, self, args);
  const end = begin(newWork());
  apply(then, transition.updateCallbackDone, [end, end]);
  return transition;
});
for (const observer of [ResizeObserver, IntersectionObserver]) {
  wrap(observer.prototype, "observe", (original, self, args) => {
    watchesLayout = true;
    return apply(original, self, args);
  });
}

// Nothing but DOM nodes crosses between worlds, and events hide what is in a closed root.
// So a loose node is shown to the other world first, and then speaks from inside the root.
wrap(Element.prototype, "attachShadow", (_, self, args) => {
  const root = apply(attachShadow, self, args);
  const carrier = apply(createElement, document, ["span"]);
  apply(dispatch, window, [new NativeFocusEvent("sightline:carrier", { relatedTarget: carrier })]);
  apply(appendChild, root, [carrier]);
  apply(dispatch, carrier, [new NativeEvent("sightline:root")]);
  apply(remove, carrier, []);
  return root;
});

const CLICKS = {
  click: 1,
  dblclick: 1,
  mousedown: 1,
  mouseup: 1,
  pointerdown: 1,
  pointerup: 1,
  contextmenu: 1,
  __proto__: null,
};
/** @type {WeakRef<Element>[]} */
let listened = [];
const reported = new WeakSet();

wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
  const type = args[0];
  if (type === "keydown" || type === "keyup" || type === "keypress") hasKeyListeners = true;
  else if (typeof type === "string" && type in CLICKS) {
    mayDelegate ||= self === document;
    if (self instanceof Element && listened.length < 50000) listened[listened.length] = new WeakRef(self);
  }
  return apply(original, self, args);
});

const onclick = getOwnPropertyDescriptor(HTMLElement.prototype, "onclick");
if (onclick?.set) {
  wrap(onclick, "set", (original, self, args) => {
    if (args[0] && listened.length < 50000) listened[listened.length] = new WeakRef(self);
    return apply(original, self, args);
  });
  Object.defineProperty(HTMLElement.prototype, "onclick", onclick);
}

/** Solid and Svelte listen once, on the document, and keep each element's handler on the element. @param {any} element */
function hasDelegatedClick(element) {
  if (element.$$click || element.__click) return true;
  const symbols = getOwnPropertySymbols(element);
  for (let i = 0; i < symbols.length; i++) if (element[symbols[i]]?.click) return true;
  return false;
}

/** @param {Element} element */
function report(element) {
  if (reported.has(element)) return;
  reported.add(element);
  // A framework's root hears every click, and is not itself a control.
  const own = keys(element);
  for (let i = 0; i < own.length; i++) if (own[i].startsWith("_reactListening")) return;
  apply(dispatch, element, [new NativeEvent("sightline:clickable", { composed: true })]);
}

function reportClickables() {
  const candidates = listened;
  listened = [];
  for (let i = 0; i < candidates.length; i++) {
    const element = candidates[i].deref();
    if (element?.isConnected) report(element);
    else if (element) listened[listened.length] = candidates[i];
  }
  if (!mayDelegate) return;
  const all = apply(querySelectorAll, document, ["body :not(a,button,input,select,textarea,option)"]);
  for (let i = 0; i < all.length; i++) if (hasDelegatedClick(all[i])) report(all[i]);
}

/** Handlers may also be properties, on the focused element or on anything around it. */
function hearsKeys() {
  if (hasKeyListeners) return true;
  /** @type {any} */
  let at = document.activeElement;
  while (at?.shadowRoot?.activeElement) at = at.shadowRoot.activeElement;
  for (let depth = 0; at && depth < 200; depth++) {
    if (at.onkeydown || at.onkeyup || at.onkeypress) return true;
    at = at === document ? window : at === window ? null : (at.parentNode ?? at.host);
  }
  return false;
}

/** @param {number} since @param {number} until @returns {string} Numbers in the order that watch.js reads them. */
function status(since, until) {
  let [sure, repeating, rapid] = [0, 0, 0];
  for (const key in pending) {
    const work = pending[key];
    if (work.rapid) rapid++;
    if (work.origin < since || work.due > until) continue;
    if (work.depth >= REPEATING) repeating++;
    else sure++;
  }
  const repliedAt = lastReply.origin >= since ? lastReply.at : 0;
  return `${sure} ${repeating} ${rapid} ${posts} ${repliedAt} ${+(since === 0 && hearsKeys())} ${+watchesLayout}`;
}

/** @param {Event} event */
function answer(event) {
  const question = /** @type {CustomEvent} */ (event).detail;
  if (!question) return reportClickables();
  const detail = status(question.since, question.until);
  apply(dispatch, window, [new NativeCustomEvent("sightline:status", { detail })]);
}

apply(listen, window, ["sightline:ask", answer]);
// document.open() drops every listener of the window.
for (const name of ["open", "write", "writeln"]) {
  wrap(Document.prototype, name, (original, self, args) => {
    const result = apply(original, self, args);
    apply(listen, window, ["sightline:ask", answer]);
    return result;
  });
}
