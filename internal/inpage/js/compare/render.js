// Records how a document is rendered: its elements, their boxes and their styles.
import { clip, eachChild, holds, lineage, nextFrame, squash } from "../dom/dom.js";
import { isSecret, takeSecrets } from "../dom/field.js";
import { counter, element, refOf, resume } from "../dom/refs.js";
import { selectAll, selectorOf } from "../dom/selector.js";
import { frameIds, pendingWork } from "../dom/watch.js";
import { offsetOf, page } from "../picture/scroller.js";
import { pictured } from "../picture/planning.js";

const sides = (/** @type {string} */ pattern) =>
  ["top", "right", "bottom", "left"].map((side) => pattern.replace("*", side));

/** Layout turns these into pixels, and then they would change with whatever moves. So they are read as they were specified. */
const LAID_OUT = [
  ..."width height min-width min-height transform translate grid-template-columns grid-template-rows".split(" "),
  ...["*", "margin-*", "padding-*"].flatMap(sides),
];
const PLAIN = [
  ...(
    "display position float z-index opacity visibility overflow-x overflow-y box-sizing max-width max-height aspect-ratio " +
    "color background-color background-image background-size background-position box-shadow text-shadow filter clip-path outline-style outline-color " +
    "font-family font-size font-weight font-style line-height letter-spacing text-align text-transform text-decoration-line text-overflow white-space " +
    "vertical-align list-style-type flex-direction flex-wrap flex-grow flex-shrink flex-basis order justify-content align-items align-self " +
    "row-gap column-gap grid-column-start grid-column-end object-fit rotate scale fill stroke " +
    "border-top-left-radius border-top-right-radius border-bottom-right-radius border-bottom-left-radius"
  ).split(" "),
  ...["border-*-width", "border-*-color", "border-*-style"].flatMap(sides),
];
const TOLD =
  "alt title aria-label placeholder role type disabled open hidden aria-expanded aria-selected aria-checked data-state".split(
    " ",
  );
const CONTENT = /^(href|src|srcset|alt|title|value|for|name|aria-(label.*|describedby|controls)|data-sightline-try)$/;
const UNRENDERED = /^(head|script|style|template|link|meta|noscript|br|option|source|sightline-overlay)$/;
export const MAX_ELEMENTS = 100000;

/** The elements of the last record, in its order. @type {Element[]} */
let listed = [];
/** @type {Map<Element, number>} */
let indexes = new Map();
/** Those that the picture covers, whose content is not recorded. @type {Set<Element | null | undefined>} */
let bare = new Set();

/** Two builds of one app differ in their port. @param {string} text */
export const withoutOrigin = (text) => text.replaceAll(location.origin, "");

/** @param {string} text */
function hash(text) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
  return (sum >>> 0).toString(36);
}

/** @param {Element} element */
function attributesOf(element) {
  /** @type {Record<string, string>} */
  const told = {};
  for (const name of element.getAttributeNames())
    if (TOLD.includes(name)) told[name] = clip(element.getAttribute(name) ?? "", 200);
  if (element instanceof HTMLAnchorElement && element.href)
    told.href = clip(withoutOrigin(element.href).split(/[?#]/)[0], 200);
  if (element instanceof HTMLImageElement) told.src = clip(withoutOrigin(element.currentSrc).split("?")[0], 200);
  if (element instanceof SVGElement)
    told.drawing = hash(element.innerHTML.replace(/\b(id|class|data-[\w-]+)="[^"]*"|#[\w:«»-]+\)/g, ""));
  if (element.matches(":checked")) told.checked = "";
  return told;
}

/** @param {Element} element */
function fieldText(element) {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  const isField =
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && !/checkbox|radio/.test(element.type));
  return isField && !isSecret(element) ? element.value : "";
}

/** Elements that share it match the same rules, but for rare selectors. So the styles of one stand for all. @param {Element} element */
function kindOf(element) {
  let kind = `${element.localName}${element.previousElementSibling?.className ?? 0}|${element.nextElementSibling ? 1 : 0}`;
  for (const name of element.getAttributeNames())
    kind += CONTENT.test(name) ? ` ${name}` : ` ${name}=${element.getAttribute(name)}`;
  return kind;
}

/** @param {Element} element */
function stylesOf(element) {
  const [map, style] = [element.computedStyleMap(), getComputedStyle(element)];
  const values = [
    ...LAID_OUT.map((name) => String(map.get(name))),
    ...PLAIN.map((name) => style.getPropertyValue(name)),
  ];
  return withoutOrigin(
    values.map((value) => (value.length > 400 ? value.slice(0, 200) + hash(withoutOrigin(value)) : value)).join("\n"),
  );
}

/** @param {{next: number[], covered: number[]}} request What is covered in the picture is recorded as a bare box. */
export function record({ next, covered }) {
  resume(next);
  bare = new Set(covered.map((ref) => element(ref)));
  [listed, indexes] = [[], new Map()];
  const pane = pictured();
  /** @type {object[]} */
  const nodes = [];
  /** @type {Map<string, {kind: number, style: number, display: string, fixed: boolean}>} */
  const kinds = new Map();
  /** @type {Map<string, number>} */
  const styles = new Map();
  const [hovered, focused] = [
    new Set(document.querySelectorAll(":hover")),
    new Set(document.querySelectorAll(":focus-within")),
  ];
  /** @param {Element} element @param {number} parent @param {string} context @param {number} dx @param {number} dy */
  const visit = (element, parent, context, dx, dy) => {
    if (UNRENDERED.test(element.localName) || listed.length > MAX_ELEMENTS) return;
    const state = (hovered.has(element) ? ":hover" : "") + (focused.has(element) ? ":focus" : "");
    const attributes = bare.has(element) ? {} : attributesOf(element);
    const key = `${context} ${kindOf(element)}${state}${"checked" in attributes}`;
    let known = kinds.get(key);
    if (!known) {
      const [values, { display, position }] = [stylesOf(element), getComputedStyle(element)];
      if (!styles.has(values)) styles.set(values, styles.size);
      known = { kind: kinds.size, style: styles.get(values) ?? 0, display, fixed: position === "fixed" };
      kinds.set(key, known);
    }
    if (known.fixed && !(pane && holds(element, pane))) [dx, dy] = [0, 0];
    const index = listed.push(element) - 1;
    indexes.set(element, index);
    const { x, y, width, height } = element.getBoundingClientRect();
    const box =
      width + height === 0
        ? [0, 0, 0, 0]
        : [x + dx, y + dy, width, height].map((length) => Math.round(length * 64) / 64);
    const id = element.getAttribute("id") ?? undefined;
    const node = {
      p: parent,
      n: element.localName,
      i: id,
      c: element.getAttribute("class") ?? undefined,
      t: "",
      b: box,
      s: known.style,
    };
    nodes.push(
      Object.assign(node, {
        a: attributes,
        y: element.getAttribute("style")?.slice(0, 2000),
        h: state || undefined,
        f: bare.has(element) ? undefined : frameIds.get(element),
      }),
    );
    if (known.display === "none" || element instanceof SVGElement || bare.has(element)) return;
    const [kind, inner] = [known.kind, element === pane && pane !== page() ? dy + offsetOf(pane) : dy];
    let [text, position] = [fieldText(element), 0];
    eachChild(element, (child) => {
      if (child instanceof Element) visit(child, index, `${kind}.${position++ % 2}`, dx, inner);
      else if (child instanceof Text && element.localName !== "textarea") text += child.data;
    });
    node.t = squash(text);
    if (node.t.length > 600) node.t = node.t.slice(0, 590) + hash(node.t);
  };
  visit(document.documentElement, -1, "", scrollX, scrollY);
  const properties = [...LAID_OUT, ...PLAIN];
  return {
    next: counter.next,
    nodes,
    styles: [...styles.keys()],
    properties,
    secrets: takeSecrets(),
    tooMany: listed.length > MAX_ELEMENTS,
  };
}

/** The place in the last record of an element, or of the nearest recorded one around it. @param {Element} element */
export function indexOf(element) {
  for (const outer of lineage(element)) if (indexes.has(outer)) return indexes.get(outer) ?? -1;
  return -1;
}

/** The same, but -1 for what a covered element holds. @param {Element} element */
export function shownIndexOf(element) {
  const index = indexOf(element);
  return listed[index] !== element && bare.has(listed[index]) ? -1 : index;
}

/** @param {{next: number[], index: number, inner: string}} request A selector in `inner` may choose a part of a drawing. */
export function refAt({ next, index, inner }) {
  resume(next);
  const outer = listed[index];
  const chosen = (inner && outer instanceof SVGElement && !outer.matches(inner) && outer.querySelector(inner)) || outer;
  const rtl = getComputedStyle(chosen).direction === "rtl";
  return {
    ref: chosen.isConnected ? refOf(chosen) : 0,
    rtl,
    selector: chosen.isConnected ? selectorOf(chosen) : "",
    next: counter.next,
  };
}

/** @param {number} ref @param {string[]} selectors */
export function indexesOf(ref, selectors) {
  const subject = element(ref);
  return {
    subject: subject ? indexOf(subject) : -1,
    ignored: selectors.flatMap((selector) => selectAll(selector).map(indexOf)),
  };
}

/** Gives the page's scroll position, and moves to another if there is one. @param {{x: number, y: number} | null} to */
export async function scrollPosition(to) {
  const was = { x: scrollX, y: scrollY };
  if (to && (to.x !== was.x || to.y !== was.y)) {
    scrollTo({ left: to.x, top: to.y, behavior: "instant" });
    await nextFrame();
  }
  return was;
}

/** A chart takes about a second to draw itself in. */
const MAX_DRAWING_MS = 1500;
let drawsForEver = false;

/** Waits for a script that animates a canvas, which gives no other sign. One that does not end is waited for once. */
export async function awaitDrawing() {
  const deadline = Date.now() + MAX_DRAWING_MS;
  while (!drawsForEver && document.querySelector("canvas") && pendingWork(0, 0).rapid > 0) {
    await nextFrame();
    drawsForEver = Date.now() > deadline;
  }
}
