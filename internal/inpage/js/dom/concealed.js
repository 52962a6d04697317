// The ways of hiding something that leave it rendered: scaling, clipping, fading and turning it away.
import { clipsAll } from "./clippath.js";
import { anyOf, mayConceal } from "./cssindex.js";
import { lineage, parentOf } from "./dom.js";
import { perRevision } from "./kept.js";

const CLIPPED_TO_A_DOT = /^rect\([01]px,? [01]px,? [01]px,? [01]px\)$/;
const TRANSPARENT = /^rgba\(.*, 0\)$|\/ 0\)$/;
/** A box with fewer pixels across shows nothing. */
const HAIRLINE = 0.4;
/** Where the box is not known, only a clip in percentages can be judged. */
const ANY_SIZE = { width: 1e6, height: 1e6 };
const SHAPING = ["transform", "scale", "rotate", "translate", "clipPath"];

const concealedInline = perRevision(() => {
  const styled = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[style]"));
  return [...styled].filter(({ style }) => style && mayConceal(style));
});

/**
 * The document's elements whose styles may hide them, or what they hold, in one of these ways.
 * @param {import("./cssindex.js").Index} css
 * @returns {Set<Element>}
 */
export function possiblyConcealed(css) {
  const byRule = css.concealing.length > 0 ? document.querySelectorAll(anyOf(css.concealing)) : [];
  const effects = document.getAnimations().map((animation) => animation.effect);
  const animated = effects.flatMap((effect) => (effect instanceof KeyframeEffect && effect.target) || []);
  return new Set([...byRule, ...concealedInline(), ...animated]);
}

/** @param {Animation} animation */
function keyframesOf(animation) {
  const isRunning = animation.playState === "running" && animation.effect instanceof KeyframeEffect;
  return isRunning ? /** @type {KeyframeEffect} */ (animation.effect).getKeyframes() : [];
}

/** Whether the element is still fading in. @param {Element} element */
export function isAppearing(element) {
  return element.getAnimations().some((animation) => {
    const frames = keyframesOf(animation);
    return frames.some((frame) => "opacity" in frame) && frames.at(-1)?.opacity !== "0";
  });
}

/** Whether an animation that will end is changing an element's shape, as when a menu grows from a point. @param {Element} element */
export function isTakingShape(element) {
  return element.getAnimations().some((animation) => {
    const ends = animation.effect?.getComputedTiming().endTime !== Infinity;
    const isPastStart = Number(animation.effect?.getComputedTiming().progress) > 0.5;
    const shapes = keyframesOf(animation).some((frame) => SHAPING.some((name) => name in frame));
    // What has no size late in an animation is on its way out.
    return ends && shapes && !isPastStart;
  });
}

/**
 * Whether `clip` or `clip-path` leaves nothing of an element.
 * @param {CSSStyleDeclaration} style
 * @param {import("./clippath.js").Size} [size]
 */
export function isClippedAway(style, size = ANY_SIZE) {
  const clips = /absolute|fixed/.test(style.position) && CLIPPED_TO_A_DOT.test(style.getPropertyValue("clip"));
  return clips || clipsAll(style.clipPath, size);
}

/**
 * Whether a transform, its own or an ancestor's, has squeezed an element's box to nothing.
 * @param {Element} element
 * @param {DOMRect} rect
 */
export function isFlattened(element, rect) {
  const noWidth = rect.width < HAIRLINE;
  const noHeight = rect.height < HAIRLINE;
  if (!noWidth && !noHeight) return false;

  const isHTML = element instanceof HTMLElement;
  const laidOutWidth = isHTML ? element.offsetWidth : element.clientWidth;
  const laidOutHeight = isHTML ? element.offsetHeight : element.clientHeight;
  const isSqueezed = (noWidth && laidOutWidth > 1) || (noHeight && laidOutHeight > 1);
  return isSqueezed && ![...lineage(element)].some(isTakingShape);
}

/** Whether an element shows its back, and hides that, as one side of a card that flips does. @param {Element} element */
function isTurnedAway(element) {
  let matrix = new DOMMatrix();
  for (const outer of lineage(element)) {
    const style = getComputedStyle(outer);
    if (outer !== element && style.transformStyle !== "preserve-3d") break;
    matrix = new DOMMatrix(style.transform).multiply(matrix);
  }
  return matrix.m33 < 0;
}

/**
 * Whether a filter or a flip hides an element. These are rare, and cost two more questions to the browser.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isMadeInvisible(element, style) {
  if (style.filter.includes("opacity(0)")) return true;
  return style.backfaceVisibility === "hidden" && isTurnedAway(element);
}

/** @param {CSSStyleDeclaration} style */
export function isShaped(style) {
  return style.transform !== "none" || style.scale !== "none" || style.clipPath !== "none";
}

/**
 * Whether a text in an element that is shown cannot be read.
 * @param {Text} text
 * @param {CSSStyleDeclaration} style
 */
export function isIllegible(text, style) {
  if (Number.parseFloat(style.fontSize) < 1) return true;
  if (Number.parseFloat(style.textIndent) <= -999) return true;
  if (!TRANSPARENT.test(style.color)) return false;

  const isPaintedOtherwise =
    [...lineage(parentOf(text))].some((outer) => getComputedStyle(outer).backgroundClip.includes("text")) ||
    style.textShadow !== "none" ||
    style.webkitTextStrokeWidth !== "0px" ||
    !TRANSPARENT.test(style.webkitTextFillColor);
  // A viewer lays clear text over the picture of a document, so that its words can be selected.
  return !isPaintedOtherwise && style.position !== "absolute";
}
