// What the workbench asks about an element for the person.
import { boxOf, centre, closest, elementAt, holds, lineage, nextFrame, queryAll } from "../dom/dom.js";
import { checkedState, currentValue, isDisabled, isSecret } from "../dom/field.js";
import { element, refOf } from "../dom/refs.js";
import { roleOf } from "../dom/role.js";
import { frameIds } from "../dom/watch.js";

/** @typedef {{x: number, y: number}} Point */

const CHECKABLE = "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed]";
const FIELDS = "input:not([type=button],[type=submit],[type=reset],[type=image],[type=file]),select,textarea";
const CAN_BE_DISABLED = "button,input,select,textarea,[aria-disabled]";
/** Attributes that hold a state which no words show. */
const STATE_ATTRIBUTES = ["aria-expanded", "aria-selected", "aria-current", "aria-invalid", "aria-valuenow"];

/**
 * A person who points at a checkbox's label, or at the knob of a switch, means the control.
 * @param {Element} picked
 */
function controlMeantBy(picked) {
  const label = closest(picked, "label");
  const labelled = label instanceof HTMLLabelElement ? label.control : null;
  if (labelled?.matches(CHECKABLE)) return labelled;
  return closest(picked, CHECKABLE) ?? picked;
}

/**
 * What an element holds besides its words.
 * @param {number} ref
 */
export function stateToExpect(ref) {
  const picked = element(ref);
  if (!picked) return null;
  const subject = controlMeantBy(picked);
  const checked = checkedState(subject);
  const isField = checked === undefined && subject.matches(FIELDS);

  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of STATE_ATTRIBUTES) {
    const value = subject.getAttribute(name);
    if (value !== null) attributes[name] = value;
  }

  return {
    ref: refOf(subject),
    isField,
    value: isField && !isSecret(subject) ? currentValue(subject, roleOf(subject)) : undefined,
    checked: typeof checked === "boolean" ? checked : undefined,
    enabled: subject.matches(CAN_BE_DISABLED) ? !isDisabled(subject) : undefined,
    attributes,
  };
}

/**
 * Scrolls the panes, frames and page around an element until it is in the middle of the view.
 * @param {number} ref
 */
export async function reveal(ref) {
  const subject = element(ref);
  if (!subject) return null;
  subject.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
  return boxOf(subject);
}

/**
 * The dialog, backdrop or other fixed layer that an element is a part of.
 * @param {Element} inner
 */
function layerOf(inner) {
  return [...lineage(inner)].find((outer) => outer.matches(":modal") || getComputedStyle(outer).position === "fixed");
}

/**
 * Whether a layer that an element is no part of lies over its middle, and where that middle is.
 * @param {number} ref
 */
export function coverOf(ref) {
  const subject = element(ref);
  if (!subject) return null;
  const middle = centre(boxOf(subject));
  const hit = elementAt(middle);
  const layer = hit && layerOf(hit);
  return { covered: layer ? !holds(layer, subject) : false, middle };
}

/**
 * Whether a layer lies over a point at which a frame should be.
 * @param {Point} point
 */
export function isFrameCoveredAt(point) {
  const hit = elementAt(point);
  return Boolean(hit && !frameIds.has(hit) && layerOf(hit));
}

export function hasOpenModal() {
  return queryAll(":modal,[aria-modal=true]").some((modal) => modal.checkVisibility({ visibilityProperty: true }));
}

/**
 * Tells the page that its file chooser was closed with nothing chosen.
 * @param {Element} input
 */
export function cancelChooser(input) {
  input.dispatchEvent(new Event("cancel", { bubbles: true }));
}
