// Changes that alter how the page looks and none of its lines, such as a new class. They are told from its mutations.
import { isStyledBy } from "../dom/cssindex.js";
import { boxOf, clip, intersect, lineage, parentOf, squash, viewportBox } from "../dom/dom.js";
import { knownRef, lastSeen } from "../dom/refs.js";
import { activity, revision } from "../dom/watch.js";

/** A page that changes more has changed some line too, or else these are enough to name. */
const MAX_FOLLOWED = 100;
const MAX_NAMED = 3;
/** A change that comes longer after any input is the page's own. */
const ANSWER_MS = 1000;
/** An element that changes so often by itself is a clock or an animation. */
const RESTLESS_CHANGES = 3;
/** What any click does to a control is no effect of it. */
const POINTER_STATE = /focus|hover|ripple|mouse/i;
const PICTURING = new Set(["style", "src", "srcset", "hidden", "open", "width", "height"]);
const PICTURES = new Set(["img", "svg", "canvas", "video"]);

/** The values that attributes had at the last walk. @type {Map<Element, Map<string, string | null>>} */
const oldValues = new Map();
/** The elements without text that have come or gone since, by the element that holds them. @type {Map<Element, {added: Element[], removed: Element[]}>} */
const swaps = new Map();
/** @type {WeakMap<Element, number>} */
const ownChanges = new WeakMap();
/** @type {{count: number, latest: {ref: number, role: string, name: string}[]}} */
const looks = { count: 0, latest: [] };

/** @param {NodeList} nodes */
function wordless(nodes) {
  if (nodes.length > MAX_NAMED) return [];
  const elements = [...nodes].filter((node) => node instanceof Element);
  return elements.filter((element) => element.childElementCount < 10 && element.textContent?.trim() === "");
}

/** @param {MutationRecord} record */
function follow({ type, target, attributeName, oldValue, addedNodes, removedNodes }) {
  if (!(target instanceof Element) || oldValues.size + swaps.size > MAX_FOLLOWED) return;
  if (type === "attributes" && attributeName) {
    const values = oldValues.get(target) ?? new Map();
    if (!values.has(attributeName)) values.set(attributeName, oldValue);
    oldValues.set(target, values);
    return;
  }
  const [added, removed] = [wordless(addedNodes), wordless(removedNodes)];
  if (added.length + removed.length === 0) return;
  const swap = swaps.get(target) ?? { added: [], removed: [] };
  if (swap.added.length + swap.removed.length > MAX_FOLLOWED) return;
  swap.added.push(...added);
  swap.removed.push(...removed);
  swaps.set(target, swap);
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  const first = records.slice(0, MAX_FOLLOWED);
  first.forEach(follow);
  if (Date.now() - activity.inputAt < ANSWER_MS) return;
  for (const target of new Set(first.map((record) => record.target))) {
    if (target instanceof Element) ownChanges.set(target, (ownChanges.get(target) ?? 0) + 1);
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | null} before
 */
function altersLook(element, name, before) {
  const after = element.getAttribute(name);
  if ((before ?? "") === (after ?? "") && (name === "style" || name === "class" || before === after)) return false;
  if (PICTURING.has(name) || (element instanceof SVGElement && name !== "class")) return true;

  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  if (name !== "class") return !POINTER_STATE.test(name) && isStyledBy(root, `[${name}`);
  const classesIn = (/** @type {string | null} */ list) => new Set((list ?? "").split(/\s+/).filter(Boolean));
  const toggled = [...classesIn(before).symmetricDifference(classesIn(after))];
  return toggled.some((one) => !POINTER_STATE.test(one) && isStyledBy(root, `.${CSS.escape(one)}`));
}

/** Whether an element that takes the mouse draws something. A ripple or a focus ring does not take it. @param {Element} element */
function isDrawn(element) {
  const { width, height } = element.getBoundingClientRect();
  if (width * height === 0 || !element.checkVisibility({ opacityProperty: true })) return false;
  if (PICTURES.has(element.localName)) return true;
  const style = getComputedStyle(element);
  const paints =
    style.backgroundColor !== "rgba(0, 0, 0, 0)" ||
    style.backgroundImage !== "none" ||
    style.borderTopWidth !== "0px" ||
    getComputedStyle(element, "::before").content !== "none";
  return paints && style.pointerEvents !== "none";
}

/** An element that is put back as it was, or that came and went, changes nothing. @param {{added: Element[], removed: Element[]}} swap */
function swapAltersLook({ added, removed }) {
  const unmatched = removed.map((element) => element.outerHTML);
  const fresh = [];
  for (const element of added) {
    const twin = removed.includes(element) || unmatched.includes(element.outerHTML);
    if (twin) unmatched.splice(unmatched.indexOf(element.outerHTML), 1);
    else fresh.push(element);
  }
  const wasDrawn = (/** @type {string} */ markup) =>
    /^<(img|svg|canvas|\w+ [^>]*\b(class|style)=)/.test(markup) && !POINTER_STATE.test(markup);
  return fresh.some(isDrawn) || unmatched.some(wasDrawn);
}

/** An element that the change has hidden counts by the one around it. @param {Element} element */
function isInView(element) {
  if (!element.isConnected || element.closest("sightline-overlay")) return false;
  const shown = element.checkVisibility() ? element : parentOf(element);
  if (!shown?.checkVisibility()) return false;
  const { width, height } = intersect(boxOf(shown), viewportBox());
  return width * height > 0 || shown === document.documentElement || shown === document.body;
}

/** Names an element by the control that it is part of, if there is one close by. @param {Element} element */
function nameFor(element) {
  const ref = [...lineage(element)].slice(0, 4).map(knownRef).find(Boolean) ?? 0;
  const seen = lastSeen(ref);
  if (seen?.role) return { ref, role: seen.role, name: clip(seen.name, 40) };
  const isPart = element instanceof HTMLElement && !element.matches("html,body");
  return { ref: knownRef(element), role: element.localName, name: isPart ? clip(squash(element.innerText), 40) : "" };
}

/** @param {Element} element */
function hasNewLook(element) {
  if ((ownChanges.get(element) ?? 0) >= RESTLESS_CHANGES) return false;
  const attributes = [...(oldValues.get(element) ?? [])];
  if (element instanceof HTMLLinkElement) {
    return element.rel === "stylesheet" && attributes.some(([name, before]) => before !== element.getAttribute(name));
  }
  if (!isInView(element)) return false;
  const swap = swaps.get(element);
  return (
    attributes.some(([name, before]) => altersLook(element, name, before)) || Boolean(swap && swapAltersLook(swap))
  );
}

/** Counts the walks that found a change of look since the one before, and names some elements of the last that did. */
export function takeLooks() {
  revision();
  activity.restyle = noteChanges;

  const restyled = [];
  for (const element of new Set([...oldValues.keys(), ...swaps.keys()])) {
    if (restyled.length < MAX_NAMED && hasNewLook(element)) restyled.push(element);
  }
  oldValues.clear();
  swaps.clear();

  if (restyled.length > 0) {
    looks.count++;
    looks.latest = restyled.map(nameFor);
  }
  return looks;
}
