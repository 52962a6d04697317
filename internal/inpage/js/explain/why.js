// Finds what is wrong with an element's look, and the properties behind it.
import { lineage, nextFrame } from "../dom/dom.js";
import { counter, element, refOf, resume } from "../dom/refs.js";
import { selectorOf } from "../dom/selector.js";
import { activity } from "../dom/watch.js";
import { whyCovered, zIndexSuspects } from "./covered.js";
import { whyClipped, whyOverflowing } from "./cut.js";
import { whyHidden } from "./hidden.js";
import { sizeSuspects, whySize } from "./size.js";
import { itemKind, labelOf, quietly, styleOf, suspect } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */

/** The longhands of a property, or none if the browser does not know it. @param {string} property */
export function longhandsOf(property) {
  const { style } = document.createElement("div");
  style.setProperty(property, property.startsWith("--") ? "0" : "inherit");
  return [...style];
}

/** Why a property does nothing on an element, if it does not. @param {Element} subject @param {string} property */
export function inactive(subject, property) {
  const [display, position] = [styleOf(subject, "display"), styleOf(subject, "position")];
  const isInline = display === "inline" && !subject.matches("img,svg,video,canvas,iframe,input,select,textarea,button");
  if (isInline && /^((min-|max-)?(width|height)|margin-(top|bottom)|transform|overflow(-.)?)$/.test(property))
    return "the display is inline";
  if (position === "static" && /^(top|right|bottom|left|inset)$/.test(property)) return "the position is static";
  if (position === "static" && property === "z-index" && !itemKind(subject)) return "the position is static";
  const isContainer = /flex|grid/.test(display) || styleOf(subject, "column-count") !== "auto";
  if (
    !isContainer &&
    /^(justify-content|align-items|(row-|column-)?gap|flex-(direction|wrap)|grid-template.*)$/.test(property)
  )
    return `the display is ${display}`;
  if (/^(flex|flex-(grow|shrink|basis)|order|grid-(area|row|column))$/.test(property) && !itemKind(subject))
    return "the parent is no flex or grid container";
  if (property === "text-overflow" && styleOf(subject, "overflow-x") === "visible") return "the overflow is visible";
  return "";
}

/** @param {Element} subject @param {string} property @returns {import("./suspect.js").Finding} */
function whyValue(subject, property) {
  const animated = (/** @type {Animation} */ { effect }) =>
    effect instanceof KeyframeEffect &&
    effect.getKeyframes().some((frame) => property.replace(/-(.)/g, (_, next) => next.toUpperCase()) in frame);
  const reason = inactive(subject, property);
  /** @type {Suspect[]} */
  let first = subject.getAnimations().some((one) => one instanceof CSSAnimation && animated(one))
    ? [suspect(subject, "animation-name", "it animates this")]
    : [];
  if ((property === "width" || property === "height") && !reason) first = sizeSuspects(subject, property);
  if (property === "z-index") first = zIndexSuspects(subject);
  const own = longhandsOf(property).map((name) => suspect(subject, name, reason && `it has no effect, as ${reason}`));
  return {
    effect: "value",
    summary: `has ${property}: ${styleOf(subject, property) || "(no value)"}`,
    suspects: [...first, ...own],
  };
}

/** @param {Element} subject */
function whyLooks(subject) {
  const hidden = whyHidden(subject);
  if (hidden) return [hidden];
  const faults = [whyClipped(subject), whyCovered(subject), whyOverflowing(subject)].flatMap((found) => found ?? []);
  const sizes = [whySize(subject, "width"), whySize(subject, "height")];
  const isOwn = (/** @type {import("./suspect.js").Finding} */ size) => Number(size.suspects[0]?.element === subject);
  return faults.length > 0 ? faults : sizes.sort((a, b) => isOwn(b) - isOwn(a));
}

/** An element as Go needs it to look up its rules. @param {Element} subject */
export function holderOf(subject) {
  const rtl = styleOf(subject, "direction") === "rtl";
  return { ref: refOf(subject), rtl, labels: [...lineage(subject)].map(labelOf) };
}

/** @param {Suspect} found @returns {object} */
function describe({ element: subject, properties, remark, near }) {
  const value = String(
    subject.computedStyleMap().get(CSS.supports(properties[0], "inherit") ? properties[0] : "--none") ?? "",
  );
  return {
    ...holderOf(subject),
    selector: selectorOf(subject),
    properties,
    value,
    remark,
    near: near && describe(near),
  };
}

/** @param {{next: number[], ref: number, property: string}} request */
export async function examine({ next, ref, property }) {
  resume(next);
  const subject = element(ref);
  if (!subject || (property && longhandsOf(property).length === 0))
    return { next: counter.next, unknown: subject !== null };
  activity.hushed.scroll++;
  try {
    const findings = quietly(subject, () => (property ? [whyValue(subject, property)] : whyLooks(subject)));
    const described = findings.map((finding) => ({
      ...finding,
      suspects: finding.suspects.slice(0, 24).map(describe),
    }));
    return { next: counter.next, label: labelOf(subject), findings: described };
  } finally {
    // A trial may have scrolled something there and back, and its event comes with the next frame.
    await nextFrame();
    activity.hushed.scroll--;
  }
}

/** @param {string[]} properties */
export function longhandsOfEach(properties) {
  return Object.fromEntries(properties.map((property) => [property, longhandsOf(property)]));
}
