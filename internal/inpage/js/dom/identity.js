// Describes an element of the live page, and finds it again. lookup.js has the rules.
import { eachChild } from "./dom.js";
import { contextOf, describe, search, textOf } from "./lookup.js";
import { addText, digestOf, newOutline, pageOf, placesIn, textDigest } from "./outline.js";
import { element } from "./refs.js";
import { roleOf } from "./role.js";
import { isStable, selectAll } from "./selector.js";

/** @typedef {import("./outline.js").Outline} Outline */
/** @typedef {import("./outline.js").Page} Page */
/** @typedef {{selector: string, tag: string, text: string, nearby: string}} Clue */
/** @typedef {import("./lookup.js").Identity & {clue?: Clue | null}} Identity */
/** @typedef {{answer: "found" | "gone" | "unsure", element: Element | null, reason?: string}} Finding */

const HOOKS = ["data-testid", "id", "name"];
const LABELS = ["aria-label", "alt", "placeholder", "title"];
/** Chromium's parser nests no deeper than 512. */
const DEEPEST = 600;

/** The test id, id or field name that an element is likely to keep. @param {Element} subject */
export function hookOf(subject) {
  for (const name of HOOKS) {
    const value = subject.getAttribute(name);
    if (value && isStable(value)) return value;
  }
  return "";
}

/** @param {Element} subject */
function isRendered(subject) {
  if (subject.localName === "sightline-overlay") return false;
  return subject.checkVisibility() || getComputedStyle(subject).display === "contents";
}

/**
 * Unlike a snapshot's, this outline has what lies behind a modal, since a person can point there too.
 * @param {Element} subject
 * @param {number} depth
 * @returns {Outline}
 */
function outlineOf(subject, depth) {
  const node = newOutline(subject, subject.localName, subject.getAttribute("class") ?? "", roleOf(subject));
  node.hook = hookOf(subject);
  const holdsValue = subject.localName === "textarea";
  eachChild(subject, (child) => {
    if (child instanceof Text && !holdsValue) addText(node, child.data);
    else if (child instanceof Element && depth < DEEPEST && isRendered(child)) {
      node.content.push(outlineOf(child, depth + 1));
    }
  });
  if (textDigest(node) === 0) node.label = LABELS.map((name) => subject.getAttribute(name)).find(Boolean) ?? "";
  return node;
}

function currentPage() {
  return pageOf(outlineOf(document.documentElement, 0));
}

/**
 * Describes elements, in one pass over the page. One that is not rendered gives null.
 * @param {Element[]} subjects
 */
export function identify(subjects) {
  const page = currentPage();
  return subjects.map((subject) => {
    const place = page.byElement.get(subject);
    return place ? describe(page, place) : null;
  });
}

/** @param {number} ref */
export function ofRef(ref) {
  const subject = element(ref);
  return subject ? identify([subject])[0] : null;
}

/**
 * Looks for elements, in one pass over the page. It hands out no refs.
 * @param {Identity[]} identities
 * @returns {Finding[]}
 */
export function findAll(identities) {
  if (identities.length === 0) return [];
  const page = currentPage();
  return identities.map((identity) => {
    const result = identity.clue ? searchByClue(page, identity.clue) : search(page, identity);
    if (result.answer !== "found") return { answer: result.answer, element: null, reason: result.reason };
    const found = result.place.node.element;
    if (getComputedStyle(found).visibility !== "visible")
      return { answer: "gone", element: null, reason: "it is hidden" };
    return { answer: "found", element: found };
  });
}

/**
 * A selector that counts siblings may have come to mean a neighbour, so then the texts must vouch for the element.
 * @param {Page} page
 * @param {Clue} clue
 * @returns {import("./lookup.js").Result}
 */
function searchByClue(page, clue) {
  const selected = selectSafely(clue.selector).flatMap((match) => page.byElement.get(match) ?? []);
  if (selected.length === 1 && !clue.selector.includes(":nth-of-type")) return { answer: "found", place: selected[0] };

  const hasText = (/** @type {import("./outline.js").Place} */ place) =>
    textOf(place) === digestOf(clue.text) || textDigest(place.node) === digestOf(clue.text);
  const alike = placesIn(page.root).filter((place) => place.node.tag === clue.tag && hasText(place));
  const inContext = alike.filter((place) => contextOf(place) === digestOf(clue.nearby));
  const best = inContext.length > 1 ? inContext.filter((place) => selected.includes(place)) : inContext;
  if (best.length === 1) return { answer: "found", place: best[0] };

  // A long text was cut when it was stored, so it cannot be compared.
  const isContextCut = clue.nearby.endsWith("…");
  if (isContextCut && alike.length === 1 && clue.text !== "") return { answer: "found", place: alike[0] };

  if (alike.length + selected.length === 0) return { answer: "gone", reason: "nothing on the page is like it" };
  return { answer: "unsure", reason: "an element is like it, but the text around it differs" };
}

/** A stored selector may be anything. @param {string} selector */
function selectSafely(selector) {
  try {
    return selectAll(selector);
  } catch (error) {
    if (error instanceof DOMException) return [];
    throw error;
  }
}
