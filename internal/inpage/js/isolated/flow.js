// One pass over what is rendered, in reading order. The snapshot and `read` are both built on it.
import { eachChild, elementAt, holds, lineage } from "./dom.js";
import { isAppearing, isBeyond, isClippedAway, isOnTop, isPinned, limitsInside, openModal, pageLimits, surfaceOf } from "./visible.js";
import { activity, adoptRoot } from "./watch.js";

/** @typedef {import("./visible.js").Limits} Limits */

/**
 * @typedef {object} Visitor
 * @property {(text: Text, style: CSSStyleDeclaration) => void} text
 * @property {(element: Element, tag: string, style: CSSStyleDeclaration, block: boolean, content: () => void, inline?: boolean) => void} element
 *   Called for each element that is shown. It calls content to go on inside.
 * @property {() => boolean} done
 */

const UNRENDERED = new Set("script style template noscript head title meta link datalist defs desc".split(" "));
/** What these hold is a fallback or a value, not content. */
const OPAQUE = new Set("iframe frame canvas video audio textarea select progress meter".split(" "));
/** Chromium's parser nests no deeper than 512, and scripts that go far beyond would overflow the stack. */
const DEEPEST = 1200;

/** Whether a library has hidden the element from screen readers because something else covers it. @param {Element} element */
function isBehindCover(element) {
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
  const [page, pinned] = [pageLimits(false), pageLimits(true)];
  // Most content is in no clipping box, and is spared the cost of measuring.
  /** @type {Limits | null} */
  let limits = null;
  /** The limits for an absolutely positioned descendant. @type {Limits | null} */
  let positioned = null;
  let behindModal = modal !== null;
  let depth = 0;

  /** @param {Element} element */
  function visit(element) {
    const tag = element.localName;
    if (UNRENDERED.has(tag) || visitor.done()) return;
    const style = getComputedStyle(element);
    const display = style.display;
    const position = style.position;
    const floats = position === "absolute" || position === "fixed";
    const outerLimits = limits;
    const outerPositioned = positioned;
    const outerBehind = behindModal;
    if (floats) limits = position === "absolute" ? positioned : isPinned(element) ? pinned : limits;
    // A menu or toast that opens over a modal often lives outside it.
    if (behindModal && (element === modal || (floats && !aroundModal.has(element) && display !== "none" && isOnTop(element))))
      behindModal = false;

    const hidden =
      display === "none" ||
      (style.opacity === "0" && !isAppearing(element)) ||
      (floats && isClippedAway(style)) ||
      ((limits !== null || floats) && display !== "contents" && isBeyond(element.getBoundingClientRect(), limits ?? page));
    if (element.hasAttribute("inert") && !aroundModal.has(element)) {
      // Nothing in it can be reached.
    } else if (tag === "input" || tag === "select") {
      const shown = !hidden && style.visibility === "visible" && element.clientWidth > 1;
      if (!behindModal && (shown || surfaceOf(element))) visitor.element(element, tag, style, true, () => {});
    } else if (hidden) {
      // A control can be hidden in a wrapper of its own, and drawn by a label outside that.
      if (!behindModal && display !== "none" && element.childElementCount === 1 && element.firstElementChild?.localName === "input") {
        if (surfaceOf(element.firstElementChild)) visitor.element(element.firstElementChild, "input", style, true, () => {});
      }
    } else if (!modal && depth < 3 && element.getAttribute("aria-hidden") === "true" && isBehindCover(element)) {
      outcome.modal ||= element.childElementCount > 0;
    } else if (depth >= DEEPEST) {
      outcome.tooDeep = true;
    } else {
      const inline = display === "inline" || display === "contents";
      if (!inline && style.overflow !== "visible") limits = limitsInside(element, style, limits ?? page);
      if (limits !== positioned && (position !== "static" || style.transform !== "none")) positioned = limits;
      const shown = !behindModal && style.visibility === "visible";
      const content = () => {
        if (OPAQUE.has(tag) || (!inline && style.contentVisibility === "hidden")) return;
        if (element.shadowRoot && !activity.hasShadowRoots) adoptRoot(element.shadowRoot);
        const closed = tag === "details" && !element.hasAttribute("open");
        const legible = shown && !(limits && (limits.right - limits.left <= 1 || limits.bottom - limits.top <= 1));
        depth++;
        eachChild(element, (child) => {
          if (child.nodeType === Node.ELEMENT_NODE) {
            if (!closed || /** @type {Element} */ (child).localName === "summary") visit(/** @type {Element} */ (child));
          } else if (legible && !closed && child.nodeType === Node.TEXT_NODE) visitor.text(/** @type {Text} */ (child), style);
        });
        depth--;
      };
      if (shown)
        visitor.element(
          element,
          tag,
          style,
          tag === "br" || !(inline || display.startsWith("inline-") || display === "ruby"),
          content,
          inline,
        );
      else content();
    }
    limits = outerLimits;
    positioned = outerPositioned;
    behindModal = outerBehind;
  }

  const root = scope ?? document.documentElement;
  if (root) visit(root);
  return outcome;
}
