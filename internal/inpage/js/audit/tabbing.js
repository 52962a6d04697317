// Follows the focus in one document while Go presses Tab.
import { list } from "../compare/stylerules.js";
import { closest, focused, holds, lineage, nextFrame, queryAll } from "../dom/dom.js";
import { editorAround } from "../dom/editor.js";
import { isDisabled, isTextField, takeSecrets } from "../dom/field.js";
import { counter, resume } from "../dom/refs.js";
import { isInert, isPainted, openModal } from "../dom/visible.js";
import { clickables, frameIds, refreshClickables } from "../dom/watch.js";
import { metrics } from "../pick/capture.js";
import { atRest, buildOf, framesIn } from "./audit.js";
import { barrier } from "./barriers.js";
import { area, blockOf, buildScene, colourOf, OPERABLE } from "./scene.js";

/** Arrow keys move within these, so Tab stops at one item at most. */
const COMPOSITES =
  "[role=menu],[role=menubar],[role=tablist],[role=listbox],[role=tree],[role=treegrid],[role=grid],[role=radiogroup],[role=toolbar]";
const FOCUSABLE = `${OPERABLE},[tabindex],[contenteditable],iframe`;

const MESSAGES = {
  "keyboard-trap": "Tab cannot leave {it}, nor does Escape help",
  "keyboard-unreachable": "Tab never reaches {it}",
  "focus-visible": "nothing shows that {it} has the focus",
};

function newWalk() {
  return {
    before: /** @type {Element | null} */ (null),
    /** @type {[Element, number, number][]} */
    scrolled: [],
    /** @type {Element[]} */
    controls: [],
    /** @type {Map<Element, {outline: string, boxShadow: string}>} */
    unfocused: new Map(),
    /** The elements that had the focus, in order. @type {Element[]} */
    stops: [],
    /** @type {[Element, keyof typeof MESSAGES][]} */
    faults: [],
  };
}

let walk = newWalk();

const tabbables = () =>
  /** @type {HTMLElement[]} */ (queryAll(FOCUSABLE)).filter(
    (at) => at.tabIndex >= 0 && !isDisabled(at) && !isInert(at) && at.checkVisibility({ visibilityProperty: true }),
  );

/** Selectors of what gets a hand only while the mouse is on it. */
function handsOnHover() {
  const hovers = list().filter(
    ([selector, , declarations]) => selector.includes(":hover") && declarations.includes("cursor: pointer"),
  );
  return hovers.map(([selector]) => selector.replace(/(?<!\\):hover\b/g, ":where(*)"));
}

/** @param {import("./scene.js").Block} block @param {string[]} hands */
function isControl({ element, style, box }, hands) {
  if (area(box) < 16 || style.pointerEvents === "none") return false;
  if (element.matches(OPERABLE)) return true;
  const hasHand = () => style.cursor === "pointer" || hands.some((selector) => element.matches(`:is(${selector})`));
  const takesClicks = element.hasAttribute("onclick") || (clickables.has(element) && hasHand());
  return takesClicks && area(box) < (innerWidth * innerHeight) / 4 && !element.matches("label,body");
}

export function begin() {
  refreshClickables();
  const { blocks } = buildScene();
  walk = newWalk();
  walk.before = focused();
  walk.scrolled = blocks
    .filter(({ element, inner, window }) => inner !== window || element === document.scrollingElement)
    .map(({ element }) => [element, element.scrollLeft, element.scrollTop]);
  const hands = handsOnHover();
  walk.controls = blocks.filter((block) => isControl(block, hands)).map(({ element }) => element);
  for (const control of walk.controls) {
    const { outline, boxShadow } = getComputedStyle(control);
    walk.unfocused.set(control, { outline, boxShadow });
  }
}

/** Whether styles alone prove that the focus shows. A caret counts, as it does for WCAG. @param {Element} element */
function surelyShows(element) {
  if (isTextField(element) || element.matches(":read-write,audio,video")) return true;
  // Libraries put empty stops around a popup, only to learn that the focus is leaving it.
  if (element.matches("[data-radix-focus-guard],[data-focus-guard],[data-floating-ui-focus-guard]")) return true;
  const style = getComputedStyle(element);
  const before = walk.unfocused.get(element);
  const hasOutline =
    style.outlineStyle !== "none" && style.outlineWidth !== "0px" && colourOf(style.outlineColor)[3] > 0;
  const outlined = hasOutline && style.outline !== before?.outline;
  const ringed = style.boxShadow !== "none" && style.boxShadow !== (before ?? style).boxShadow;
  return (outlined || ringed) && isPainted(element);
}

/** Where the focus is. Its number is 0 if it is on no element. */
export function stop() {
  const element = focused();
  if (!element || element === document.body || element === document.documentElement) return { number: 0 };
  atRest();
  if (!walk.stops.includes(element)) walk.stops.push(element);
  const build = buildOf(blockOf(element));
  return {
    number: walk.stops.indexOf(element) + 1,
    frame: frameIds.get(element),
    shows: /^i?frame$/.test(element.localName) || surelyShows(element),
    build: build && `${build} ${element.getAttribute("style")}`,
    editor: Boolean(editorAround(element)),
  };
}

/** Tab would write into an editor, so the focus is put on what follows it. */
export function skipEditor() {
  const element = /** @type {HTMLElement} */ (focused());
  const editor = editorAround(element) ?? element;
  const all = tabbables().filter((at) => !holds(editor, at));
  const following = all.find((at) => editor.compareDocumentPosition(at) & Node.DOCUMENT_POSITION_FOLLOWING) ?? all[0];
  following?.focus();
  return following !== undefined;
}

/** Brings a stop into view, with the focus or without. @param {number} number @param {boolean} withFocus */
export async function show(number, withFocus) {
  const element = /** @type {HTMLElement} */ (walk.stops[number - 1]);
  if (withFocus) {
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  } else element.blur();
  await nextFrame();
  atRest();
}

/** Whether a round of stops leaves out something that Tab should reach. A modal dialog does so on purpose. @param {number[]} numbers */
export function confines(numbers) {
  const round = numbers.map((number) => walk.stops[number - 1]);
  if (openModal(true) || round.every((at) => closest(at, "dialog,[role=dialog],[role=alertdialog]"))) return false;
  return tabbables().some((at) => !round.includes(at) && !at.matches("[type=radio]"));
}

/** @param {number} number @param {keyof typeof MESSAGES} rule */
export function blame(number, rule) {
  walk.faults.push([walk.stops[number - 1], rule]);
}

/** Whether the keyboard can do what a control does, by way of another that Tab reached. @param {Element} control @param {Element[]} reached */
function hasStandIn(control, reached) {
  const group = closest(control, COMPOSITES);
  if (group && (group.matches("[role=listbox],[role=menu]") || reached.some((at) => holds(group, at)))) return true;
  // A button that clears a field or opens its list lies in the field's own box.
  const around = [...lineage(control)]
    .slice(1, 3)
    .filter((at) => at !== document.body && at.getBoundingClientRect().height < 70);
  const same = (/** @type {Element} */ at, /** @type {string} */ name) =>
    at.getAttribute(name) === control.getAttribute(name);
  return reached.some(
    (at) =>
      holds(control, at) ||
      (holds(at, control) && at.matches(`${OPERABLE},[role=combobox],:read-write`)) ||
      (control.matches("[type=radio][name]") && same(at, "name")) ||
      (control.matches("a[href]:not([href='#'])") && same(at, "href")) ||
      (control.matches("[tabindex]:not(input,select,textarea,a)") &&
        at.matches("input") &&
        around.some((box) => holds(box, at) && getComputedStyle(box).position !== "static")),
  );
}

/** @param {boolean} complete Whether Tab went all the way round. Otherwise, what can take the focus counts as reached. */
function unreached(complete) {
  const reached = complete ? walk.stops : [...walk.stops, ...tabbables()];
  const known = new Set(reached);
  const missed = walk.controls.filter(
    (control) =>
      !known.has(control) &&
      control.isConnected &&
      isPainted(control) &&
      !isDisabled(control) &&
      !closest(control, "[aria-hidden=true],.disabled") &&
      (control.matches(OPERABLE) || !closest(control, "label")) &&
      !editorAround(control) &&
      !hasStandIn(control, reached),
  );
  return missed.filter((control) => !missed.some((outer) => outer !== control && holds(outer, control)));
}

/** Puts the focus and the scroll positions back. */
export function restore() {
  /** @type {HTMLElement | null} */ (focused())?.blur();
  if (walk.before !== document.body) /** @type {HTMLElement | null} */ (walk.before)?.focus({ preventScroll: true });
  for (const [element, left, top] of walk.scrolled) element.scrollTo({ left, top, behavior: "instant" });
}

/** @param {{next: number[], complete: boolean}} request */
export function faults({ next, complete }) {
  resume(next);
  for (const control of unreached(complete).slice(0, 200)) walk.faults.push([control, "keyboard-unreachable"]);
  const defects = walk.faults.map(([element, rule]) => barrier(element, rule, "error", MESSAGES[rule]));
  walk = newWalk();
  return { defects, frames: framesIn(buildScene()), ...metrics(), next: counter.next, secrets: takeSecrets() };
}
