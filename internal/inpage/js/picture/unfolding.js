// The declarations that make a page paint all of itself at once.
import { isLocked, isSlid, page, pageScrolls, passesOverflowOn, scrollsNatively, slidContentOf } from "./scroller.js";
import { onEach } from "./sheets.js";

/** @typedef {import("./sheets.js").Imposed} Imposed */
/** @typedef {import("./survey.js").Survey} Survey */

/** A script that scrolls by transform moves something this close to the box that it scrolls. */
const SLID_DEPTH = 3;

/**
 * @param {Survey} found
 * @param {Element} scroller
 * @returns {Imposed[]}
 */
export function unfoldingOf(found, scroller) {
  const skipped = onEach(found.skipped, "content-visibility:visible;contain:layout style paint");
  if (scroller !== page()) {
    const slid = scrollsNatively(scroller) ? [] : slidContentOf(scroller);
    return [...skipped, ...onEach(slid, "transform:none;transition:none")];
  }
  if (!document.body) return skipped;

  const backgrounds = onEach(found.fixedBackgrounds, "background-attachment:scroll");
  return [...skipped, ...backgrounds, ...unlocking(found), ...scrollEntrances(found)];
}

/** @param {Element} element */
function isFixed(element) {
  return getComputedStyle(element).position === "fixed";
}

/**
 * Whether a fixed box holds the page's content, and a script moves that as the page is scrolled.
 * The page is then only a spacer, of about the content's height.
 * @param {Element} layer
 */
function followsScrolling(layer) {
  if (!isFixed(layer) || scrollsNatively(layer) || layer.clientWidth < innerWidth / 2) return false;
  const ratio = layer.scrollHeight / page().scrollHeight;
  return ratio > 0.8 && ratio < 1.2;
}

/**
 * Opens the boxes that keep the content inside the window, and puts that back where the flow has it.
 * @param {Survey} found
 * @returns {Imposed[]}
 */
function unlocking(found) {
  const root = document.documentElement;
  const locks = pageScrolls()
    ? found.stuck.filter(followsScrolling)
    : found.panes.filter((pane) => isLocked(pane) && !passesOverflowOn(pane));
  const held = [root, document.body].filter((box) => isFixed(box) && box.scrollHeight > innerHeight + 1);
  // A page that has room, and that a wheel cannot scroll, is moved by a script if at all.
  const viewportSource = passesOverflowOn(document.body) ? document.body : root;
  const frozenPage = pageScrolls() && getComputedStyle(viewportSource).overflowY === "hidden" ? [document.body] : [];
  const slid = [...locks, ...held, ...frozenPage].flatMap((box) => slidSectionsIn(box, SLID_DEPTH));
  // Such a script may also hide the sections that are out of view.
  const hiddenSections = slid.filter((section) => section instanceof HTMLElement && section.style.opacity === "0");
  const clippingRoot = getComputedStyle(root).overflowY === "clip" ? [root] : [];

  return [
    ...onEach(locks, "overflow-x:clip;overflow-y:visible"),
    ...onEach(locks.filter(isFixed), "position:absolute"),
    ...onEach(held, "position:absolute;top:0"),
    ...onEach(slid, "transform:none;transition:none"),
    ...onEach(hiddenSections, "opacity:1"),
    ...onEach(clippingRoot, "overflow:hidden"),
  ];
}

/**
 * A box and its wide descendants, as far as a script has slid them up or down.
 * @param {Element} box
 * @param {number} depth
 * @returns {Element[]}
 */
function slidSectionsIn(box, depth) {
  if (!(box instanceof HTMLElement) || box.offsetWidth < innerWidth / 2) return [];
  if (box.style.transform && isSlid(box)) return [box];
  if (depth === 0) return [];
  // A fixed child is a bar or a drawer, which is slid for reasons of its own.
  return [...box.children].filter((child) => !isFixed(child)).flatMap((child) => slidSectionsIn(child, depth - 1));
}

/**
 * An entrance that follows the scroll position has not begun outside the view.
 * @param {Survey} found
 * @returns {Imposed[]}
 */
function scrollEntrances(found) {
  const targets = [];
  for (const { timeline, effect } of document.getAnimations()) {
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    const followsScroll = !(timeline instanceof DocumentTimeline);
    if (target && followsScroll && found.faded.includes(target)) targets.push(target);
  }
  return onEach(targets, "animation:none;opacity:1");
}
