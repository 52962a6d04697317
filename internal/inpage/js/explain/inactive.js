// Why a property does nothing on an element.
import { itemKind, styleOf } from "./suspect.js";

const REPLACED = "img,svg,video,canvas,iframe,input,select,textarea,button";
const NEEDS_A_BOX = /^((min-|max-)?(width|height)|margin-(top|bottom)|transform|overflow(-.)?)$/;
const NEEDS_A_POSITION = /^(top|right|bottom|left|inset)$/;
const FOR_CONTAINERS = /^(justify-content|align-items|(row-|column-)?gap|flex-(direction|wrap)|grid-template.*)$/;
const FOR_ITEMS = /^(flex|flex-(grow|shrink|basis)|order|grid-(area|row|column))$/;

/**
 * @param {Element} subject @param {string} property
 * @returns {string} The reason, or "" if the property is active.
 */
export function whyInactive(subject, property) {
  const display = styleOf(subject, "display");
  const isInline = display === "inline" && !subject.matches(REPLACED);
  if (isInline && NEEDS_A_BOX.test(property)) return "the display is inline";

  const isItem = itemKind(subject) !== "";
  const needsPosition = NEEDS_A_POSITION.test(property) || (property === "z-index" && !isItem);
  if (needsPosition && styleOf(subject, "position") === "static") return "the position is static";

  const isContainer = /flex|grid/.test(display) || styleOf(subject, "column-count") !== "auto";
  if (!isContainer && FOR_CONTAINERS.test(property)) return `the display is ${display}`;
  if (!isItem && FOR_ITEMS.test(property)) return "the parent is no flex or grid container";

  if (property === "text-overflow" && styleOf(subject, "overflow-x") === "visible") return "the overflow is visible";
  return "";
}
