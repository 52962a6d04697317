// The entry point of the snapshot.
import { element, remember } from "../dom/refs.js";
import { showsLoading } from "../dom/visible.js";
import { drawings } from "./drawings.js";
import { retireReused } from "./heal.js";
import { allLines, changedLines } from "./lines.js";
import { takeLooks } from "./looks.js";
import { buildTree } from "./tree.js";

/**
 * @typedef {object} Request
 * @property {number} scope A ref, or 0 for the page.
 * @property {number} lines
 * @property {number} bytes 0 for no limit.
 * @property {boolean} fromViewport
 * @property {boolean} shown Whether the caller will see the result.
 * @property {boolean} boxes
 * @property {boolean} afresh
 * @property {number} held The number of the edition that Go has.
 */

const MAX_TITLE = 4096;

/** @param {Element} pane */
function scrollsDown(pane) {
  return pane.scrollHeight > pane.clientHeight && /auto|scroll/.test(getComputedStyle(pane).overflowY);
}

/** How far down its scroller an element lies, from 0 to 1. @param {Element} target */
function depthInPage(target) {
  let pane = target.parentElement;
  while (pane && !scrollsDown(pane)) pane = pane.parentElement;
  const scroller = pane ?? document.scrollingElement ?? document.documentElement;
  const depth = (target.getBoundingClientRect().top + scroller.scrollTop) / scroller.scrollHeight;
  return Math.min(1, Math.max(0, depth));
}

/** Whether the page, or the pane in the middle of it, is scrolled. */
function isScrolled() {
  if (scrollY > 0) return true;
  let pane = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  while (pane && pane.scrollTop === 0) pane = pane.parentElement;
  return pane !== null;
}

/** @param {Request} request */
export function collect({ scope, lines, bytes, fromViewport, shown, boxes, afresh, held }) {
  const limit = { lines, letters: bytes || Infinity, fromViewport: fromViewport && isScrolled(), afresh };
  const tree = buildTree(scope ? element(scope) : null, limit);
  // Which record a part of the page shows may be said outside it.
  if (shown) retireReused(tree.controls, () => (scope ? buildTree(null) : tree).outline);
  const { nodes, edition } = tree.kept && !boxes ? changedLines(tree.root, held) : allLines(tree.root, boxes);
  remember(tree, shown && !scope);

  return {
    nodes,
    edition,
    title: document.title.slice(0, MAX_TITLE),
    width: innerWidth,
    height: innerHeight,
    modal: tree.modal,
    busy: showsLoading(),
    drawings: window === top && !scope ? drawings() : [],
    looks: takeLooks(),
    pdf: document.contentType === "application/pdf",
    tooDeep: tree.tooDeep,
    reached: tree.stoppedAt ? depthInPage(tree.stoppedAt) : undefined,
  };
}
