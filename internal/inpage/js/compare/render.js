// Records how a document is rendered: its elements, their boxes and their styles.
import { clip, eachChild, holds, lineage, nextFrame, squash } from "../dom/dom.js";
import { isSecret } from "../dom/field.js";
import { isDeferred } from "../dom/frames.js";
import { element as elementOf, refOf } from "../dom/refs.js";
import { selectAll } from "../dom/selector.js";
import { frameIds, pendingWork } from "../dom/watch.js";
import { metrics } from "../pick/capture.js";
import { newCutouts } from "../picture/cutouts.js";
import { pictured } from "../picture/planning.js";
import { offsetOf, page } from "../picture/scroller.js";
import { hash, kindOf, PROPERTIES, stylesOf, withoutOrigin } from "./computed.js";
import { shownPartOf } from "./inpicture.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("../dom/dom.js").Point} Point */

/**
 * @typedef {object} RecordedNode The names are short, since they are stored. Go's node explains each.
 * @property {number} p
 * @property {string} n
 * @property {string} [i]
 * @property {string} [c]
 * @property {string} [t]
 * @property {[number, number, number, number]} b
 * @property {number} s
 * @property {Record<string, string>} [a]
 * @property {string} [y]
 * @property {string} [h]
 */

/** @typedef {{node: RecordedNode, isFrame?: boolean, frame?: string, shown?: boolean, shownText?: string}} Entry */

/**
 * @typedef {object} Kind What like elements in like places share.
 * @property {number} id
 * @property {number} style An index into the recording's styles.
 * @property {boolean} isHidden
 * @property {boolean} isFixed
 */

/**
 * @typedef {object} Recording
 * @property {Entry[]} entries
 * @property {Element[]} elements Those of the entries.
 * @property {Map<Element, number>} indexes
 * @property {Set<Element>} covered What the picture masks or hides. Their content is not recorded.
 * @property {Map<string, Kind>} kinds
 * @property {Map<string, number>} styles
 * @property {Set<Element>} hovered
 * @property {Set<Element>} focused
 * @property {Element | null} pane A pane that is pictured screen by screen.
 * @property {Box | null} area What the picture shows, in the viewport's coordinates, if that is asked about.
 * @property {import("../picture/cutouts.js").Cutouts} cutouts
 */

/**
 * @typedef {object} Surroundings
 * @property {number} parent The index of the element around.
 * @property {string} context Tells apart the places in which like elements may have other styles.
 * @property {Point} shift What turns the viewport's coordinates into the picture's.
 */

const RECORDED_ATTRIBUTE =
  /^(alt|title|placeholder|role|type|disabled|open|hidden|aria-(label|expanded|selected|checked)|data-state)$/;
const UNRENDERED = /^(head|script|style|template|link|meta|noscript|br|option|source|sightline-overlay)$/;
/** The parts of a drawing that a build or a render names anew. */
const GENERATED_NAMES = /\b(id|class|data-[\w-]+)="[^"]*"|#[\w:«»-]+\)/g;
const MAX_ELEMENTS = 100000;
const LONGEST_ATTRIBUTE = 200;
const LONGEST_INLINE_STYLE = 2000;
const LONGEST_TEXT = 600;
/** A chart takes about a second to draw itself in. */
const MAX_DRAWING_MS = 1500;

/**
 * What Go's later questions need of the last recording.
 * @type {Pick<Recording, "elements" | "indexes" | "covered"> & {shown: Set<Element>}}
 */
let last = { elements: [], indexes: new Map(), covered: new Set(), shown: new Set() };

/** @param {string} address */
function pathOf(address) {
  return clip(withoutOrigin(address).split(/[?#]/)[0], LONGEST_ATTRIBUTE);
}

/** @param {Element} element */
function attributesOf(element) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of element.getAttributeNames()) {
    if (RECORDED_ATTRIBUTE.test(name)) attributes[name] = clip(element.getAttribute(name) ?? "", LONGEST_ATTRIBUTE);
  }
  if (element instanceof HTMLAnchorElement && element.href) attributes.href = pathOf(element.href);
  if (element instanceof HTMLImageElement) attributes.src = pathOf(element.currentSrc);
  if (element instanceof SVGElement) attributes.drawing = hash(element.innerHTML.replace(GENERATED_NAMES, ""));
  if (element.matches(":checked")) attributes.checked = "";
  return attributes;
}

/** @param {Element} element */
function fieldValueOf(element) {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  const isInput = element instanceof HTMLInputElement && !/checkbox|radio/.test(element.type);
  if (!isInput && !(element instanceof HTMLTextAreaElement)) return "";
  return isSecret(element) ? "" : element.value;
}

/** @param {Element} element */
function ownTextOf(element) {
  let text = fieldValueOf(element);
  // The text in a textarea is only its first value.
  if (element instanceof HTMLTextAreaElement) return text;
  eachChild(element, (child) => {
    if (child instanceof Text) text += child.data;
  });
  return text;
}

/**
 * A long text ends with a hash, so that a change further on still shows.
 * @param {string} raw
 */
function tidied(raw) {
  const text = squash(raw);
  return text.length > LONGEST_TEXT ? text.slice(0, LONGEST_TEXT - 10) + hash(text) : text;
}

/**
 * @param {Recording} recording
 * @param {Element} element
 * @param {string} key
 */
function kindFor({ kinds, styles }, element, key) {
  const known = kinds.get(key);
  if (known) return known;

  const values = stylesOf(element);
  const style = styles.get(values) ?? styles.size;
  styles.set(values, style);
  const { display, position } = getComputedStyle(element);
  const kind = { id: kinds.size, style, isHidden: display === "none", isFixed: position === "fixed" };
  kinds.set(key, kind);
  return kind;
}

/**
 * @param {Element} element
 * @param {Point} shift
 * @returns {RecordedNode["b"]}
 */
function placeOf(element, shift) {
  const { x, y, width, height } = element.getBoundingClientRect();
  if (width + height === 0) return [0, 0, 0, 0];
  // Layout counts in 64ths of a pixel.
  const round = (/** @type {number} */ length) => Math.round(length * 64) / 64;
  return [round(x + shift.x), round(y + shift.y), round(width), round(height)];
}

/**
 * @param {Recording} recording
 * @param {Element} element
 * @param {Entry} entry
 */
function noteShownPart({ area, cutouts }, element, entry) {
  if (!area) return;
  const { shown, text } = shownPartOf(element, fieldValueOf(element), area, cutouts);
  entry.shown = shown;
  if (entry.node.t) entry.shownText = tidied(text);
}

/**
 * @param {Recording} recording
 * @param {Element} element
 * @param {Surroundings} around
 */
function visit(recording, element, around) {
  const { entries, pane } = recording;
  if (UNRENDERED.test(element.localName) || entries.length > MAX_ELEMENTS) return;

  const isCovered = recording.covered.has(element);
  const attributes = isCovered ? {} : attributesOf(element);
  const state = (recording.hovered.has(element) ? ":hover" : "") + (recording.focused.has(element) ? ":focus" : "");
  const kind = kindFor(recording, element, `${around.context} ${kindOf(element)}${state}${"checked" in attributes}`);
  const staysInViewport = kind.isFixed && !(pane && holds(element, pane));
  const shift = staysInViewport ? { x: 0, y: 0 } : around.shift;
  const hasContent = !kind.isHidden && !isCovered && !(element instanceof SVGElement);

  /** @type {Entry} */
  const entry = {
    node: {
      p: around.parent,
      n: element.localName,
      i: element.getAttribute("id") ?? undefined,
      c: element.getAttribute("class") ?? undefined,
      t: hasContent ? tidied(ownTextOf(element)) : undefined,
      b: placeOf(element, shift),
      s: kind.style,
      a: attributes,
      y: element.getAttribute("style")?.slice(0, LONGEST_INLINE_STYLE),
      h: state || undefined,
    },
  };
  const isFrame = frameIds.has(element) || element instanceof HTMLIFrameElement;
  if (hasContent && isFrame && !isDeferred(element)) {
    entry.isFrame = true;
    entry.frame = frameIds.get(element);
  }
  noteShownPart(recording, element, entry);

  const index = entries.length;
  entries.push(entry);
  recording.elements.push(element);
  recording.indexes.set(element, index);
  if (!hasContent) return;

  const innerShift = element === pane && pane !== page() ? { x: shift.x, y: shift.y + offsetOf(pane) } : shift;
  let position = 0;
  eachChild(element, (child) => {
    if (!(child instanceof Element)) return;
    // Odd and even rows are often striped.
    visit(recording, child, { parent: index, context: `${kind.id}.${position % 2}`, shift: innerShift });
    position++;
  });
}

/**
 * Go gives a part of the page for the top document, and a part of the viewport for a frame's.
 * @param {Box} area
 */
function inViewport(area) {
  if (window !== top) return area;
  return { ...area, x: area.x - scrollX - metrics().overflowLeft, y: area.y - scrollY };
}

/** @param {{covered: number[], pictured: Box | null}} request */
export function record(request) {
  const pane = pictured();
  /** @type {Recording} */
  const recording = {
    entries: [],
    elements: [],
    indexes: new Map(),
    covered: new Set(request.covered.flatMap((ref) => elementOf(ref) ?? [])),
    kinds: new Map(),
    styles: new Map(),
    hovered: new Set(document.querySelectorAll(":hover")),
    focused: new Set(document.querySelectorAll(":focus-within")),
    pane,
    area: request.pictured && inViewport(request.pictured),
    cutouts: newCutouts(pane),
  };
  visit(recording, document.documentElement, { parent: -1, context: "", shift: { x: scrollX, y: scrollY } });

  const { entries, elements, indexes, covered, styles } = recording;
  last = { elements, indexes, covered, shown: withAncestors(elements.filter((_, index) => entries[index].shown)) };
  return { nodes: entries, styles: [...styles.keys()], properties: PROPERTIES, tooMany: entries.length > MAX_ELEMENTS };
}

/** @param {Element[]} elements */
function withAncestors(elements) {
  /** @type {Set<Element>} */
  const all = new Set();
  for (const element of elements) {
    for (const outer of lineage(element)) {
      if (all.has(outer)) break;
      all.add(outer);
    }
  }
  return all;
}

/**
 * The place in the last record of an element, or of the nearest recorded one around it, or else -1.
 * @param {Element} element
 */
function indexOf(element) {
  for (const outer of lineage(element)) {
    const index = last.indexes.get(outer);
    if (index !== undefined) return index;
  }
  return -1;
}

/**
 * The same, but -1 for what a covered element holds.
 * @param {Element} element
 */
export function uncoveredIndexOf(element) {
  const index = indexOf(element);
  const recorded = last.elements[index];
  return recorded !== element && last.covered.has(recorded) ? -1 : index;
}

/**
 * Whether the last record's picture shows an element or something in it, or the drawing that it is a part of.
 * @param {Element} element
 */
export function isInPicture(element) {
  if (!(element instanceof SVGElement)) return last.shown.has(element);
  return last.shown.has(last.elements[indexOf(element)]);
}

/** @param {number} ref */
export function indexOfRef(ref) {
  const element = elementOf(ref);
  return element ? indexOf(element) : -1;
}

/** @param {string[]} selectors */
export function indexesMatching(selectors) {
  const matching = selectors.flatMap((selector) => selectAll(selector));
  return matching.map(indexOf).filter((index) => index >= 0);
}

/**
 * A ref for a recorded element, or 0 if it has left the page.
 * @param {{index: number, inner: string}} request A selector in `inner` may choose a part of a drawing.
 */
export function refAt({ index, inner }) {
  const outer = last.elements[index];
  if (!outer?.isConnected) return { ref: 0, rtl: false };

  const meansPart = inner !== "" && outer instanceof SVGElement && !outer.matches(inner);
  const chosen = (meansPart ? outer.querySelector(inner) : null) ?? outer;
  return { ref: refOf(chosen), rtl: getComputedStyle(chosen).direction === "rtl" };
}

/**
 * Gives the page's scroll position, and moves to another if there is one.
 * @param {Point | null} to
 */
export async function scrollPosition(to) {
  const was = { x: scrollX, y: scrollY };
  if (to && (to.x !== was.x || to.y !== was.y)) {
    scrollTo({ left: to.x, top: to.y, behavior: "instant" });
    await nextFrame();
  }
  return was;
}

let drawsForEver = false;

/** Waits for a script that animates a canvas, which gives no other sign. One that does not end is waited for once. */
export async function awaitDrawing() {
  const deadline = Date.now() + MAX_DRAWING_MS;
  const isDrawing = () => document.querySelector("canvas") !== null && pendingWork(0, 0).rapid > 0;
  while (!drawsForEver && isDrawing()) {
    await nextFrame();
    drawsForEver = Date.now() > deadline;
  }
}
