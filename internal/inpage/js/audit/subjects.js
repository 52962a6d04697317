// How the audit tells Go about an element or a frame.
import { closest, intersect } from "../dom/dom.js";
import { locate } from "../dom/frames.js";
import { refOf } from "../dom/refs.js";
import { frameIds } from "../dom/watch.js";
import { area } from "./geometry.js";
import { isScrolledAway, shownInPanes } from "./reveal.js";
import { outward } from "./scene.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./scene.js").Block} Block */
/** @typedef {import("./scene.js").Scene} Scene */

const OPT_OUT = "data-sightline-ignore";

export const ERROR_OVERLAYS =
  "vite-error-overlay,#webpack-dev-server-client-overlay,#react-refresh-overlay,[data-nextjs-dialog],#__parcel__error__overlay__,body.sb-show-errordisplay";

/** What frameworks put on a page while it is developed. */
const DEV_TOOLS =
  "#__vue-devtools-container__,#nuxt-devtools-container,nextjs-portal,astro-dev-toolbar,#svelte-inspector-host,.tsqd-parent-container,#djDebug,.sf-toolbar[id^=sfwdt],.phpdebugbar";

/** Smaller frames are trackers and helpers. */
const SMALLEST_FRAME = 8;

/** The selectors that the caller ignores, as one list. */
let ignored = "";

/** @param {string} selectors */
export function setIgnored(selectors) {
  ignored = selectors;
}

/** "all", or the kinds that an element has opted out of. @param {Element} element */
export function optOutOf(element) {
  if (ignored && closest(element, ignored)) return "all";
  if (closest(element, DEV_TOOLS) && !element.matches(ERROR_OVERLAYS)) return "all";
  const kinds = closest(element, `[${OPT_OUT}]`)?.getAttribute(OPT_OUT);
  if (kinds === "") return "all";
  return kinds ?? undefined;
}

/** Whether an element opts out itself, and not only by way of an ancestor. @param {Block} block */
export function optsOut({ element }) {
  return element.matches(`[${OPT_OUT}],${DEV_TOOLS}`) || (ignored !== "" && element.matches(ignored));
}

/** The box of the pane out of which a block is wholly scrolled. @param {Block} block @returns {Box | undefined} */
function paneHiding({ box, pane }) {
  if (!pane || area(box) === 0 || area(shownInPanes(box, pane)) > 0) return undefined;
  return paneHiding(pane) ?? shownInPanes(pane.box, pane.pane);
}

/** @param {Block} block */
export function about(block) {
  return { ref: refOf(block.element), box: block.box, ignores: optOutOf(block.element), pane: paneHiding(block) };
}

/** Where in a block something shows, and whether that place is in view. @param {Block} block @param {Box} place @param {Block | null} pane */
export function placeIn(block, place, pane) {
  return { offset: { x: place.x - block.box.x, y: place.y - block.box.y }, away: isScrolledAway(place, pane) };
}

/** @param {Block} block */
function showsDocument({ element, box }) {
  const isFrame = element.localName === "iframe" || element.localName === "frame";
  return isFrame && box.width > SMALLEST_FRAME && box.height > SMALLEST_FRAME;
}

/** @param {Block} block */
function frameOf(block) {
  const { element, box } = block;
  const foreign = /** @type {HTMLIFrameElement} */ (element).contentDocument === null;
  const frame = { ...about(block), foreign, away: isScrolledAway(box, block.pane) };
  const id = frameIds.get(element);
  if (!id) return frame;

  const { placement } = locate(id);
  const x = placement.x + scrollX;
  const y = placement.y + scrollY;
  const withinBorders = { x, y, width: box.width - 2 * (x - box.x), height: box.height - 2 * (y - box.y) };
  return { ...frame, id, placement: { ...placement, x, y }, window: intersect(withinBorders, block.window) };
}

/** @param {Scene} scene */
export function framesIn({ blocks }) {
  return blocks.filter(showsDocument).map(frameOf);
}

/** The same for elements that one piece of code has made. It is empty where nothing tells. @param {Block} block */
export function buildOf(block) {
  const nearest = [...outward(block)].slice(0, 3).map(({ element }) => element);
  // With no class, only a list or a table shows that elements are made by one piece of code.
  if (!nearest.some((element) => element.matches("[class],li,td,th,dd,dt"))) return "";

  const names = nearest.map((element) => {
    const classes = element.getAttribute("class") ?? "";
    const id = element.getAttribute("id") ?? "";
    return `${element.localName}.${classes}#${id}`;
  });
  return names.join();
}
