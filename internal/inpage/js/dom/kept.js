// What is costly to ask the browser for, and can be kept without ever being out of date.
import { activity, revision } from "./watch.js";

/** @param {string} [pseudo] */
function liveStyles(pseudo) {
  // The page cannot see a property that this world sets, and a WeakMap of every element is slow to fill.
  const key = Symbol();
  return /** @type {(element: Element) => CSSStyleDeclaration} */ (
    (/** @type {any} */ element) => {
      element[key] ??= getComputedStyle(element, pseudo);
      return element[key];
    }
  );
}

// A computed style is live, and making one costs more than reading it.
export const styleOf = liveStyles();
export const styleBefore = liveStyles("::before");
export const styleAfter = liveStyles("::after");

/**
 * Keeps a result until the document's own elements or attributes change. It must depend on those alone.
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
export function perRevision(compute) {
  /** @type {{structure: number, result: T} | undefined} */
  let kept;
  return () => {
    revision();
    if (kept?.structure !== activity.structure) kept = { structure: activity.structure, result: compute() };
    return kept.result;
  };
}

const labelsByControl = perRevision(() =>
  Map.groupBy(document.getElementsByTagName("label"), (label) => label.control),
);

/** The controls that have a label. */
export function labelled() {
  return labelsByControl().keys();
}

/** A control's own `labels` searches the whole document, which makes a page of many controls quadratic. @param {Element} element */
export function labelsOf(element) {
  if (!("labels" in element)) return [];
  const control = /** @type {HTMLInputElement} */ (element);
  return control.getRootNode() === document ? (labelsByControl().get(control) ?? []) : [...(control.labels ?? [])];
}
