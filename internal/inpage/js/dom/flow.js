// One pass over what is rendered, in reading order. The snapshot and `read` are both built on it.
// Its time goes to calls into the browser, most of all for styles and boxes, so each is made only where it can matter.
import { assignedTo, elementAt, holds, lineage, shadowOf } from "./dom.js";
import { styleOf } from "./kept.js";
import { changedWhole, changedWithin, doubt, touch, trail } from "./stale.js";
import {
  isAppearing,
  isBeyond,
  isClippedAway,
  isOnTop,
  isPaintedOver,
  isPinned,
  isSliver,
  limitsInside,
  openModal,
  pageLimits,
  surfaceOf,
} from "./visible.js";
import { activity, adoptRoot } from "./watch.js";

/** @typedef {import("./visible.js").Limits} Limits */

/**
 * @typedef {object} Visitor
 * @property {(text: Text, style: CSSStyleDeclaration) => void} text
 * @property {(element: Element, tag: string, style: CSSStyleDeclaration, block: boolean, content: () => void, inline?: boolean) => void} element
 *   Called for each element that is shown. It calls content to go on inside.
 * @property {() => boolean} done
 * @property {(element: Element, changed: number) => boolean} [recall]
 *   Asked first, with when the element last changed. It answers true if it still knows the element, which is then not visited.
 */

const UNRENDERED = new Set("script style template noscript head title meta link datalist defs desc".split(" "));
/** What these hold is a fallback or a value, not content. */
const OPAQUE = new Set("iframe frame canvas video audio textarea select progress meter".split(" "));
/** Chromium's parser nests no deeper than 512, and scripts that go far beyond would overflow the stack. */
const DEEPEST = 1200;
/** An absolute or fixed position turns each of these into a block. */
const ALWAYS_IN_FLOW = new Set("inline inline-block inline-flex table-cell table-row".split(" "));
/** What these show, and the style of what they hold, can change without a sign. So it is with a shadow host. */
const LIVE = new Set("label select textarea iframe frame object svg".split(" "));
const { ELEMENT_NODE, TEXT_NODE } = Node;

/**
 * @typedef {object} Clip
 * @property {Limits} limits
 * @property {boolean} holdsEveryLine Its box scrolls sideways and is tall enough, as a block of code is, so its many spans need no measuring.
 */

/** @param {Limits} limits @param {Element} [box] The one that sets them. @returns {Clip} */
function clipOf(limits, box) {
  if (!box || limits.left !== -Infinity || limits.right !== Infinity || isSliver(limits))
    return { limits, holdsEveryLine: false };
  const { top, bottom } = box.getBoundingClientRect();
  return {
    limits,
    holdsEveryLine: top >= limits.top && bottom <= limits.bottom && box.scrollHeight <= box.clientHeight,
  };
}

/** @param {Clip} clip */
function cutsNothing({ limits: { left, top, right, bottom } }) {
  return left === -Infinity && top === -Infinity && right === Infinity && bottom === Infinity;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {string} display @param {Clip} clip */
function isCutOff(element, style, display, clip) {
  if (display === "contents" || cutsNothing(clip)) return false;
  if (clip.holdsEveryLine && display === "inline" && element instanceof HTMLElement && style.position === "static")
    return false;
  const rect = element.getBoundingClientRect();
  // What is pulled out at the top adds nothing to scrollHeight.
  if (rect.top < clip.limits.top) clip.holdsEveryLine = false;
  return isBeyond(rect, clip.limits);
}

/** @param {Element} element @param {string} tag */
function holdsElements(element, tag) {
  return element.childElementCount > 0 || tag === "slot" || shadowOf(element) !== undefined;
}

/** Whether a library has hidden the element from screen readers because something else covers it. @param {Element} element */
function isBehindCover(element) {
  doubt();
  const rect = element.getBoundingClientRect();
  const point = { x: Math.max(rect.left, 0) + 2, y: Math.max(rect.top, 0) + 2 };
  const hit = elementAt(point);
  if (!hit || holds(element, hit) || element.parentElement !== document.body) return false;
  return hit === document.documentElement || hit.getBoundingClientRect().width >= innerWidth * 0.95;
}

/**
 * @param {Element | null} scope The element to visit, or null for the page.
 * @param {Visitor} visitor
 * @returns {{modal: boolean, tooDeep: boolean}}
 */
export function flow(scope, visitor) {
  const modal = scope ? null : openModal(activity.hasShadowRoots);
  const aroundModal = new Set(lineage(modal));
  const outcome = { modal: modal !== null, tooDeep: false };
  const [page, pinned] = [clipOf(pageLimits(false)), clipOf(pageLimits(true))];
  // Most content is in no clipping box, and is spared the cost of measuring.
  /** @type {Clip | null} */
  let clip = null;
  /** The clip of an absolutely positioned descendant. @type {Clip | null} */
  let positioned = null;
  let behindModal = modal !== null;
  let depth = 0;
  let recalls = visitor.recall !== undefined && !modal;
  /** When an ancestor last changed in a way that reaches all that it holds. */
  let inherited = 0;

  /** Begins an element's visit, unless the visitor still knows it. @param {Element} element @param {string} tag */
  function isRecalled(element, tag) {
    trail.visits++;
    recalls &&= !LIVE.has(tag) && !shadowOf(element);
    // In a box that cuts its content off, what is shown depends on where it lies.
    const measured = clip !== null && !cutsNothing(clip);
    if (!recalls || measured) doubt();
    if (!recalls) return false;
    inherited = Math.max(inherited, changedWhole(element));
    return visitor.recall?.(element, measured ? Infinity : Math.max(inherited, changedWithin(element)));
  }

  /** @param {Element} element @param {string} tag */
  function visit(element, tag) {
    if (UNRENDERED.has(tag) || visitor.done()) return;
    const outerRecalls = recalls;
    const outerInherited = inherited;
    if (isRecalled(element, tag)) {
      inherited = outerInherited;
      return;
    }
    const style = styleOf(element);
    const display = style.display;
    const position = ALWAYS_IN_FLOW.has(display) ? "" : style.position;
    const floats = position === "absolute" || position === "fixed";
    const outerClip = clip;
    const outerPositioned = positioned;
    const outerBehind = behindModal;
    if (floats) doubt();
    if (floats) clip = position === "absolute" ? positioned : isPinned(element) ? pinned : clip;
    // A menu or toast that opens over a modal often lives outside it.
    if (behindModal && modal) {
      const mayLieOver = floats && !aroundModal.has(element) && display !== "none";
      if (element === modal || (mayLieOver && (isOnTop(element) || isPaintedOver(element, modal)))) behindModal = false;
    }

    const hidden =
      display === "none" ||
      (style.opacity === "0" && !isAppearing(element)) ||
      (floats && isClippedAway(style)) ||
      ((clip !== null || floats) && isCutOff(element, style, display, clip ?? page));
    if (element.hasAttribute("inert") && !aroundModal.has(element)) {
      // Nothing in it can be reached.
    } else if (tag === "input" || tag === "select") {
      const shown = !hidden && style.visibility === "visible" && element.clientWidth > 1;
      if (!shown) doubt();
      if (!behindModal && (shown || surfaceOf(element))) visitor.element(element, tag, style, true, () => {});
    } else if (hidden) {
      // A control can be hidden in a wrapper of its own, and drawn by a label outside that.
      if (
        !behindModal &&
        display !== "none" &&
        element.childElementCount === 1 &&
        element.firstElementChild?.localName === "input"
      ) {
        doubt();
        if (surfaceOf(element.firstElementChild))
          visitor.element(element.firstElementChild, "input", style, true, () => {});
      }
    } else if (!modal && depth < 3 && element.getAttribute("aria-hidden") === "true" && isBehindCover(element)) {
      outcome.modal ||= element.childElementCount > 0;
    } else if (depth >= DEEPEST) {
      outcome.tooDeep = true;
    } else {
      const inline = display === "inline" || display === "contents";
      const contains = !inline && display !== "table-row";
      if (contains && style.overflow !== "visible") {
        doubt();
        clip = clipOf(limitsInside(element, style, (clip ?? page).limits), element);
      }
      if (
        clip !== positioned &&
        holdsElements(element, tag) &&
        (style.position !== "static" || style.transform !== "none")
      )
        positioned = clip;
      const shown = !behindModal && style.visibility === "visible";
      const content = () => {
        const rendering = contains ? style.contentVisibility : "";
        // The browser puts off the styles and animations of what it skips.
        if (rendering === "auto") recalls = false;
        if (!OPAQUE.has(tag) && rendering !== "hidden") visitChildren(element, tag, style, shown);
      };
      const block = tag === "br" || !(inline || display.startsWith("inline-") || display === "ruby");
      if (shown) visitor.element(element, tag, style, block, content, inline);
      else content();
    }
    clip = outerClip;
    positioned = outerPositioned;
    behindModal = outerBehind;
    recalls = outerRecalls;
    inherited = outerInherited;
  }

  /** @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {boolean} shown */
  function visitChildren(element, tag, style, shown) {
    if (!activity.hasShadowRoots && element.shadowRoot) adoptRoot(element.shadowRoot);
    const closed = tag === "details" && !element.hasAttribute("open");
    const legible = shown && !closed && !(clip && isSliver(clip.limits));
    depth++;
    try {
      // Not eachChild: with its two calls for each level, 1,000 levels fit the stack only once V8 has optimised this code.
      const assigned = assignedTo(element);
      let next = 0;
      /** @type {Node | null} */
      let child = assigned ? assigned[next++] : (shadowOf(element) ?? element).firstChild;
      for (; child; child = assigned ? assigned[next++] : child.nextSibling) {
        const type = child.nodeType;
        if (type === TEXT_NODE && legible) visitor.text(/** @type {Text} */ (child), style);
        if (type !== ELEMENT_NODE) continue;
        const childTag = /** @type {Element} */ (child).localName;
        if (!closed || childTag === "summary") visit(/** @type {Element} */ (child), childTag);
      }
    } catch (error) {
      // Elements with roles take more of the stack, so it can run out before DEEPEST.
      if (!/stack (size|overflow)/i.test(String(error))) throw error;
      outcome.tooDeep = true;
    }
    depth--;
  }

  const root = scope ?? document.documentElement;
  if (root) visit(root, root.localName);
  if (outcome.tooDeep) touch(document.documentElement, true);
  return outcome;
}
