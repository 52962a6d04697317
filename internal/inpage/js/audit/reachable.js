// Which of the things that a mouse can use the keyboard cannot.
import { list } from "../compare/stylerules.js";
import { closest, holds, lineage } from "../dom/dom.js";
import { editorAround } from "../dom/editor.js";
import { isDisabled } from "../dom/field.js";
import { isPainted } from "../dom/visible.js";
import { clickables, refreshClickables } from "../dom/watch.js";
import { area } from "./geometry.js";
import { OPERABLE } from "./scene.js";

/** Arrow keys move within these, so Tab stops at one item at most. */
const COMPOSITES =
  "[role=menu],[role=menubar],[role=tablist],[role=listbox],[role=tree],[role=treegrid],[role=grid],[role=radiogroup],[role=toolbar]";
const TALLEST_FIELD = 70;

/** @param {Element} element */
export function isInDialog(element) {
  return Boolean(closest(element, "dialog,[role=dialog],[role=alertdialog]"));
}

/** Selectors of what gets a hand only while the mouse is on it. */
function handsOnHover() {
  const selectors = [];
  for (const [selector, , declarations] of list()) {
    if (!selector.includes(":hover") || !declarations.includes("cursor: pointer")) continue;
    const unhovered = selector.replace(/(?<!\\):hover\b/g, ":where(*)");
    selectors.push(`:is(${unhovered})`);
  }
  return selectors;
}

/** @param {import("./scene.js").Block} block @param {string[]} hands */
function isControl({ element, style, box }, hands) {
  if (area(box) < 16 || style.pointerEvents === "none") return false;
  if (element.matches(OPERABLE)) return true;

  // A large element listens for the clicks on its children.
  if (area(box) >= (innerWidth * innerHeight) / 4 || element.matches("label,body")) return false;
  if (element.hasAttribute("onclick")) return true;
  if (!clickables.has(element)) return false;
  return style.cursor === "pointer" || hands.some((selector) => element.matches(selector));
}

/** All that a mouse can use. @param {import("./scene.js").Scene} scene */
export function controlsIn({ blocks }) {
  refreshClickables();
  const hands = handsOnHover();
  return blocks.filter((block) => isControl(block, hands)).map(({ element }) => element);
}

/** @param {Element} control @param {Element[]} reached */
function isReachedByArrows(control, reached) {
  const group = closest(control, COMPOSITES);
  if (!group) return false;
  return group.matches("[role=listbox],[role=menu]") || reached.some((stop) => holds(group, stop));
}

/** A button that clears a field or opens its list lies in the field's own box. @param {Element} control @param {Element} stop */
function servesField(control, stop) {
  if (!stop.matches("input") || !control.matches("[tabindex]:not(input,select,textarea,a)")) return false;
  const wrappers = [...lineage(control)].slice(1, 3);
  return wrappers.some((wrapper) => {
    if (wrapper === document.body || !holds(wrapper, stop)) return false;
    return wrapper.getBoundingClientRect().height < TALLEST_FIELD && getComputedStyle(wrapper).position !== "static";
  });
}

/** Whether a stop that Tab reached does what a control does. @param {Element} stop @param {Element} control */
function standsInFor(stop, control) {
  if (holds(control, stop)) return true;
  if (holds(stop, control) && stop.matches(`${OPERABLE},[role=combobox],:read-write`)) return true;

  /** @param {string} attribute */
  const shares = (attribute) => stop.getAttribute(attribute) === control.getAttribute(attribute);
  if (control.matches("[type=radio][name]") && shares("name")) return true;
  if (control.matches("a[href]:not([href='#'])") && shares("href")) return true;
  return servesField(control, stop);
}

/** @param {Element} control */
function needsKeyboard(control) {
  if (!control.isConnected || !isPainted(control) || isDisabled(control)) return false;
  if (closest(control, "[aria-hidden=true],.disabled") || editorAround(control)) return false;
  // A part of a label only passes its clicks to the label's field.
  return control.matches(OPERABLE) || !closest(control, "label");
}

/** The outermost controls that the keyboard cannot use. @param {Element[]} controls @param {Element[]} reached */
export function unreachedAmong(controls, reached) {
  const stops = new Set(reached);
  const missed = controls.filter((control) => {
    if (stops.has(control) || !needsKeyboard(control)) return false;
    return !isReachedByArrows(control, reached) && !reached.some((stop) => standsInFor(stop, control));
  });
  return missed.filter((control) => !missed.some((outer) => outer !== control && holds(outer, control)));
}
