// Runs in the isolated world before any script of the page, and keeps what cannot be found out later.

/** @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();
/** Elements with a click handler. @type {WeakSet<Element>} */
export const clickables = new WeakSet();
/** Fields that have held a secret, whatever their type is now. @type {WeakSet<Element>} */
export const secretFields = new WeakSet();
/** Values of such fields that Go has not been told of. @type {Set<string>} */
export const secretValues = new Set();
/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();
/** @type {Map<string, Element>} */
export const frameOwners = new Map();

export const activity = {
  /** Counts changes to the DOM. */
  revision: 0,
  /** Counts those that are not to text alone. */
  structure: 0,
  changedAt: 0,
  scrolledAt: 0,
  /** When the page last got a press or a key, and on what. */
  inputAt: 0,
  /** @type {WeakRef<Element> | null} */
  pressed: null,
  hasShadowRoots: false,
  /** Sees each pointer event before the page does. @type {((event: Event) => void) | null} */
  guard: null,
  /** Hears of each changed node, once a walk has kept something. @type {((node: Node, whole: boolean) => void) | null} */
  touch: null,
  /** Hears of each change, once a snapshot has been taken. @type {((records: MutationRecord[]) => void) | null} */
  restyle: null,
  /** How many pictures are keeping each kind of event from the page. */
  hushed: { resize: 0, scroll: 0 },
  /** Sees the events that a picture can cause before the page does. @type {((event: Event) => void) | null} */
  shield: null,
};

/** @param {MutationRecord} record */
function altersElements({ type, addedNodes, removedNodes }) {
  return type === "attributes" || [...addedNodes, ...removedNodes].some((node) => node instanceof Element);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (records.length === 0) return;
  activity.revision++;
  if (records.some(altersElements)) activity.structure++;
  activity.changedAt = Date.now();
  activity.restyle?.(records);
  if (!activity.touch) return;
  for (const { type, target, addedNodes } of records) {
    // The first summary or legend is treated unlike the others.
    activity.touch(
      target,
      type === "attributes" || target instanceof HTMLDetailsElement || target instanceof HTMLFieldSetElement,
    );
    for (const added of addedNodes) activity.touch(added, true);
  }
}

const changes = new MutationObserver(noteMutations);
const typeChanges = new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === "password" && target instanceof HTMLInputElement) noteSecret(target);
  }
});

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
export function noteSecret(field) {
  secretFields.add(field);
  if (field.value && secretValues.size < 100) secretValues.add(field.value);
}

/** @param {Event} event */
function onClickable(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  clickables.add(target);
  activity.touch?.(target, true);
  // Seen from outside a closed root, the event names the host; the root's own listener corrects that.
  const host = event.currentTarget instanceof ShadowRoot ? event.currentTarget.host : null;
  if (host && !host.shadowRoot) clickables.delete(host);
}

/** @param {Event} event */
function onChange(event) {
  const field = event.composedPath()[0];
  if (field instanceof HTMLInputElement && (field.type === "password" || secretFields.has(field))) noteSecret(field);
}

/** @param {Event} event */
function onScroll(event) {
  if (activity.hushed.scroll > 0) event.stopImmediatePropagation();
  else activity.scrolledAt = Date.now();
}

/** @param {Event} event */
function onPointer(event) {
  activity.guard?.(event);
}

/** @param {Event} event */
function onInput(event) {
  activity.inputAt = Date.now();
  activity.pressed = new WeakRef(/** @type {Element} */ (event.composedPath()[0]));
}

/** @param {Event} event */
function onCarrier(event) {
  const carrier = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget);
  carrier.addEventListener("sightline:root", () => {
    const root = /** @type {ShadowRoot} */ (carrier.getRootNode());
    adoptRoot(root);
  });
}

let lastStatus = "";
/** @param {Event} event */
function onStatus(event) {
  lastStatus = String(/** @type {CustomEvent} */ (event).detail);
}

/**
 * To paint beyond the viewport, Chromium shrinks it for a moment, and a script that heard of that might fold its menu for good.
 * Listeners on the window run in the order of their adding, so this one must be there before the page's.
 * @param {Event} event
 */
function hideShrinking(event) {
  activity.shield?.(event);
  if (event.isTrusted && window === window.top && (activity.hushed.resize > 0 || innerWidth < 100))
    event.stopImmediatePropagation();
}

/** @param {Event} event */
function toShield(event) {
  activity.shield?.(event);
}

/** @param {Document | ShadowRoot} root @param {EventTarget} top */
function observe(root, top) {
  changes.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
  });
  typeChanges.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  top.addEventListener("sightline:clickable", onClickable, true);
  top.addEventListener("change", onChange, true);
  for (const type of ["scroll", "scrollend"]) top.addEventListener(type, onScroll, { capture: true, passive: true });
}

/** @param {ShadowRoot} root */
export function adoptRoot(root) {
  if (root.mode === "closed") closedRoots.set(root.host, root);
  activity.hasShadowRoots = true;
  activity.touch?.(root.host, true);
  observe(root, root);
}

/** Adding a listener twice does nothing, and document.open() drops them all, so this may run at any time. */
export function listen() {
  observe(document, window);
  addEventListener("sightline:carrier", onCarrier);
  addEventListener("sightline:status", onStatus);
  addEventListener("resize", hideShrinking, true);
  visualViewport?.addEventListener("resize", hideShrinking);
  for (const type of ["blur", "focusout", "focus", "focusin", "animationstart"]) addEventListener(type, toShield, true);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, onInput, true);
  for (const type of [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "auxclick",
    "dblclick",
    "contextmenu",
  ]) {
    addEventListener(type, onPointer, true);
  }
}
listen();

export function root() {
  return document;
}

/** @param {Element} owner @param {string} id */
export function bindFrame(owner, id) {
  for (const [known, element] of frameOwners) if (!element.isConnected) frameOwners.delete(known);
  frameIds.set(owner, id);
  frameOwners.set(id, owner);
}

export function revision() {
  noteMutations(changes.takeRecords());
  return activity.revision;
}

export function refreshClickables() {
  listen();
  dispatchEvent(new CustomEvent("sightline:ask"));
}

/**
 * Asks the page's world about work that began at or after since, and that is due by until.
 * @param {number} since
 * @param {number} until
 */
export function pendingWork(since, until) {
  lastStatus = "";
  dispatchEvent(new CustomEvent("sightline:ask", { detail: { since, until } }));
  const [sure = 0, repeating = 0, rapid = 0, posts = 0, repliedAt = 0, keys = 1, layout = 1] = lastStatus
    ? lastStatus.split(" ").map((word) => Number(word) || 0)
    : [];
  return { sure, repeating, rapid, posts, repliedAt, hasKeyListeners: keys > 0, watchesLayout: layout > 0 };
}
