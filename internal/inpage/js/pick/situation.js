// What a note's proof must know of a page, beyond its elements.
import { lineage, queryAll } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { selectAll, selectorOf } from "../dom/selector.js";

/** How the browser presents the page, and whether the page wants a sign-in. */
export function ofPage() {
  return {
    colorScheme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
    locale: navigator.language,
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    asksPassword: queryAll("input[type=password]").some((field) => field.checkVisibility()),
    scroll: { x: scrollX, y: scrollY },
    loadedAt: performance.timeOrigin,
  };
}

/** @param {number} ref */
export function isHovered(ref) {
  return element(ref)?.matches(":hover") ?? false;
}

/**
 * The control that the markup names as showing a panel.
 * @param {Element} panel
 */
function openerOf(panel) {
  if (panel instanceof HTMLDetailsElement) return panel.open ? panel.querySelector("summary") : null;

  const labelId = panel.getAttribute("aria-labelledby");
  if (panel.matches("[role=tabpanel]") && labelId) return document.getElementById(labelId);
  if (!panel.id) return null;

  const id = CSS.escape(panel.id);
  const controls = [
    `[aria-controls~="${id}"]:is([aria-expanded=true], [aria-selected=true])`,
    `[popovertarget="${id}"]`,
    `[commandfor="${id}"]`,
  ];
  return queryAll(controls.join()).find((control) => !panel.contains(control)) ?? null;
}

/**
 * Selectors of the controls to click, in turn, for an element to show. This is for a page whose steps nobody saw.
 * @param {number} ref
 */
export function openers(ref) {
  const outermostFirst = [...lineage(element(ref))].reverse();
  return outermostFirst.flatMap((panel) => openerOf(panel) ?? []).map(selectorOf);
}

/**
 * Whether a style rule applies to an element, or to one of the nearest around it.
 * @param {{element: string, rule: string, levels: number}} query The first two are selectors.
 */
export function isStyledBy({ element: selector, rule, levels }) {
  try {
    const matches = selectAll(selector);
    if (matches.length !== 1) return false;
    const nearest = [...lineage(matches[0])].slice(0, levels + 1);
    return nearest.some((candidate) => candidate.matches(rule));
  } catch (error) {
    if (error instanceof DOMException) return false; // either selector may have been cut short
    throw error;
  }
}
