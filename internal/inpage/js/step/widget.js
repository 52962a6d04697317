// A dropdown as it is when closed: its control, the box that a person sees, and what that shows.
// Libraries agree on little but behaviour, so nothing here goes by a class name.
import { boxOf, closest, holds, lineage, parentOf, queryAll, squash } from "../dom/dom.js";
import { isTextField, optionLabel } from "../dom/field.js";
import { isPainted, surfaceOf } from "../dom/visible.js";

/** From the surest sign of a dropdown's control to the least sure. */
const CONTROLS = ["[role=combobox]", "select", "[aria-haspopup]:not([aria-haspopup=false])", "[role=listbox]"];
const FIELDS = "input,select,textarea,[role=combobox],[aria-haspopup]";
const OTHER_CONTROLS = "a[href],button,input,[role=button],[role=link]";
const MAX_LEVELS_TO_BOX = 5;
const MIN_BOX_WIDTH = 24;

/**
 * Like queryAll, with what a web component draws in the scope through its slots.
 * @param {string} selector @param {Element} scope
 * @returns {Element[]}
 */
export function drawnIn(selector, scope) {
  const slots = [scope, ...scope.querySelectorAll("slot")].filter((one) => one instanceof HTMLSlotElement);
  const slotted = slots.flatMap((slot) => slot.assignedElements({ flatten: true }));
  const fromOutside = slotted.flatMap((one) => [...(one.matches(selector) ? [one] : []), ...drawnIn(selector, one)]);
  return [...new Set([...queryAll(selector, scope), ...fromOutside])];
}

/**
 * The elements in or at a scope that have text of their own.
 * @param {Element} scope
 */
export function textHolders(scope) {
  const all = [scope, ...drawnIn("*", scope)];
  return all.filter((holder) => ownText(holder) !== "" && !holder.matches("script,style,option"));
}

/** @param {Element} holder */
export function ownText(holder) {
  let text = "";
  for (const node of holder.childNodes) {
    if (node instanceof Text) text += node.data;
  }
  return squash(text.replace(/\p{Cf}/gu, ""));
}

/**
 * The dropdown that a library has put beside a native select, which it then hid.
 * @param {HTMLSelectElement} select
 */
function standInFor(select) {
  const neighbours = [select.nextElementSibling, select.previousElementSibling];
  for (const near of neighbours) {
    if (!near || !isPainted(near) || near.matches("label,select")) continue;
    const control = declaredIn(near);
    if (control && !(control instanceof HTMLSelectElement)) return control;
  }
  const around = [...lineage(select)].slice(1, 3);
  // A dialog or a section has a negative index, so that a script can focus it.
  return (
    around.find((outer) => outer.matches("[tabindex]:not([tabindex^='-']),[role=combobox]") && isPainted(outer)) ?? null
  );
}

/**
 * The one control in or at a scope that says that it is a dropdown.
 * @param {Element} scope
 */
function declaredIn(scope) {
  if (scope.matches(CONTROLS.join())) return scope;

  for (const selector of CONTROLS) {
    // The input of a combobox may be hidden inside the box that is seen.
    const counts = (/** @type {Element} */ one) => (one.role === "combobox" ? one.checkVisibility() : surfaceOf(one));
    const found = queryAll(selector, scope).filter(counts);
    const outermost = found.filter((one) => !found.some((other) => other !== one && holds(other, one)));
    if (outermost.length > 0) return outermost.length === 1 ? outermost[0] : null;
  }
  return null;
}

/**
 * Whether a click on something that does not call itself a dropdown may well open a list, and do nothing else.
 * @param {Element} target
 */
function mayOpenList(target) {
  if (isTextField(target) || target.matches("[aria-expanded],[popovertarget],summary")) return true;

  const isHiddenList = (/** @type {Element | null} */ near) =>
    near !== null && !isPainted(near) && textHolders(near).length > 1;
  if (isHiddenList(target.nextElementSibling) || [...target.children].some(isHiddenList)) return true;
  if (closest(target, OTHER_CONTROLS)) return false;

  const fields = queryAll(FIELDS, target);
  if (fields.filter(surfaceOf).length > 1) return false;
  const takesClicks = target.hasAttribute("tabindex") || getComputedStyle(target).cursor === "pointer";
  return takesClicks || fields.length > 0;
}

/**
 * The control of the dropdown that a target stands for, or null.
 * @param {Element} target
 */
export function controlOf(target) {
  const labelled = /** @type {HTMLLabelElement | null} */ (closest(target, "label"))?.control;
  const named = target.matches(FIELDS) ? target : (labelled ?? target);
  if (named instanceof HTMLSelectElement && !surfaceOf(named)) return standInFor(named) ?? named;

  const declared = declaredIn(named) ?? closest(named, "[role=combobox]");
  if (declared) return declared;
  return mayOpenList(named) ? named : comboboxBeside(named);
}

/**
 * The combobox in whose box a text stands, as its placeholder or its choice does.
 * @param {Element} target
 */
function comboboxBeside(target) {
  const outer = parentOf(target);
  if (!outer || closest(target, OTHER_CONTROLS)) return null;
  const control = declaredIn(outer);
  const box = control instanceof HTMLInputElement ? boxAround(control) : null;
  return box && hasFrame(box) && holds(box, target) ? control : null;
}

/** @param {Element} element */
function hasFrame(element) {
  const style = getComputedStyle(element);
  const hasBorder = Number.parseFloat(style.borderBottomWidth) > 0;
  return (hasBorder || style.boxShadow !== "none") && boxOf(element).width >= MIN_BOX_WIDTH && isPainted(element);
}

/**
 * The box around a control: the first that is framed, or else the widest that holds nothing but the dropdown.
 * @param {Element} control
 */
export function boxAround(control) {
  if (!(control instanceof HTMLInputElement)) return control;

  /** @type {Element} */
  let box = control;
  for (let level = 0; level < MAX_LEVELS_TO_BOX && !hasFrame(box); level++) {
    const outer = parentOf(box);
    if (!outer || outer.matches("body,form,fieldset,dialog,main,[role=dialog]")) break;
    const isOtherField = (/** @type {Element} */ field) =>
      field !== control && !holds(field, control) && isPainted(field) && !field.matches("button");
    if (queryAll(FIELDS, outer).some(isOtherField)) break;
    box = outer;
  }
  return box;
}

/**
 * The runs of text that a box shows, but for its label and its open list.
 * @param {Element} box @param {Element | null} list
 */
export function textsShown(box, list) {
  const isChoice = (/** @type {Element} */ holder) => {
    const label = closest(holder, "label,legend");
    const isLabel = label !== null && holds(box, label);
    return !isLabel && !(list && holds(list, holder)) && isPainted(holder);
  };
  const texts = textHolders(box).filter(isChoice).map(ownText);
  return texts.filter((text) => /[\p{L}\p{N}]/u.test(text));
}

/**
 * The hidden fields, in or beside a box, through which a form may get its choice.
 * @param {Element} box
 */
export function backingFields(box) {
  const fields = queryAll("input,select", box);
  for (const outer of [...lineage(box)].slice(0, 3)) {
    fields.push(...fieldsBeside(outer));
    if (fields.some(isBacking)) break;
  }
  return /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (fields.filter(isBacking));
}

/**
 * Libraries put their box after the field that it stands for. So a field that follows one box and
 * comes before another is the other's.
 * @param {Element} box
 */
function fieldsBeside(box) {
  const next = box.nextElementSibling;
  const afterNext = next?.nextElementSibling;
  const nextIsTaken = afterNext && declaredIn(afterNext) !== null;
  const beside = nextIsTaken ? [box.previousElementSibling] : [box.previousElementSibling, next];
  return beside.filter((near) => near !== null).filter((near) => near.matches("input,select"));
}

/** @param {Element} field */
function isBacking(field) {
  return field.role !== "combobox" && !field.matches("[type=checkbox],[type=radio]") && !surfaceOf(field);
}

/**
 * What a backing field holds, as values and as labels.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
export function heldBy(field) {
  if (field instanceof HTMLInputElement) return [field.value, ...field.value.split(",")];
  return [...field.selectedOptions].flatMap((option) => [option.value, optionLabel(option)]);
}
