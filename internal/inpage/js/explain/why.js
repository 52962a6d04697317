// Finds what is wrong with an element's look, and the properties behind it.
import { longhandsOf } from "../css/longhands.js";
import { lineage, nextFrame } from "../dom/dom.js";
import { element, refOf } from "../dom/refs.js";
import { selectorOf } from "../dom/selector.js";
import { activity } from "../dom/watch.js";
import { whyCovered, zIndexSuspects } from "./covered.js";
import { whyClipped, whyOverflowing } from "./cut.js";
import { whyHidden } from "./hidden.js";
import { whyInactive } from "./inactive.js";
import { sizeSuspects, whySize } from "./size.js";
import { labelOf, quietly, specified, styleOf, suspect } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */
/** @typedef {import("./suspect.js").Finding} Finding */

const MAX_SUSPECTS = 24;

/** @param {Element} subject @param {string} property */
function isAnimated(subject, property) {
  const camelCase = property.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  return subject.getAnimations().some((animation) => {
    if (!(animation instanceof CSSAnimation) || !(animation.effect instanceof KeyframeEffect)) return false;
    return animation.effect.getKeyframes().some((frame) => camelCase in frame);
  });
}

/**
 * What decides a property's value before its own declaration does.
 * @param {Element} subject @param {string} property @param {boolean} isActive
 * @returns {Suspect[]}
 */
function strongerSuspects(subject, property, isActive) {
  if (property === "z-index") return zIndexSuspects(subject);
  if ((property === "width" || property === "height") && isActive) return sizeSuspects(subject, property);
  if (isAnimated(subject, property)) return [suspect(subject, "animation-name", "it animates this")];
  return [];
}

/** @param {Element} subject @param {string} property @returns {Finding} */
function whyValue(subject, property) {
  const reason = whyInactive(subject, property);
  const remark = reason ? `it has no effect, as ${reason}` : "";
  const stronger = strongerSuspects(subject, property, reason === "");
  const own = longhandsOf(property).map((longhand) => suspect(subject, longhand, remark));
  return {
    effect: "value",
    summary: `has ${property}: ${styleOf(subject, property) || "(no value)"}`,
    suspects: [...stronger, ...own],
  };
}

/** @param {Element} subject @returns {Finding[]} */
function whyLooks(subject) {
  const hidden = whyHidden(subject);
  if (hidden) return [hidden];

  const checked = [whyClipped(subject), whyCovered(subject), whyOverflowing(subject)];
  const faults = checked.filter((found) => found !== undefined);
  if (faults.length > 0) return faults;

  // A size that the element itself sets comes first.
  const width = whySize(subject, "width");
  const height = whySize(subject, "height");
  const setsOnlyHeight = height.suspects[0]?.element === subject && width.suspects[0]?.element !== subject;
  return setsOnlyHeight ? [height, width] : [width, height];
}

/**
 * An element as Go needs it to look up its rules.
 * @param {Element} subject
 */
export function holderOf(subject) {
  const rtl = styleOf(subject, "direction") === "rtl";
  return { ref: refOf(subject), rtl, labels: [...lineage(subject)].map(labelOf) };
}

/** @param {Suspect} found */
function describe({ element: subject, properties, remark = "", near = [] }) {
  // An attribute such as open may stand in the place of a property.
  const isProperty = CSS.supports(properties[0], "inherit");
  return {
    ...holderOf(subject),
    selector: selectorOf(subject),
    properties,
    value: isProperty ? specified(subject, properties[0]) : "",
    remark,
    near: near.map((other) => ({ ...holderOf(other.element), properties: other.properties })),
  };
}

/** @param {{ref: number, property: string}} request */
export async function examine({ ref, property }) {
  const subject = element(ref);
  if (!subject) return {};
  if (property && longhandsOf(property).length === 0) return { unknown: true };

  activity.hushed.scroll++;
  try {
    const findings = quietly(subject, () => (property ? [whyValue(subject, property)] : whyLooks(subject)));
    const described = findings.map((finding) => ({
      ...finding,
      suspects: finding.suspects.slice(0, MAX_SUSPECTS).map(describe),
    }));
    return { label: labelOf(subject), findings: described };
  } finally {
    // A trial may have scrolled something there and back, and its event comes with the next frame.
    await nextFrame();
    activity.hushed.scroll--;
  }
}
