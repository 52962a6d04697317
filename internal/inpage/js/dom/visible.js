// What a person can see or reach.
import { boxOf, centre, elementAt, holds, intersect, lineage, queryAll, viewportBox } from "./dom.js";
import { labelsOf, perRevision } from "./kept.js";

/** @typedef {import("./dom.js").Box} Box */
/** The edges past which content can be neither seen nor scrolled to. @typedef {{left: number, top: number, right: number, bottom: number}} Limits */

/** @type {Limits} */
const UNLIMITED = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** Whether the limits leave too little room for anything to be seen. @param {Limits} limits */
export function isSliver(limits) {
  return limits.right - limits.left <= 1 || limits.bottom - limits.top <= 1;
}

/** @param {DOMRect} rect @param {Limits} limits */
export function isBeyond(rect, limits) {
  if (isSliver(limits)) return true;
  if (rect.width === 0 || rect.height === 0) return false; // its content may still overflow into view
  return (
    rect.right <= limits.left || rect.left >= limits.right || rect.bottom <= limits.top || rect.top >= limits.bottom
  );
}

/** Nothing scrolls to what lies before the start of the document, nor to anything fixed outside the viewport. @param {boolean} fixed */
export function pageLimits(fixed) {
  if (fixed) return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const rtl = getComputedStyle(document.documentElement).direction === "rtl";
  return { ...UNLIMITED, left: rtl ? -Infinity : -scrollX, top: -scrollY };
}

/**
 * The limits for an element's content, given those of the element.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Limits} outer
 * @returns {Limits}
 */
export function limitsInside(element, style, outer) {
  if (element === document.body || element === document.documentElement) return outer;
  const rect = element.getBoundingClientRect();
  const inner = { ...outer };
  const scrolls = (/** @type {string} */ overflow, /** @type {number} */ size) =>
    /auto|scroll/.test(overflow) && size > 1;
  if (scrolls(style.overflowX, rect.width)) Object.assign(inner, { left: -Infinity, right: Infinity });
  else if (style.overflowX !== "visible")
    Object.assign(inner, { left: Math.max(outer.left, rect.left), right: Math.min(outer.right, rect.right) });
  if (scrolls(style.overflowY, rect.height)) Object.assign(inner, { top: -Infinity, bottom: Infinity });
  else if (style.overflowY !== "visible")
    Object.assign(inner, { top: Math.max(outer.top, rect.top), bottom: Math.min(outer.bottom, rect.bottom) });
  return inner;
}

/** The usual ways of keeping text for screen readers alone. @param {CSSStyleDeclaration} style */
export function isClippedAway(style) {
  return (
    /^rect\([01]px,? [01]px,? [01]px,? [01]px\)$/.test(style.getPropertyValue("clip")) ||
    /^inset\((50|100)%\)$/.test(style.clipPath)
  );
}

/** Whether the element is still fading in. @param {Element} element */
export function isAppearing(element) {
  return element.getAnimations().some((animation) => {
    const frames = animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes() : [];
    return (
      animation.playState === "running" && frames.some((frame) => "opacity" in frame) && frames.at(-1)?.opacity !== "0"
    );
  });
}

/** @param {Element} element */
export function isInert(element) {
  for (const ancestor of lineage(element)) if (ancestor.hasAttribute("inert")) return true;
  return false;
}

/** Whether the element's own box is painted somewhere that a person can get to. @param {Element} element */
export function isPainted(element) {
  const own = getComputedStyle(element);
  if (own.display === "contents") return boxOf(element).width > 0;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const rect = element.getBoundingClientRect();
  if (rect.width === 0 || rect.height === 0) return [...element.children].some(isPainted);
  let limits = pageLimits(false);
  let positioned = limits;
  for (const ancestor of [...lineage(element)].reverse()) {
    const style = getComputedStyle(ancestor);
    if (style.opacity === "0" && !isAppearing(ancestor)) return false;
    if (style.position === "fixed") limits = isPinned(ancestor) ? pageLimits(true) : limits;
    else if (style.position === "absolute") limits = positioned;
    if (/absolute|fixed/.test(style.position) && isClippedAway(style)) return false;
    if (style.overflow !== "visible" && style.display !== "inline" && style.display !== "contents")
      limits = limitsInside(ancestor, style, limits);
    if (style.position !== "static" || style.transform !== "none") positioned = limits;
  }
  return !isBeyond(rect, limits);
}

/** Whether a fixed element is fixed to the viewport, and not to a transformed ancestor. @param {Element} element */
export function isPinned(element) {
  const parent = element instanceof HTMLElement ? element.offsetParent : null;
  return !parent || parent === document.body;
}

/**
 * What a person sees and clicks for a control: itself, or, when it is hidden behind a drawing of itself, that.
 * @param {Element} element
 * @returns {Element | null}
 */
export function surfaceOf(element) {
  if (isPainted(element)) return element;
  if (element instanceof HTMLAreaElement) {
    const name = CSS.escape(element.closest("map")?.name ?? "");
    return (
      [.../** @type {Document} */ (element.getRootNode()).querySelectorAll(`img[usemap="#${name}"]`)].find(isPainted) ??
      null
    );
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLSelectElement)) return null;
  const rect = element.getBoundingClientRect();
  const parent = element.parentElement;
  const laidOver =
    rect.width > 4 &&
    rect.height > 4 &&
    element.checkVisibility({ visibilityProperty: true }) &&
    parent &&
    isPainted(parent);
  const style = getComputedStyle(element);
  const isText = element instanceof HTMLInputElement && !/^(checkbox|radio|file|range)$/.test(element.type);
  // A transparent text field counts where it lies over drawn boxes, and not where it is a trap for robots.
  const reachable =
    !isText ||
    element.role === "combobox" ||
    (element.tabIndex >= 0 && style.position === "absolute" && isOnTop(element));
  if (laidOver && reachable && style.opacity === "0" && style.pointerEvents !== "none" && element.ariaHidden !== "true")
    return element;
  if (element instanceof HTMLSelectElement || (isText && element.role !== "combobox")) return null;
  const drawn = labelsOf(element).find(isPainted);
  return drawn ?? (element.type === "range" && parent && isPainted(parent) ? parent : null);
}

/** Whether a click on the part of the element that is in view would reach it. @param {Element} element */
export function isOnTop(element) {
  const shown = intersect(boxOf(element), viewportBox());
  return shown.width > 0 && shown.height > 0 && holds(element, elementAt(centre(shown)));
}

/** The z-index of the outermost layer that holds an element. @param {Element} element */
function layerOf(element) {
  return (
    [...lineage(element)]
      .map((outer) => Number.parseInt(getComputedStyle(outer).zIndex, 10))
      .findLast(Number.isFinite) ?? 0
  );
}

/** Whether an element is painted over a modal, although no click reaches it. @param {Element} element @param {Element} modal */
export function isPaintedOver(element, modal) {
  if (element.matches(":popover-open")) return true;
  const style = getComputedStyle(element);
  if (modal.matches(":modal") || style.pointerEvents !== "none" || !/fixed|absolute/.test(style.position)) return false;
  if (
    ![...lineage(element)].some((outer) => getComputedStyle(outer).position === "fixed") &&
    element.parentElement !== document.body
  )
    return false;
  const comesLater = (modal.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  return layerOf(element) > layerOf(modal) || (layerOf(element) === layerOf(modal) && comesLater);
}

const DIALOGS = "dialog[open],[aria-modal=true],[role=dialog],[role=alertdialog]";
const dialogs = perRevision(() => [...document.querySelectorAll(DIALOGS)]);

/** @param {Element} dialog */
function blocksPage(dialog) {
  if (dialog.matches(":modal,[aria-modal=true]")) return true;
  // Some libraries say so only by covering the page, or by hiding it from the mouse.
  if (getComputedStyle(document.body).pointerEvents === "none") return true;
  return [0.02, 0.98].every((part) => {
    const hit = elementAt({ x: innerWidth * part, y: innerHeight * part });
    const box = hit?.getBoundingClientRect();
    return (
      hit &&
      box &&
      box.width >= innerWidth * 0.95 &&
      box.height >= innerHeight * 0.95 &&
      getComputedStyle(hit).position === "fixed" &&
      (holds(hit, dialog) ? hit.children.length === 1 : hit.children.length === 0)
    );
  });
}

/** The open modal dialog that is in front, if there is one. @param {boolean} deep Whether the page has shadow roots. */
export function openModal(deep) {
  const all = deep ? queryAll(DIALOGS) : dialogs();
  const open = all.filter((dialog) => isPainted(dialog) && !isInert(dialog) && blocksPage(dialog));
  return open.findLast(isOnTop) ?? open.at(-1) ?? null;
}

const LOADING = "[aria-busy=true],progress:indeterminate,[role=progressbar]:not([aria-valuenow],progress)";
const loadingSigns = perRevision(() => [...document.querySelectorAll(LOADING)]);

/** Whether the page says, in the ways that ARIA offers, that it is still loading. */
export function showsLoading() {
  return loadingSigns().some((sign) => (sign.ariaBusy === "true" ? sign.checkVisibility() : isPainted(sign)));
}
