// The DOM as it is rendered: through shadow roots and slots.
import { closedRoots } from "./watch.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * A selector of every element that outranks the page's own.
 * A cascade layer would be stronger, but a new one makes Chromium load the page's fonts again, which moves its text.
 */
export const EVERY = ":not(#a#a#a#a#a#a#a#b)";

/** Whether it shows its options in the page, as a dropdown does not. @param {HTMLSelectElement} select */
export function isListBox(select) {
  return select.multiple || select.size > 1;
}

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/**
 * @param {Element} element
 * @param {(child: Node) => void} visit
 */
export function eachChild(element, visit) {
  const assigned = assignedTo(element);
  if (assigned) return assigned.forEach(visit);
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) visit(child);
}

/** What a slot shows in place of its own children, if anything. @param {Element} element */
export function assignedTo(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : null;
  return assigned?.length ? assigned : null;
}

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot");
  for (const slot of slots ?? []) if (slot.assignedNodes().includes(node)) return slot;
  return parent;
}

/** The element and its ancestors, innermost first. @param {Element | null} element */
export function* lineage(element) {
  for (let at = element; at; at = parentOf(at)) yield at;
}

/** @param {Element} outer @param {Element | null} inner */
export function holds(outer, inner) {
  for (const ancestor of lineage(inner)) if (ancestor === outer) return true;
  return false;
}

/** @param {Element | null} element @param {string} selector */
export function closest(element, selector) {
  for (const ancestor of lineage(element)) if (ancestor.matches(selector)) return ancestor;
  return null;
}

/**
 * querySelectorAll that also looks into each shadow root.
 * @param {string} selector
 * @param {Element | Document | ShadowRoot} scope
 * @returns {Element[]}
 */
export function queryAll(selector, scope = document) {
  const found = [...scope.querySelectorAll(selector)];
  const addFromShadow = (/** @type {Element} */ host) => {
    const root = shadowOf(host);
    if (root) found.push(...queryAll(selector, root));
  };
  if (scope instanceof Element) addFromShadow(scope);
  scope.querySelectorAll("*").forEach(addFromShadow);
  return found;
}

/** The innermost element that would get a click at a point. @param {Point} point */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const root = shadowOf(hit);
    const inner = root?.elementFromPoint(x, y);
    if (root && (!inner || inner === hit)) return slotWithTextAt(root, x, y) ?? hit;
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

/** Slotted text hits as its host, though it is shown inside the slot. @param {ShadowRoot} root @param {number} x @param {number} y */
function slotWithTextAt(root, x, y) {
  for (const slot of root.querySelectorAll("slot")) {
    for (const node of slot.assignedNodes()) {
      if (node instanceof Text && textRects(node).some((box) => inside(box, { x, y }))) return slot;
    }
  }
  return null;
}

/** @param {Node} node */
export function textRects(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

export function focused() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
  return element;
}

/** @returns {(Document | ShadowRoot)[]} */
export function allRoots() {
  return [document, ...queryAll("*").flatMap((host) => shadowOf(host) ?? [])];
}

/** @param {Box} box @param {Point} point */
export function inside(box, { x, y }) {
  return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

/** @param {Box} a @param {Box} b @returns {Box} */
export function intersect(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  const height = Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y);
  return { x, y, width, height };
}

/** @param {Box} box @returns {Point} */
export function centre(box) {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** @returns {Box} */
export function viewportBox() {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/** An element's box, or that of its content if it has none of its own. @param {Element} element @returns {Box} */
export function boxOf(element) {
  let rect = element.getBoundingClientRect();
  if (rect.width + rect.height === 0 && getComputedStyle(element).display === "contents") {
    const range = new Range();
    range.selectNodeContents(
      element instanceof HTMLSlotElement ? (element.assignedNodes()[0]?.parentNode ?? element) : element,
    );
    rect = range.getBoundingClientRect();
  }
  return { x: rect.x, y: rect.y, width: rect.width, height: rect.height };
}

const UNTIDY = /\s\s|[^\S ]|[\u200b\u00ad]/;

/** @param {string} text */
export function squash(text) {
  if (!UNTIDY.test(text)) return text.trim();
  return text
    .replace(/[\u200b\u00ad\ufeff]/g, "")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** The form in which names are compared. @param {string} text */
export function fold(text) {
  return straighten(squash(text)).toLowerCase();
}

/** Curly and straight quotes are alike. @param {string} text */
export function straighten(text) {
  return text.replace(/[‘’‚‛]/g, "'").replace(/[“”„‟]/g, '"');
}

/** Cuts between code points. @param {string} text @param {number} most */
export function clip(text, most) {
  if (text.length <= most) return text;
  const points = [...text.slice(0, most * 2 + 1)];
  return points.length <= most ? text : `${points.slice(0, most - 1).join("")}…`;
}

/** Resolves after the next frame, or soon in a frame that is not being painted. @returns {Promise<void>} */
export function nextFrame() {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 100);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      nextTask().then(resolve);
    });
  });
}

/** Resolves after the tasks that are queued now. @returns {Promise<void>} */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}
