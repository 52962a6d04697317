// What a person can see or reach.
import { isAppearing, isClippedAway, isFlattened, isMadeInvisible, isTakingShape } from "./concealed.js";
import { boxOf, centre, elementAt, holds, intersect, lineage, queryAll, viewportBox } from "./dom.js";
import { labelsOf, perRevision } from "./kept.js";

export { isAppearing, isClippedAway };

/**
 * The edges past which content can be neither seen nor scrolled to.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Limits
 */

/** Whether the limits leave too little room for anything to be seen. @param {Limits} limits */
export function isSliver(limits) {
  return limits.right - limits.left <= 1 || limits.bottom - limits.top <= 1;
}

/**
 * @param {DOMRect} rect
 * @param {Limits} limits
 */
export function isBeyond(rect, limits) {
  if (isSliver(limits)) return true;
  if (rect.width === 0 || rect.height === 0) return false; // its content may still overflow into view
  const isBeside = rect.right <= limits.left || rect.left >= limits.right;
  return isBeside || rect.bottom <= limits.top || rect.top >= limits.bottom;
}

/**
 * Nothing scrolls to what lies before the start of the document, nor to anything fixed outside the viewport.
 * @param {boolean} fixed
 * @returns {Limits}
 */
export function pageLimits(fixed) {
  if (fixed) return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const growsLeftwards = direction === "rtl" || writingMode === "vertical-rl";
  const left = growsLeftwards ? -Infinity : -scrollX - (document.body?.scrollLeft ?? 0);
  return { left, top: -scrollY, right: Infinity, bottom: Infinity };
}

/**
 * @param {string} overflow
 * @param {number} size
 */
function scrolls(overflow, size) {
  return (overflow === "auto" || overflow === "scroll") && size > 1;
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
  const { overflowX, overflowY } = style;
  const inner = { ...outer };

  if (scrolls(overflowX, rect.width)) {
    inner.left = -Infinity;
    inner.right = Infinity;
  } else if (overflowX !== "visible") {
    inner.left = Math.max(outer.left, rect.left);
    inner.right = Math.min(outer.right, rect.right);
  }

  if (scrolls(overflowY, rect.height)) {
    inner.top = -Infinity;
    inner.bottom = Infinity;
  } else if (overflowY !== "visible") {
    inner.top = Math.max(outer.top, rect.top);
    inner.bottom = Math.min(outer.bottom, rect.bottom);
  }
  return inner;
}

/** @param {Element} element */
export function isInert(element) {
  for (const ancestor of lineage(element)) if (ancestor.hasAttribute("inert")) return true;
  return false;
}

/**
 * Whether an element hides itself and all that it holds, wherever that lies.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hidesContent(element, style) {
  if (style.display === "contents") return false;
  if (style.opacity === "0" && !isAppearing(element)) return true;
  if (isClippedAway(style, element.getBoundingClientRect()) && !isTakingShape(element)) return true;
  return isMadeInvisible(element, style);
}

/**
 * Whether the element's own box is painted somewhere that a person can get to.
 * @param {Element} element
 * @returns {boolean}
 */
export function isPainted(element) {
  if (getComputedStyle(element).display === "contents") return boxOf(element).width > 0;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const rect = element.getBoundingClientRect();
  if (isFlattened(element, rect)) return false;
  if (rect.width === 0 || rect.height === 0) return [...element.children].some(isPainted);

  let limits = pageLimits(false);
  let limitsIfAbsolute = limits;
  for (const ancestor of [...lineage(element)].reverse()) {
    const style = getComputedStyle(ancestor);
    if (hidesContent(ancestor, style)) return false;

    const { position, display } = style;
    if (position === "absolute") limits = limitsIfAbsolute;
    if (position === "fixed" && isPinned(ancestor)) limits = pageLimits(true);
    const canClip = display !== "inline" && display !== "contents";
    if (canClip && style.overflow !== "visible") limits = limitsInside(ancestor, style, limits);
    if (position !== "static" || style.transform !== "none") limitsIfAbsolute = limits;
  }
  return !isBeyond(rect, limits);
}

/** Whether a fixed element is fixed to the viewport, and not to a transformed ancestor. @param {Element} element */
export function isPinned(element) {
  const parent = element instanceof HTMLElement ? element.offsetParent : null;
  return !parent || parent === document.body;
}

/** @param {HTMLAreaElement} area */
function imageOf(area) {
  const name = CSS.escape(area.closest("map")?.name ?? "");
  const root = /** @type {Document} */ (area.getRootNode());
  return [...root.querySelectorAll(`img[usemap="#${name}"]`)].find(isPainted) ?? null;
}

/** @param {HTMLInputElement | HTMLSelectElement} field */
function takesText(field) {
  return field instanceof HTMLInputElement && !/^(checkbox|radio|file|range)$/.test(field.type);
}

/** @param {Element} field */
function takesKeys(field) {
  return field.checkVisibility({ visibilityProperty: true }) && field.ariaHidden !== "true";
}

/** Whether a field is transparent, and lies over a drawing of itself. @param {HTMLInputElement | HTMLSelectElement} field */
function isLaidOverDrawing(field) {
  const style = getComputedStyle(field);
  if (style.opacity !== "0" || style.pointerEvents === "none" || field.ariaHidden === "true") return false;
  const { width, height } = field.getBoundingClientRect();
  if (width <= 4 || height <= 4 || !field.checkVisibility({ visibilityProperty: true })) return false;
  if (!field.parentElement || !isPainted(field.parentElement)) return false;

  if (!takesText(field) || field.role === "combobox") return true;
  // A transparent text field counts where it lies over drawn boxes, and not where it is a trap for robots.
  return field.tabIndex >= 0 && style.position === "absolute" && isOnTop(field);
}

/**
 * What a person sees and clicks for a control: itself, or, when it is hidden behind a drawing of itself, that.
 * @param {Element} element
 * @returns {Element | null}
 */
export function surfaceOf(element) {
  if (isPainted(element)) return element;
  if (element instanceof HTMLAreaElement) return imageOf(element);
  if (!(element instanceof HTMLInputElement || element instanceof HTMLSelectElement)) return null;
  if (isLaidOverDrawing(element)) return element;
  if (element instanceof HTMLSelectElement) return null;
  if (takesText(element) && element.role !== "combobox") return null;

  const label = labelsOf(element).find(isPainted);
  if (label) return label;
  // A slider is drawn by its track, and a dropdown by the box around a field that only takes its keys.
  const isDrawnByParent = element.type === "range" || (element.role === "combobox" && takesKeys(element));
  const parent = element.parentElement;
  return isDrawnByParent && parent && isPainted(parent) ? parent : null;
}

/** Whether a click on the part of the element that is in view would reach it. @param {Element} element */
export function isOnTop(element) {
  const shown = intersect(boxOf(element), viewportBox());
  return shown.width > 0 && shown.height > 0 && holds(element, elementAt(centre(shown)));
}

/** The z-index of the outermost layer that holds an element. @param {Element} element */
function layerOf(element) {
  const indexes = [...lineage(element)].map((outer) => Number.parseInt(getComputedStyle(outer).zIndex, 10));
  return indexes.findLast(Number.isFinite) ?? 0;
}

/**
 * Whether an element is painted over a modal, although no click reaches it.
 * @param {Element} element
 * @param {Element} modal
 */
export function isPaintedOver(element, modal) {
  if (element.matches(":popover-open")) return true;
  if (modal.matches(":modal")) return false;
  const style = getComputedStyle(element);
  if (style.pointerEvents !== "none" || !/fixed|absolute/.test(style.position)) return false;
  const isFixed = [...lineage(element)].some((outer) => getComputedStyle(outer).position === "fixed");
  if (!isFixed && element.parentElement !== document.body) return false;

  if (layerOf(element) !== layerOf(modal)) return layerOf(element) > layerOf(modal);
  return (modal.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

const DIALOGS = "dialog[open],[aria-modal=true],[role=dialog],[role=alertdialog]";
const dialogs = perRevision(() => [...document.querySelectorAll(DIALOGS)]);

/**
 * Whether a fixed sheet covers the viewport, with nothing in it but the dialog.
 * @param {Element | null} sheet
 * @param {Element} dialog
 */
function isBackdrop(sheet, dialog) {
  if (!sheet || getComputedStyle(sheet).position !== "fixed") return false;
  const { width, height } = sheet.getBoundingClientRect();
  const coversViewport = width >= innerWidth * 0.95 && height >= innerHeight * 0.95;
  return coversViewport && sheet.children.length === (holds(sheet, dialog) ? 1 : 0);
}

/** @param {Element} dialog */
function blocksPage(dialog) {
  if (dialog.matches(":modal,[aria-modal=true]")) return true;
  // Some libraries say so only by covering the page, or by hiding it from the mouse.
  if (getComputedStyle(document.body).pointerEvents === "none") return true;
  const corners = [0.02, 0.98].map((part) => ({ x: innerWidth * part, y: innerHeight * part }));
  return corners.every((corner) => isBackdrop(elementAt(corner), dialog));
}

/** The open modal dialog that is in front, if there is one. @param {boolean} deep Whether the page has shadow roots. */
export function openModal(deep) {
  const all = deep ? queryAll(DIALOGS) : dialogs();
  const open = all.filter((dialog) => isPainted(dialog) && !isInert(dialog) && blocksPage(dialog));
  return open.findLast(isOnTop) ?? open.at(-1) ?? null;
}

export const LOADING = "[aria-busy=true],progress:indeterminate,[role=progressbar]:not([aria-valuenow],progress)";

/**
 * Whether a match of LOADING is a bar that stands at some amount, and has only left out aria-valuenow.
 * @param {Element} sign
 */
export function isGauge(sign) {
  if (sign.ariaBusy === "true" || sign.localName === "progress") return false;
  if (sign.getAnimations({ subtree: true }).some((animation) => animation.playState === "running")) return false;

  const namesAmount = /\d/.test(sign.ariaValueText ?? (sign instanceof HTMLElement ? sign.innerText : ""));
  const isFilled = [sign, ...sign.children].some((part) => part instanceof HTMLElement && /%$/.test(part.style.width));
  return namesAmount || isFilled;
}

const loadingSigns = perRevision(() => [...document.querySelectorAll(LOADING)]);

/** Whether the page says, in the ways that ARIA offers, that it is still loading. */
export function showsLoading() {
  const signs = loadingSigns().filter((sign) => !isGauge(sign));
  return signs.some((sign) => (sign.ariaBusy === "true" ? sign.checkVisibility() : isPainted(sign)));
}
