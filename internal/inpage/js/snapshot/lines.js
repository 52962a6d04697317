// Turns the snapshot's tree into the lines that Go gets.
import { boxOf } from "../dom/dom.js";
import { losses, refOf } from "../dom/refs.js";
import { surfaceOf } from "../dom/visible.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** @typedef {{start: number, length: number}} Run */
/** The lines of one walk that Go keeps. @typedef {{number: number, losses: number, nodes: TreeNode[], depths: number[]}} Edition */

/** @type {Edition} */
let sent = { number: 0, losses: 0, nodes: [], depths: [] };

/** @param {Element} control */
function boxState(control) {
  const { x, y, width, height } = boxOf(surfaceOf(control) ?? control);
  return `box=${[x, y, width, height].map(Math.round)}`;
}

/**
 * The short keys are those of the node in package snapshot.
 * @param {TreeNode} node
 * @param {number} depth
 * @param {boolean} withBoxes
 * @returns {object}
 */
function lineOf(node, depth, withBoxes) {
  const control = node.operable ? node.element : undefined;
  return {
    d: depth || undefined,
    r: node.role,
    n: node.name || undefined,
    e: control && refOf(control),
    s: withBoxes && control ? [...(node.states ?? []), boxState(control)] : node.states,
    v: node.value,
    h: node.secret || undefined,
    o: node.options,
    m: node.moreOptions || undefined,
    t: node.testid,
    i: node.icon,
    l: node.title,
    x: node.selection,
    y: node.formats,
    f: node.frame,
    w: node.inView || undefined,
    c: node.cells?.map((cell) => cell.map((item) => lineOf(item, 0, withBoxes))),
  };
}

/**
 * @param {TreeNode} parent
 * @param {number} depth
 * @param {(node: TreeNode, depth: number) => void} visit
 */
function eachLine(parent, depth, visit) {
  for (const child of parent.children) {
    visit(child, depth);
    eachLine(child, depth + 1, visit);
  }
}

/**
 * @param {TreeNode} root
 * @param {boolean} withBoxes
 */
export function allLines(root, withBoxes) {
  /** @type {object[]} */
  const nodes = [];
  eachLine(root, 0, (node, depth) => nodes.push(lineOf(node, depth, withBoxes)));
  return { nodes, edition: 0 };
}

/**
 * The lines as a new edition, which Go keeps. A run of those that it has already is given by its place there.
 * @param {TreeNode} root
 * @param {number} held The number of the edition that Go has.
 */
export function changedLines(root, held) {
  // A line that Go has may show a ref that its element has lost since.
  const known = held === sent.number && losses.count === sent.losses ? sent : null;
  /** @type {Edition} */
  const edition = { number: sent.number + 1, losses: losses.count, nodes: [], depths: [] };
  /** @type {object[]} */
  const nodes = [];
  /** @type {Run | null} */
  let run = null;

  eachLine(root, 0, (node, depth) => {
    const at = node.sentAt ?? 0;
    const isKnown = known?.nodes[at] === node && known.depths[at] === depth;
    if (!isKnown) {
      nodes.push(lineOf(node, depth, false));
      run = null;
    } else if (run && run.start + run.length === at) {
      run.length++;
    } else {
      run = { start: at, length: 1 };
      nodes.push({ k: run });
    }
    node.sentAt = edition.nodes.length;
    edition.nodes.push(node);
    edition.depths.push(depth);
  });
  sent = edition;
  return { nodes, edition: edition.number };
}
