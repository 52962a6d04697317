// The entry points of the snapshot and of `read`.
import { boxOf, isListBox, squash } from "../dom/dom.js";
import { allEditors, linesOf } from "../dom/editor.js";
import { optionsShown, takeSecrets } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { counter, element, losses, refOf, remember, resume, sight } from "../dom/refs.js";
import { showsLoading, surfaceOf } from "../dom/visible.js";
import { activity, frameIds, revision } from "../dom/watch.js";
import { drawings } from "./drawings.js";
import { retireReused } from "./heal.js";
import { buildTree } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

let withBoxes = false;

/** @param {Element} of */
function boxState(of) {
  const { x, y, width, height } = boxOf(surfaceOf(of) ?? of);
  return `box=${[x, y, width, height].map(Math.round)}`;
}

/** The short keys are those of snapshot.Node. @param {TreeNode} node @param {number} depth @returns {object} */
function line(node, depth) {
  return {
    d: depth || undefined,
    r: node.role,
    n: node.name || undefined,
    e: node.operable && node.element ? refOf(node.element) : undefined,
    s: withBoxes && node.operable && node.element ? [...(node.states ?? []), boxState(node.element)] : node.states,
    v: node.value,
    h: node.secret || undefined,
    o: node.options,
    m: node.moreOptions || undefined,
    t: node.testid,
    i: node.icon,
    f: node.frame,
    w: node.inView || undefined,
    c: node.cells?.map((cell) => cell.map((item) => line(item, 0))),
  };
}

/** How far down its scroller an element lies, from 0 to 1. @param {Element} target */
function depthInPage(target) {
  let scroller = target.parentElement;
  while (
    scroller &&
    !(scroller.scrollHeight > scroller.clientHeight && /auto|scroll/.test(getComputedStyle(scroller).overflowY))
  ) {
    scroller = scroller.parentElement;
  }
  const page = scroller ?? document.scrollingElement ?? document.documentElement;
  return Math.min(1, Math.max(0, (target.getBoundingClientRect().top + page.scrollTop) / page.scrollHeight));
}

/** The lines that Go last got of a tree with kept parts. */
let sent = { edition: 0, losses: 0, nodes: /** @type {TreeNode[]} */ ([]), depths: /** @type {number[]} */ ([]) };

/**
 * The tree as lines. A run of those that Go has already is given by its start and length there.
 * @param {TreeNode} root @param {boolean} keeps Whether Go is to keep them. @param {number} held The edition that Go has.
 */
function flatten(root, keeps, held) {
  const known = keeps && held === sent.edition && losses.count === sent.losses ? sent : null;
  /** @type {typeof sent} */
  const now = { edition: sent.edition + 1, losses: losses.count, nodes: [], depths: [] };
  /** @type {object[]} */
  const lines = [];
  /** @type {number[] | null} */
  let run = null;
  /** @param {TreeNode} parent @param {number} depth */
  const add = (parent, depth) => {
    for (const child of parent.children) {
      const at = child.sentAt ?? 0;
      if (known?.nodes[at] !== child || known.depths[at] !== depth) {
        lines.push(line(child, depth));
        run = null;
      } else if (run && run[0] + run[1] === at) run[1]++;
      else {
        run = [at, 1];
        lines.push({ k: run });
      }
      if (keeps) {
        child.sentAt = now.nodes.push(child) - 1;
        now.depths.push(depth);
      }
      add(child, depth + 1);
    }
  };
  add(root, 0);
  if (keeps) sent = now;
  return { nodes: lines, edition: keeps ? now.edition : undefined };
}

/** @param {{next: number[], scope: number, lines: number, bytes: number, fromViewport: boolean, shown: boolean, boxes: boolean, afresh: boolean, held: number}} request */
export function collect({ next, scope, lines, bytes, fromViewport, shown, boxes, afresh, held }) {
  resume(next);
  withBoxes = boxes;
  const limit = { lines, letters: bytes || Infinity, fromViewport: fromViewport && isScrolled(), afresh };
  const tree = buildTree(scope ? element(scope) : null, limit);
  const sightings = sight(tree.controls);
  if (shown) retireReused(sightings);
  const flat = flatten(tree.root, tree.kept && !boxes, held);
  remember(sightings, shown && !scope);
  return {
    ...flat,
    next: counter.next,
    title: document.title.slice(0, 4096),
    width: innerWidth,
    height: innerHeight,
    modal: tree.modal,
    busy: showsLoading(),
    drawings: window === top && !scope ? drawings() : undefined,
    pdf: document.contentType === "application/pdf",
    tooDeep: tree.tooDeep,
    reached: tree.stoppedAt ? depthInPage(tree.stoppedAt) : undefined,
    secrets: takeSecrets(),
  };
}

function isScrolled() {
  if (scrollY > 0) return true;
  let pane = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  while (pane && pane.scrollTop === 0) pane = pane.parentElement;
  return pane !== null;
}

/** Changes with the DOM, input, scrolling, the viewport, the number of style rules and the state of each animation. */
export function stamp() {
  const rules = [...document.styleSheets, ...document.adoptedStyleSheets].map((sheet) => {
    try {
      return sheet.disabled ? 0 : sheet.cssRules.length;
    } catch {
      return 0; // it is of another origin
    }
  });
  const animations = document.getAnimations().map((animation) => animation.playState);
  const signs = [revision(), activity.inputAt, activity.scrolledAt, innerWidth, innerHeight, rules, animations];
  return { stamp: signs.join(" "), secrets: takeSecrets() };
}

/**
 * The visible text, as pieces. A piece that is a frame stands for that frame's text, and preformatted text keeps its lines.
 * @param {{scope: number}} request
 */
export function read({ scope }) {
  /** @type {{text?: string, lines?: string, frame?: string}[]} */
  const pieces = [];
  const editors = new Set(allEditors());
  let text = "";
  let preformatted = false;
  /** @param {() => string} linesIn */
  const keepLines = (linesIn) => {
    pieces.push({ text: squash(text) });
    text = "";
    pieces.push({ lines: linesIn().replace(/^\n+/, "").trimEnd() });
    text = "";
  };
  const root = scope ? element(scope) : null;
  flow(root, {
    done: () => false,
    text(node) {
      text += node.data;
    },
    element(shown, tag, style, block, content) {
      const frame = frameIds.get(shown);
      if (frame) {
        pieces.push({ text: squash(text) }, { frame });
        text = "";
      }
      if (editors.has(shown)) return keepLines(() => linesOf(shown));
      if (preformatted) {
        if (tag === "br" || (block && !text.endsWith("\n"))) text += "\n";
        return content();
      }
      if (
        tag === "pre" ||
        (block &&
          shown.childElementCount === 0 &&
          shown.textContent?.includes("\n") &&
          style.whiteSpace.startsWith("pre"))
      ) {
        return keepLines(() => {
          preformatted = true;
          content();
          preformatted = false;
          return text;
        });
      }
      const apart = block || (style.display !== "inline" && style.display !== "contents");
      if (apart) text += (tag === "td" || tag === "th") && shown.previousElementSibling ? " | " : " ";
      if (shown instanceof HTMLInputElement && /^(button|submit|reset)$/.test(shown.type)) text += shown.value;
      if (shown instanceof HTMLSelectElement && (isListBox(shown) || shown === root)) text += optionsShown(shown);
      content();
      if (apart) text += " ";
    },
  });
  return { pieces: [...pieces, { text: squash(text) }], secrets: takeSecrets() };
}
