// A control that lies wholly outside a box that clips it and does not scroll.
import { lineage } from "../../dom/dom.js";
import { bottom, right } from "../geometry.js";
import { addRule } from "../rules.js";
import { blockOf, isRoot, OPERABLE } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

// It has the name of the finding for cut text, since a box that cuts both is one cause.
/** @type {Finding} */
const CUT_AWAY = {
  name: "clipped",
  kind: "clipped",
  severity: "error",
  message: "{other} is cut away by {it}, and nothing scrolls to it",
};

// What is cut at the bottom may be a panel that opens.
/** @type {Finding} */
const CUT_BELOW = { ...CUT_AWAY, name: "excerpt", severity: "warning" };

/** These tell every user, also of a screen reader, that their parts take turns or are put away. */
const TAKES_TURNS =
  "[role=tabpanel],[role=tablist],[role=marquee],[aria-roledescription],[inert],[aria-hidden=true],marquee";
/** What a person reads on a control that brings more. */
const BRINGS_MORE = /\b(next|prev(ious)?|more|expand|scroll|forward)\b|[‹›«»←→❮❯<>]/i;

const MAX_CONTROLS = 200;
const WIDEST_SCROLLBAR = 20;
const WIDEST_ARROW = 64;

/** Slides are made alike, and each takes a good part of the box. @param {Element} element @param {Block} clipper */
function isOneOfSlides(element, clipper) {
  const { width } = element.getBoundingClientRect();
  if (element.matches("td,th,tr") || width <= Math.min(100, clipper.box.width / 2)) return false;
  return [element.previousElementSibling, element.nextElementSibling].some((sibling) => {
    if (sibling?.localName !== element.localName || sibling.classList[0] !== element.classList[0]) return false;
    return Math.abs(sibling.getBoundingClientRect().width - width) < 2;
  });
}

/** Whether the styles are those by which a script slides a track. @param {CSSStyleDeclaration} style */
function isSlid(style) {
  if (style.position === "absolute" || style.position === "fixed") return true;
  if (style.transform !== "none" || style.translate !== "none") return true;
  if (style.position === "relative" && Number.parseFloat(style.left) < -40) return true;
  return Number.parseFloat(style.marginLeft) < -40;
}

/** @param {Element} control @param {Block} clipper */
function isPutAway(control, clipper) {
  for (const ancestor of lineage(control)) {
    const style = getComputedStyle(ancestor);
    if (ancestor.matches(TAKES_TURNS)) return true;
    if (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none") return true;
    if (ancestor === clipper.element) return false;

    const hasOwnClipper = ancestor !== control && style.overflow !== "visible";
    if (hasOwnClipper || isSlid(style) || isOneOfSlides(ancestor, clipper)) return true;
  }
  return false;
}

/** Whether a control is a small picture at the left or right edge of a box, as an arrow is. @param {Element} control @param {Box} edges */
function isArrowBeside(control, edges) {
  if (control.matches("input,select,textarea") || control.textContent?.trim()) return false;
  const { box } = blockOf(control, 1);
  const middle = box.y + box.height / 2;
  if (box.width === 0 || box.width > WIDEST_ARROW || middle < edges.y || middle > bottom(edges)) return false;
  const centre = box.x + box.width / 2;
  return Math.min(Math.abs(centre - edges.x), Math.abs(centre - right(edges))) < WIDEST_ARROW;
}

/** Whether a control near a box shows more of it. @param {Block} clipper */
function hasPager({ element, box }) {
  const near = [...(element.parentElement?.querySelectorAll(OPERABLE) ?? [])].slice(0, MAX_CONTROLS);
  return near.some((control) => {
    const isOutside = !element.contains(control);
    if (isOutside && control.ariaExpanded === "false") return true;
    const label = `${control.ariaLabel} ${control.getAttribute("title")} ${control.textContent?.slice(0, 40)}`;
    if (BRINGS_MORE.test(label)) return true;
    const staysInPlace = isOutside || getComputedStyle(control).position === "absolute";
    return staysInPlace && isArrowBeside(control, box);
  });
}

/** Whether an element is a thin strip that is laid along the right or the bottom edge of a box. @param {Element} element @param {Box} edges */
function isScrollbarOf(element, edges) {
  const { box, style } = blockOf(element, 1);
  if (style.position !== "absolute") return false;
  const isUpright = box.width <= WIDEST_SCROLLBAR && box.height > 2 * WIDEST_SCROLLBAR;
  const isLevel = box.height <= WIDEST_SCROLLBAR && box.width > 2 * WIDEST_SCROLLBAR;
  const atRight = Math.abs(right(box) - right(edges)) <= WIDEST_SCROLLBAR;
  const atBottom = Math.abs(bottom(box) - bottom(edges)) <= WIDEST_SCROLLBAR;
  return (isUpright && atRight) || (isLevel && atBottom);
}

/** Whether a script has scrolled a box, or has drawn a scrollbar for it. @param {Block} clipper */
function isScrolledByScript({ element, box }) {
  if (element.scrollLeft !== 0 || element.scrollTop !== 0) return true;
  const near = [...element.children, ...(element.parentElement?.children ?? [])];
  return near.slice(0, MAX_CONTROLS).some((other) => isScrollbarOf(other, box));
}

/** @param {Block} clipper @returns {Defect | undefined} */
function defectOf(clipper) {
  const { element, style, box } = clipper;
  if (!clipper.clips || isRoot(clipper) || box.width < 80 || box.height < 16) return undefined;
  const cutsAcross = /hidden|clip/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 8;
  const cutsDown = /hidden|clip/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 8;
  if (!cutsAcross && !cutsDown) return undefined;

  for (const control of [...element.querySelectorAll(OPERABLE)].slice(0, MAX_CONTROLS)) {
    const lost = blockOf(control);
    const isBeside = cutsAcross && (lost.box.x >= right(box) - 1 || right(lost.box) <= box.x + 1);
    const isBelow = cutsDown && lost.box.y >= bottom(box) - 1;
    if (lost.box.width < 4 || !(isBeside || isBelow)) continue;
    if (!control.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    if (isPutAway(control, clipper)) continue;

    if (hasPager(clipper) || isScrolledByScript(clipper)) return undefined;
    return { finding: isBeside ? CUT_AWAY : CUT_BELOW, block: clipper, other: lost };
  }
  return undefined;
}

addRule({ order: 19, find: ({ blocks }) => blocks.flatMap((block) => defectOf(block) ?? []) });
