// What the rules on boxes and lines share.

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./scene.js").Block} Block */

/** @param {Box} box */
export const right = (box) => box.x + box.width;
/** @param {Box} box */
export const bottom = (box) => box.y + box.height;
/** A line's box is taller than its letters. @param {Box} line */
export const letters = (line) => ({ ...line, y: line.y + line.height * 0.25, height: line.height * 0.55 });
/** @param {Block} block */
export const isMoved = ({ style, element }) =>
  style.transform !== "none" ||
  style.translate !== "none" ||
  style.rotate !== "none" ||
  element.getAnimations().length > 0;
/** @param {Block} block */
export const isOutOfFlow = ({ style }) => style.position === "absolute" || style.position === "fixed";
/** @param {Block} block */
export const isPulled = ({ style }) =>
  style.margin.includes("-") || (style.position === "relative" && /[1-9]/.test(style.inset));
/** The words by which a page's author says what an element is. @param {Element} element */
export const namesOf = (element) =>
  ["class", "id", "role", "aria-label", "aria-roledescription"]
    .map((name) => element.getAttribute(name) ?? "")
    .join(" ");
