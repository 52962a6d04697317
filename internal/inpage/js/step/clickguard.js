// Sees where a click really goes, and keeps from the page a press that would land on something else.
import { elementAt, inside, lineage, textRects } from "../dom/dom.js";
import { surfaceOf } from "../dom/visible.js";
import { activity, listen } from "../dom/watch.js";
import { describeCover, reaches, wholeCover } from "./clickpoint.js";

/** @typedef {import("../dom/dom.js").Point} Point */

/**
 * @typedef {object} Guarded
 * @property {Element} target
 * @property {Element} surface
 * @property {string} look What the target is and says, to know it again if the page renders it anew.
 * @property {Point | null} hit Where the press reached it.
 * @property {Element | null} missed What the press reached instead.
 * @property {boolean} clicked Whether any click event followed.
 * @property {boolean} arrived Whether that reached the target, or its like.
 */

/** How far above what is hit the target's replacement may lie. */
const MAX_DEPTH = 6;
const TAP_CHECKS = 40;
const TAP_CHECK_MS = 10;

/** @type {Guarded | null} */
let guarded = null;

/** @param {EventTarget} target */
function lookOf(target) {
  if (!(target instanceof Element)) return "";
  return `${target.localName} ${target.role} ${target.ariaLabel} ${target.textContent?.slice(0, 200)}`;
}

/**
 * @param {EventTarget[]} path From what is hit outwards.
 * @param {string} look
 */
function hasLookalike(path, look) {
  return path.slice(0, MAX_DEPTH).some((outer) => lookOf(outer) === look);
}

/**
 * @param {Guarded} state
 * @param {Event} event
 */
function onPointerEvent(state, event) {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  const { target, surface } = state;
  const point = { x: event.clientX, y: event.clientY };
  const path = event.composedPath();
  const reachesTarget = () =>
    path.includes(target) || path.includes(surface) || reaches(target, surface, elementAt(point));

  // Only the press is judged: what it opens may rightly lie under the release.
  const isPress = !state.hit && !state.missed;
  if (isPress && reachesTarget()) state.hit = point;
  else if (isPress) state.missed = elementAt(point) ?? document.documentElement;

  if (event.type === "click") {
    state.clicked = true;
    state.arrived ||= reachesTarget() || (!target.isConnected && hasLookalike(path, state.look));
  }
  if (state.missed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/**
 * Guards the next click, until release.
 * @param {Element} target
 * @param {Element} surface
 */
export function guard(target, surface) {
  listen();
  /** @type {Guarded} */
  const state = { target, surface, look: lookOf(target), hit: null, missed: null, clicked: false, arrived: false };
  guarded = state;
  activity.guard = (event) => onPointerEvent(state, event);
}

/**
 * Why a press on the target brought it no click, where that is the page's accident.
 * A menu that acts on the press and then closes or opens has had what it wanted.
 * @param {Guarded} state
 * @returns {"replaced" | "shifted" | ""}
 */
function whyLost({ target, surface, look, hit, arrived }) {
  if (arrived || !hit) return "";
  if (!target.isConnected) return hasLookalike([...lineage(elementAt(hit))], look) ? "replaced" : "";

  const tookThePress = target.ariaExpanded === "true" || target.ariaSelected === "true";
  if (tookThePress || !surfaceOf(target)) return "";

  const boxes = [...surface.getClientRects(), ...textRects(surface)];
  return boxes.some((box) => inside(box, hit)) ? "" : "shifted";
}

/**
 * The browser makes a click of a tap a little later, and later still on a page that can be zoomed.
 * @param {Guarded} state
 */
async function awaitClickOfTap(state) {
  for (let i = 0; i < TAP_CHECKS; i++) {
    if (state.clicked || state.missed) return;
    await new Promise((resolve) => setTimeout(resolve, TAP_CHECK_MS));
  }
}

/**
 * Ends the guard, and says where the click went.
 * @param {{tap: boolean}} request
 */
export async function release({ tap }) {
  const state = guarded;
  if (state && tap) await awaitClickOfTap(state);
  guarded = null;
  activity.guard = null;

  if (!state) return { hit: false };
  const cover = state.missed ? describeCover(wholeCover(state.missed, state.target)) : undefined;
  return { hit: state.hit !== null, lost: whyLost(state), cover };
}
