// A control that lies wholly outside a box that clips it and does not scroll.
import { lineage } from "../../dom/dom.js";
import { bottom, namesOf, right } from "../geometry.js";
import { addRule } from "../rules.js";
import { blockOf, isRoot, OPERABLE } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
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

const MOVED_BY_SCRIPT =
  /carousel|slid|swipe|slick|splide|glide|embla|marquee|ticker|scroll|viewport|virtual|tabpanel|tablist|collaps|accordion/i;
const BRINGS_MORE =
  /\b(next|prev(ious)?|more|expand|scroll|forward)\b|[‹›«»←→❮❯<>]|(chevron|arrow|angle)-(left|right)/i;

/** Slides are made alike, and each takes a good part of the box. @param {Element} pane @param {Block} clipper */
function isOneOfSlides(pane, clipper) {
  const { width } = pane.getBoundingClientRect();
  return [pane.previousElementSibling, pane.nextElementSibling].some(
    (other) =>
      other?.localName === pane.localName &&
      other.classList[0] === pane.classList[0] &&
      !pane.matches("td,th,tr") &&
      width > Math.min(100, clipper.box.width / 2) &&
      Math.abs(other.getBoundingClientRect().width - width) < 2,
  );
}

/** @param {Element} control @param {Block} clipper */
function isPutAway(control, clipper) {
  for (const at of lineage(control)) {
    const style = getComputedStyle(at);
    if (MOVED_BY_SCRIPT.test(namesOf(at)) || style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none")
      return true;
    if (at === clipper.element) break;
    const placed = /absolute|fixed/.test(style.position) || style.transform !== "none" || style.translate !== "none";
    const shifted = style.margin.includes("-") && Number.parseFloat(style.marginLeft) < -40;
    if (placed || shifted || (style.overflow !== "visible" && at !== control)) return true;
    if (at.matches("[inert],[aria-hidden=true]") || isOneOfSlides(at, clipper)) return true;
  }
  return false;
}

/** @param {Block} clipper */
function hasPager({ element }) {
  const near = [...(element.parentElement?.querySelectorAll(OPERABLE) ?? [])].slice(0, 200);
  return near.some(
    (control) =>
      (control.ariaExpanded === "false" && !element.contains(control)) ||
      BRINGS_MORE.test(`${namesOf(control)} ${control.textContent?.slice(0, 40)}`),
  );
}

/** @param {Scene} scene @returns {Defect[]} */
function cutAway({ blocks }) {
  return blocks.flatMap((clipper) => {
    const { element, style, box } = clipper;
    if (clipper.inner === clipper.window || isRoot(clipper) || box.width < 80 || box.height < 16) return [];
    const across = /hidden|clip/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 8;
    const down = /hidden|clip/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 8;
    if (!across && !down) return [];
    for (const control of [...element.querySelectorAll(OPERABLE)].slice(0, 200)) {
      const lost = blockOf(control);
      const beside = across && (lost.box.x >= right(box) - 1 || right(lost.box) <= box.x + 1);
      if (lost.box.width < 4 || !(beside || (down && lost.box.y >= bottom(box) - 1))) continue;
      if (!control.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || isPutAway(control, clipper))
        continue;
      return hasPager(clipper) ? [] : [{ finding: beside ? CUT_AWAY : CUT_BELOW, block: clipper, other: lost }];
    }
    return [];
  });
}

addRule({ order: 19, find: cutAway });
