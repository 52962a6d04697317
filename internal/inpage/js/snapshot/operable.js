// Which elements a person can operate, although they have no role that says so.
import { styleOf } from "../dom/kept.js";
import { CELLS, CONTAINERS } from "../dom/role.js";
import { probe } from "../dom/stale.js";
import { clickables } from "../dom/watch.js";

/** What these do, they do for their items. */
export const LISTS = new Set(["ul", "ol", "tbody"]);
const INVITING_CURSOR = /^(pointer|grab|move|\w+-resize)$/;
const CLICKABLE_CONTAINERS = /^(row|listitem|article|group)$/;
const CHOOSERS = new Set(["listbox", "menu"]);

/** @param {string} cursor */
export function isInviting(cursor) {
  return INVITING_CURSOR.test(cursor);
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function canNeverBe(element, tag) {
  if (tag === "html" || tag === "body" || LISTS.has(tag)) return true;
  if (tag !== "label") return false;
  return element.hasAttribute("for") || /** @type {HTMLLabelElement} */ (element).control !== null;
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function hasHandler(element, tag) {
  const isItem = tag === "li" || tag === "tr";
  if (isItem && element.parentElement && clickables.has(element.parentElement)) return true;
  return clickables.has(element) || element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/** A listener on a large part of the page is there to hear clicks on what is inside. @param {Element} element */
function isSmallEnough(element) {
  return probe(() => {
    const { width, height } = element.getBoundingClientRect();
    const area = width * height;
    return area > 0 && (area < (innerWidth * innerHeight) / 2 || element.childElementCount === 0);
  });
}

/**
 * A link with no address, in a cell that takes clicks, is left to a script. So a calendar draws its events.
 * @param {Element} anchor
 */
function isScriptedLink(anchor) {
  return anchor.childElementCount > 0 && anchor.closest("[role=gridcell],[role=grid]") !== null;
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {boolean} invited Whether an inviting cursor begins at it, or it is an item of a list that has one.
 * @param {boolean} inControl Whether it is part of a control that acts as a whole, such as a button.
 */
export function isOperable(element, tag, role, invited, inControl) {
  if (canNeverBe(element, tag)) return false;
  if (invited) return !inControl;

  const tabIndex = element.getAttribute("tabindex");
  if (role === "gridcell" || (tabIndex !== null && CELLS.has(role))) return true;
  if (tag === "a" && isScriptedLink(element)) return true;

  const takesFocus = tabIndex !== null && !role && Number(tabIndex) >= 0;
  if (!takesFocus && !hasHandler(element, tag)) return false;
  if (CONTAINERS.has(role) && !CLICKABLE_CONTAINERS.test(role)) return false;
  return isSmallEnough(element);
}

/**
 * Whether an element that takes clicks does so for its children, which are alike and have no roles, as options may be.
 * @param {Element} holder
 * @param {string} role
 */
export function holdsItems(holder, role) {
  const isChooser = CHOOSERS.has(role);
  if (!isChooser && role !== "clickable") return false;
  const first = holder.firstElementChild;
  if (!first || holder.childElementCount < (isChooser ? 1 : 3)) return false;

  const isMarkedAlike = first.classList.length > 0 || first.hasAttribute("title") || first.hasAttribute("data-value");
  if (!isChooser && !isMarkedAlike) return false;
  if (holder.querySelector("[role],a,button,input,h1,h2,h3,h4,h5,h6,p,ul,ol")) return false;

  const isItem = (/** @type {Element} */ child) =>
    child.localName === first.localName &&
    child.classList[0] === first.classList[0] &&
    child.textContent?.trim() !== "" &&
    !styleOf(child).display.startsWith("inline");
  return [...holder.children].every(isItem);
}
