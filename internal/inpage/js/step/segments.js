// Date and time fields that are made of parts, each of which takes a few keys.
import { lineage, queryAll, squash } from "../dom/dom.js";
import { element, refOf } from "../dom/refs.js";

const PART = "[role=spinbutton]:not(input)";
const MAX_LEVELS_TO_FIELD = 4;

/** What a part's type, name or placeholder says, in the order of trying. */
const UNITS = Object.entries({
  meridiem: /meridiem|period|am.?pm|^(am|pm|aa?)$/,
  year: /year|^yyyy$/,
  month: /month/,
  day: /^day|^dd$/,
  hour: /hour|^hh$/,
  minute: /minute/,
  second: /second|^ss$/,
});

/**
 * The parts that a text may fill: all of a field's, or one part and those after it.
 * @param {Element} target
 */
export function partsFrom(target) {
  // An empty field may keep its parts transparent until it has the focus.
  const isLaidOut = (/** @type {Element} */ part) => part.checkVisibility({ visibilityProperty: true });
  if (!target.matches(PART)) return queryAll(PART, target).filter(isLaidOut);

  for (const outer of [...lineage(target)].slice(1, MAX_LEVELS_TO_FIELD + 1)) {
    const parts = queryAll(PART, outer);
    if (parts.length > 1) return parts.slice(parts.indexOf(target));
    if (outer.role === "group") break;
  }
  return [target];
}

/** @param {Element} part */
function textOf(part) {
  // Libraries wrap each part in marks of direction.
  return squash((part.textContent ?? "").replace(/\p{Cf}/gu, ""));
}

/** @param {Element} part */
function unitOf(part) {
  const clues = [part.getAttribute("data-type"), part.ariaLabel, textOf(part)];
  for (const clue of clues) {
    const found = UNITS.find(([, pattern]) => pattern.test(clue?.toLowerCase() ?? ""));
    if (found) return found[0];
  }

  // In another language, the range tells some of them apart.
  const most = Number(part.ariaValueMax);
  if (most >= 1000) return "year";
  if (most >= 28 && most <= 31) return "day";
  return most === 12 ? "month" : "";
}

/** @param {{ref: number}} request */
export function readParts({ ref }) {
  const target = element(ref);
  const parts = target ? partsFrom(target) : [];
  return parts.map((part) => ({
    ref: refOf(part),
    unit: unitOf(part),
    text: textOf(part),
    number: part.ariaValueNow ?? "",
  }));
}
