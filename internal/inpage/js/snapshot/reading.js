// The text that a page shows, for `read` and for expectations.
import { isListBox, squash } from "../dom/dom.js";
import { allEditors, linesOf } from "../dom/editor.js";
import { buttonText, optionsShown } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { frameOf } from "../dom/frames.js";
import { element } from "../dom/refs.js";
import { isPainted } from "../dom/visible.js";
import { activity, revision } from "../dom/watch.js";

/** @typedef {import("../dom/flow.js").Visitor} Visitor */
/** A frame stands for that frame's text, and preformatted text keeps its lines. @typedef {{text?: string, lines?: string, frame?: import("../dom/frames.js").Frame}} Piece */

/**
 * @param {Element} shown
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {boolean} block
 */
function keepsLines(shown, tag, style, block) {
  if (tag === "pre") return true;
  const isTextWithBreaks = block && shown.childElementCount === 0 && shown.textContent?.includes("\n");
  return isTextWithBreaks && style.whiteSpace.startsWith("pre");
}

/** @implements {Visitor} */
class Reader {
  /** @param {Element | null} root */
  constructor(root) {
    this.root = root;
    this.legibleOnly = true;
    this.editors = new Set(allEditors());
    /** @type {Piece[]} */
    this.pieces = [];
    /** Text that is in no piece yet. */
    this.run = "";
    this.preformatted = false;
  }

  done() {
    return false;
  }

  /** @param {Text} node */
  text(node) {
    this.run += node.data;
  }

  /** @param {string} text */
  generated(text) {
    this.run += text;
  }

  /** @type {Visitor["element"]} */
  element(shown, tag, style, block, content, inline) {
    if (tag === "iframe" || tag === "frame") return this.addPiece({ frame: frameOf(shown) });
    if (this.editors.has(shown)) return this.addLines(linesOf(shown));
    if (this.preformatted) {
      if (tag === "br" || (block && !this.run.endsWith("\n"))) this.run += "\n";
      return content();
    }
    if (keepsLines(shown, tag, style, block)) return this.readPreformatted(content);

    const isLaterCell = (tag === "td" || tag === "th") && shown.previousElementSibling;
    const isApart = block || !inline;
    if (isApart) this.run += isLaterCell ? " | " : " ";
    this.run += buttonText(shown);
    if (shown instanceof HTMLSelectElement && (isListBox(shown) || shown === this.root)) {
      this.run += optionsShown(shown);
    }
    content();
    if (isApart) this.run += " ";
  }

  /** @param {() => void} content */
  readPreformatted(content) {
    this.endText();
    this.preformatted = true;
    content();
    this.preformatted = false;
    const lines = this.run;
    this.run = "";
    this.addLines(lines);
  }

  /** @param {string} lines */
  addLines(lines) {
    this.addPiece({ lines: lines.replace(/^\n+/, "").trimEnd() });
  }

  /** @param {Piece} piece */
  addPiece(piece) {
    this.endText();
    this.pieces.push(piece);
  }

  endText() {
    this.pieces.push({ text: squash(this.run) });
    this.run = "";
  }
}

/** @param {number} scope A ref, or 0 for the page. */
export function read(scope) {
  const root = scope ? element(scope) : null;
  // A walk from an element does not see what hides it from further out.
  if (scope && !(root && isShown(root))) return { pieces: [], tooDeep: false };

  const reader = new Reader(root);
  const { tooDeep } = flow(root, reader);
  reader.endText();
  return { pieces: reader.pieces, tooDeep };
}

/** An element with no box of its own may still show its text. @param {Element} root */
function isShown(root) {
  const { width, height } = root.getBoundingClientRect();
  return width * height === 0 || root instanceof HTMLSelectElement || isPainted(root);
}

/** @param {CSSStyleSheet} sheet */
function ruleCount(sheet) {
  try {
    return sheet.disabled ? 0 : sheet.cssRules.length;
  } catch {
    return 0; // it is of another origin
  }
}

/** Changes with the DOM, input, scrolling, the viewport, the number of style rules and the state of each animation. */
export function stamp() {
  const rules = [...document.styleSheets, ...document.adoptedStyleSheets].map(ruleCount);
  const animations = document.getAnimations().map((animation) => animation.playState);
  return [revision(), activity.inputAt, activity.scrolledAt, innerWidth, innerHeight, rules, animations].join(" ");
}
