// Whether the page shows, within the viewport, that it is still loading.
import { allRoots, boxOf, closest, holds, intersect, queryAll, squash, viewportBox } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { isGauge, isPainted, LOADING } from "../dom/visible.js";
import { pendingWork } from "../dom/watch.js";

/** A timer that is due later than this, in milliseconds, is no part of loading. */
const MAX_DRAWING_DELAY = 30000;
/** Words in these are what the page is about, or what a person wrote. */
const CONTENT = "a[href],code,pre,kbd,samp,q,textarea,option,script,style,[contenteditable]";

const LOADING_WORDS = [
  "loading|fetching|please wait",
  "lädt|laden|wird geladen|chargement|cargando|carregando|caricamento|ładowanie|загрузка",
  "読み込み中|加载中|正在加载|載入中|로딩 중",
].join("|");
/** As in "Loading…" and "Loading your orders...". */
const ANNOUNCEMENT = new RegExp(`^(?:${LOADING_WORDS})(?:,? \\p{L}+){0,3} ?(?:…|\\.{2,})$`, "iu");
/** Without the dots it may be a heading or a label. */
const BARE_WORD = new RegExp(`^(?:${LOADING_WORDS})$`, "iu");
const ANY_LOADING_WORD = new RegExp(LOADING_WORDS, "iu");

/** @param {Element} candidate */
function isInView(candidate) {
  const shown = intersect(boxOf(candidate), viewportBox());
  // Text for screen readers is kept in a box of one pixel.
  return shown.width > 1 && shown.height > 1 && isPainted(candidate);
}

/** A busy region has no size until its content comes. @param {Element} marked */
function showsMark(marked) {
  if (marked.ariaBusy !== "true") return isInView(marked) && !isGauge(marked);
  const { top, bottom } = marked.getBoundingClientRect();
  return marked.checkVisibility() && bottom >= 0 && top <= innerHeight;
}

/** @param {Element} holder */
function announcesLoading(holder) {
  const words = squash(holder.textContent ?? "");
  if (ANNOUNCEMENT.test(words)) return !closest(holder, CONTENT);
  if (!BARE_WORD.test(words)) return false;

  const isStatus = closest(holder, "[role=status],[role=alert],[aria-live]") !== null;
  return isStatus || squash(document.body?.innerText ?? "") === words;
}

/** @returns {Generator<Element>} The elements whose own text has a word for loading. */
function* mentionsOfLoading() {
  for (const root of allRoots()) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { nodeValue, parentElement } = texts.currentNode;
      if (parentElement && ANY_LOADING_WORD.test(nodeValue ?? "")) yield parentElement;
    }
  }
}

/**
 * @param {number[]} except The refs of elements in which no sign counts.
 * @returns {{words?: string, marked?: boolean, empty?: boolean}}
 */
export function sign(except) {
  const excepted = except.map((ref) => element(ref));
  /** @param {Element} candidate */
  const counts = (candidate) => !excepted.some((outer) => outer && holds(outer, candidate));

  if (queryAll(LOADING).some((marked) => counts(marked) && showsMark(marked))) return { marked: true };
  for (const holder of mentionsOfLoading()) {
    if (counts(holder) && announcesLoading(holder) && isInView(holder)) {
      return { words: squash(holder.textContent ?? "") };
    }
  }
  return isEmptyButAtWork() ? { empty: true } : {};
}

/** An app that has yet to draw itself shows nothing at all. A frame may be meant to be empty. */
function isEmptyButAtWork() {
  if (window !== top || pendingWork(0, Date.now() + MAX_DRAWING_DELAY).sure === 0) return false;
  if (document.body?.innerText.trim()) return false;
  return !queryAll("*", document.body ?? document).some(showsSomething);
}

/** @param {Element} candidate */
function showsSomething(candidate) {
  return isInView(candidate) && (!candidate.firstElementChild || candidate.matches("svg,select"));
}
