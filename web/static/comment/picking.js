// Turns a click or a drag on the frozen picture into the subject of the draft.
import { toast } from "../dom.js";
import { boxBetween, squareAt } from "../geometry.js";
import { nameOf } from "../labels.js";
import { act, hasCode } from "../service.js";
import { revise, state } from "../state.js";
import { Queue } from "../timing.js";
import { isAdjusted } from "./adjust.js";
import { NO_SUBJECT, soleElement } from "./draft.js";
import { regionAt } from "./drawing.js";
import { focusCard } from "./focus.js";

/** @import { Draft, Pick, PickRequest, Point } from "../types.js" */

/** @typedef {{shiftKey: boolean, ctrlKey: boolean, metaKey: boolean}} Modifiers */

const MAX_REGIONS = 8;
const MAX_ELEMENTS = 24;
const MIN_REGION_SIDE = 4;
/** A drag that is flatter than this runs along one line of text. */
const LINE_HEIGHT = 12;
/** The side of the part of the picture that stands in for an element that can no longer be found. */
const FALLBACK_SIDE = 160;

/** Picks wait for each other, since Ctrl+click adds to the one before. */
const picks = new Queue();

export function isPicking() {
  return picks.isBusy;
}

/**
 * Runs an action after the picks that are under way, unless the draft has ended by then.
 * @param {() => unknown} action
 */
export function inTurn(action) {
  return picks.add(() => state.draft && action());
}

/**
 * @param {PickRequest} request
 * @returns {Promise<Pick>}
 */
function pick(request) {
  return act(state.session, "pick", { capture_id: state.draft?.capture.capture_id, brief: true, ...request });
}

/**
 * What lies at a point, or null if that cannot be told. It is only a hint: the pick that follows reports any failure.
 * @param {Point} point
 */
export function peek(point) {
  return pick({ point }).catch(() => null);
}

/**
 * @param {PickRequest} request
 * @param {Point} near
 * @returns {Promise<Pick>}
 */
async function pickOrPicture(request, near) {
  try {
    return await pick(request);
  } catch (error) {
    if (!hasCode(error, "stale_capture")) throw error;
    const reason = "the page has changed here, so only the picture is kept";
    return { kind: "region", box: squareAt(near, FALLBACK_SIDE), elements: [], image_only: true, reason };
  }
}

/** @param {Partial<Draft>} subject */
function setSubject(subject) {
  const before = soleElement(state.draft);
  const wasAdjusted = isAdjusted(state.draft);
  revise(subject);
  if (before && wasAdjusted && soleElement(state.draft)?.ref !== before.ref) {
    toast(`What you adjusted on ${nameOf(before)} is kept. Pick it again to go on with it.`);
  }
}

/**
 * @param {PickRequest} request
 * @param {Point} near
 */
async function choose(request, near) {
  const picked = await pickOrPicture(request, near);
  const [element] = picked.elements;
  const chain = picked.kind === "element" ? [element, ...(element.ancestors ?? [])] : [];
  setSubject({ ...NO_SUBJECT, request, pick: picked, points: request.points ?? [], chain });
  focusCard();
}

/** Where the picked element is in the chain of the one that was clicked. */
export function chainIndex() {
  const picked = state.draft?.pick?.elements[0];
  return state.draft?.chain.findIndex(({ ref }) => ref === picked?.ref) ?? -1;
}

/**
 * Moves the pick along the chain of ancestors.
 * @param {number} index
 */
export async function pickAncestor(index) {
  const element = state.draft?.chain[index];
  if (!element) return;
  const request = { target: element.ref };
  setSubject({ request, pick: await pick(request) });
}

/**
 * Adds the element at a point to those that are picked, or takes it out if it is one of them.
 * @param {Draft} draft
 * @param {Point} point
 */
async function toggleElement(draft, point) {
  const ref = (await peek(point))?.elements[0]?.ref;
  const clicked = draft.chain.length > 0 ? [draft.chain[0]] : (draft.pick?.elements ?? []);
  const index = clicked.findIndex((element) => element.ref === ref);
  const points = index < 0 ? [...draft.points, point] : draft.points.toSpliced(index, 1);

  if (points.length > MAX_ELEMENTS) toast(`A note holds at most ${MAX_ELEMENTS} elements.`);
  else await choose({ points: points.length > 0 ? points : [point] }, point);
}

/**
 * @param {Point} point
 * @param {boolean} adding
 */
export async function click(point, adding) {
  const { draft } = state;
  if (!draft) return;

  if (draft.regions.length > 0) {
    const active = regionAt(point);
    if (active >= 0) revise({ active });
  } else if (adding && draft.points.length > 0) {
    await toggleElement(draft, point);
  } else {
    await choose({ points: [point] }, point);
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 */
async function isOverText(from, to) {
  const start = await peek(from);
  if (!start?.on_text) return false;
  if (Math.abs(to.y - from.y) < LINE_HEIGHT) return true;
  const end = await peek(to);
  return Boolean(end?.on_text);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {Modifiers} modifiers
 */
export async function drag(from, to, { shiftKey, ctrlKey, metaKey }) {
  const regions = state.draft?.regions ?? [];
  const enclosesElements = ctrlKey || metaKey;
  const mayQuote = regions.length === 0 && !shiftKey && !enclosesElements && !state.draft?.pasted;
  if (mayQuote && (await isOverText(from, to))) {
    await choose({ text_range: { from, to } }, from);
    return;
  }

  const region = boxBetween(from, to);
  if (region.width < MIN_REGION_SIDE || region.height < MIN_REGION_SIDE) return;
  if (enclosesElements) {
    await choose({ region, mode: "elements" }, from);
  } else if (regions.length === MAX_REGIONS) {
    toast(`A note holds at most ${MAX_REGIONS} regions.`);
  } else {
    setSubject({ ...NO_SUBJECT, regions: [...regions, { region, marks: [], undone: [] }], active: regions.length });
  }
}
