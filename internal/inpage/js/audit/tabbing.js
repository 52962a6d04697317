// Follows the focus in one document while Go presses Tab.
import { focused, holds, nextFrame, queryAll } from "../dom/dom.js";
import { editorAround } from "../dom/editor.js";
import { isDisabled, isTextField } from "../dom/field.js";
import { isInert, isPainted, openModal } from "../dom/visible.js";
import { frameIds } from "../dom/watch.js";
import { finishAnimations } from "./audit.js";
import { sceneOfBarriers } from "./barriers.js";
import { colourOf } from "./paint.js";
import { controlsIn, isInDialog, unreachedAmong } from "./reachable.js";
import { blockOf, buildScene, OPERABLE } from "./scene.js";
import { buildOf } from "./subjects.js";

const FOCUSABLE = `${OPERABLE},[tabindex],[contenteditable],iframe`;
/** Libraries put these empty stops around a popup, only to learn that the focus is leaving it. */
const FOCUS_GUARDS = "[data-radix-focus-guard],[data-focus-guard],[data-floating-ui-focus-guard]";
const MAX_UNREACHED = 200;

/** @type {Record<string, string>} */
const MESSAGES = {
  "keyboard-trap": "Tab cannot leave {it}, nor does Escape help",
  "keyboard-unreachable": "Tab never reaches {it}",
  "focus-visible": "nothing shows that {it} has the focus",
};

/**
 * @typedef {object} Walk
 * @property {HTMLElement | null} focusedBefore
 * @property {{element: Element, left: number, top: number}[]} scrolledBefore
 * @property {Map<Element, {outline: string, boxShadow: string}>} controls Each with its look when it lacks the focus.
 * @property {HTMLElement[]} stops The elements that had the focus, in order. A stop's number counts from 1.
 * @property {{element: Element, rule: string}[]} faults
 */

/** @returns {Walk} */
function emptyWalk() {
  return { focusedBefore: null, scrolledBefore: [], controls: new Map(), stops: [], faults: [] };
}

let walk = emptyWalk();

const focusedElement = () => /** @type {HTMLElement | null} */ (focused());

/** @param {number} number */
const stopNumbered = (number) => walk.stops[number - 1];

/** @param {HTMLElement} element */
function takesTab(element) {
  if (element.tabIndex < 0 || isDisabled(element) || isInert(element)) return false;
  return element.checkVisibility({ visibilityProperty: true });
}

function tabbables() {
  const focusable = /** @type {HTMLElement[]} */ (queryAll(FOCUSABLE));
  return focusable.filter(takesTab);
}

export function begin() {
  const scene = buildScene();
  walk = emptyWalk();
  walk.focusedBefore = focusedElement();

  for (const { element, clips } of scene.blocks) {
    if (!clips && element !== document.scrollingElement) continue;
    walk.scrolledBefore.push({ element, left: element.scrollLeft, top: element.scrollTop });
  }
  for (const control of controlsIn(scene)) {
    const { outline, boxShadow } = getComputedStyle(control);
    walk.controls.set(control, { outline, boxShadow });
  }
}

/** @param {CSSStyleDeclaration} style */
function hasOutline(style) {
  return style.outlineStyle !== "none" && style.outlineWidth !== "0px" && colourOf(style.outlineColor).alpha > 0;
}

/** Whether styles alone prove that the focus shows. A caret counts, as it does for WCAG. @param {Element} element */
function surelyShows(element) {
  if (isTextField(element) || element.matches(`:read-write,audio,video,iframe,frame,${FOCUS_GUARDS}`)) return true;

  const style = getComputedStyle(element);
  const before = walk.controls.get(element);
  const gainedOutline = hasOutline(style) && style.outline !== before?.outline;
  const gainedRing = before !== undefined && style.boxShadow !== "none" && style.boxShadow !== before.boxShadow;
  return (gainedOutline || gainedRing) && isPainted(element);
}

/** In a frame that a script has opened and not yet written, Chromium does nothing with Tab. @param {Element} element */
function isUnwrittenFrame(element) {
  if (!(element instanceof HTMLIFrameElement)) return false;
  return element.contentDocument?.documentElement === null;
}

/** Where the focus is. Its number is 0 if it is on no element. */
export function stop() {
  const element = focusedElement();
  if (!element || element === document.body || element === document.documentElement) return { number: 0 };

  finishAnimations();
  if (!walk.stops.includes(element)) walk.stops.push(element);
  const build = buildOf(blockOf(element));
  return {
    number: walk.stops.indexOf(element) + 1,
    frame: frameIds.get(element),
    shows: surelyShows(element),
    build: build && `${build} ${element.getAttribute("style")}`,
    keepsTab: Boolean(editorAround(element)) || isUnwrittenFrame(element),
  };
}

/** Puts the focus on what follows a stop that keeps Tab, as an editor does. */
export function skip() {
  const element = focusedElement();
  if (!element) return;
  const whole = editorAround(element) ?? element;
  const outside = tabbables().filter((other) => !holds(whole, other));
  const following = outside.find((other) => whole.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
  const next = following ?? outside[0];
  next?.focus();
}

/** Brings a stop into view, with the focus or without. @param {number} number @param {boolean} withFocus */
export async function show(number, withFocus) {
  const element = stopNumbered(number);
  if (withFocus) {
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  } else {
    element.blur();
  }
  await nextFrame();
  finishAnimations();
}

/** Whether a round of stops leaves out something that Tab should reach. A modal dialog does so on purpose. @param {number[]} numbers */
export function confines(numbers) {
  const round = numbers.map(stopNumbered);
  if (openModal(true) || round.every(isInDialog)) return false;
  return tabbables().some((element) => !round.includes(element) && !element.matches("[type=radio]"));
}

/** Notes that a stop breaks a rule. @param {number} number @param {string} rule */
export function blame(number, rule) {
  walk.faults.push({ element: stopNumbered(number), rule });
}

/** Puts the focus and the scroll positions back. */
export function restore() {
  focusedElement()?.blur();
  if (walk.focusedBefore !== document.body) walk.focusedBefore?.focus({ preventScroll: true });
  for (const { element, left, top } of walk.scrolledBefore) element.scrollTo({ left, top, behavior: "instant" });
}

/**
 * Ends the walk, and gives what it has found.
 * @param {boolean} complete Unless Tab went all the way round, what can take the focus counts as reached.
 */
export function faults(complete) {
  const reached = complete ? walk.stops : [...walk.stops, ...tabbables()];
  const unreached = unreachedAmong([...walk.controls.keys()], reached);
  for (const element of unreached.slice(0, MAX_UNREACHED)) walk.faults.push({ element, rule: "keyboard-unreachable" });

  const barriers = walk.faults.map((fault) => ({ ...fault, severity: "error", message: MESSAGES[fault.rule] }));
  walk = emptyWalk();
  return sceneOfBarriers(barriers);
}
