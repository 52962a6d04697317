// Builds the snapshot's tree, with one node for each line, and the outline that says later what each ref meant.
import { clip, fold, squash } from "../dom/dom.js";
import { allEditors } from "../dom/editor.js";
import { flow } from "../dom/flow.js";
import { hookOf } from "../dom/identity.js";
import { nameOf } from "../dom/name.js";
import { addText, newOutline } from "../dom/outline.js";
import { CELLS, CONTAINERS, CONTROLS, NAMED_BY_CONTENT, roleOf } from "../dom/role.js";
import { doubt, probe, trail } from "../dom/stale.js";
import { refreshClickables } from "../dom/watch.js";
import { addHints, editorNode, elementNode, hoverNodes, LEAVES, MAX_NAME } from "./nodes.js";
import { holdsItems, isInviting, isOperable, LISTS } from "./operable.js";
import { beginKeeping, endKeeping, keep, partOf } from "./parts.js";
import { shrink, splitText } from "./shrink.js";

/** @typedef {import("../dom/flow.js").Visitor} Visitor */
/** @typedef {import("../dom/outline.js").Outline} Outline */

/**
 * @typedef {object} TreeNode
 * @property {string} role
 * @property {string} name
 * @property {TreeNode[]} children
 * @property {Element} [element]
 * @property {boolean} [operable]
 * @property {boolean} [onHover] It shows only while the mouse is over what holds it.
 * @property {string[]} [states]
 * @property {string} [value]
 * @property {boolean} [secret]
 * @property {string} [selection]
 * @property {string[]} [formats]
 * @property {string[]} [options]
 * @property {number} [moreOptions]
 * @property {string} [testid]
 * @property {string} [icon]
 * @property {string} [title]
 * @property {import("../dom/frames.js").Frame} [frame]
 * @property {TreeNode[][]} [cells]
 * @property {number} [sentAt] Its place among the lines that Go last got.
 * @property {boolean} [inView] The first line that the viewport shows.
 */

/**
 * What the lines of an element take from the elements around it.
 * @typedef {object} Context
 * @property {TreeNode} parent
 * @property {Outline} outline
 * @property {string} cursor
 * @property {boolean} inOperable Its lines may be folded into another's.
 * @property {boolean} inControl It is part of a control that acts as a whole.
 * @property {boolean} inLabel Its text is on the line of the label's control.
 * @property {boolean} inRow
 * @property {boolean} isItem Its parent takes clicks for it.
 * @property {boolean} preformatted
 */

/**
 * @typedef {object} Limit
 * @property {number} [lines] Stop some way past this many lines,
 * @property {number} [letters] or this many letters,
 * @property {boolean} [fromViewport] counted from the viewport.
 * @property {boolean} [afresh] Take nothing from earlier walks.
 */

/** A walk that may stop before this many lines does not pay for finding the changes. */
const LONG_WALK = 1000;
/** The roles that get a node, whether or not a person can operate them. */
const KEPT = new Set([...CONTROLS, ...CONTAINERS, ...CELLS, ...LEAVES, "heading"]);
const SHOWS_VALUE = new Set(["textbox", "searchbox", "combobox", "spinbutton"]);
/** A pointer inside one of these is no control of its own. Inside a list, a day or a card that merely listens, it is. */
const ACTS_AS_A_WHOLE = new Set([...NAMED_BY_CONTENT, ...SHOWS_VALUE, "slider", "columnheader", "rowheader"]);

/**
 * A script sets a field without a sign. Long lists often have a box to tick in each row, so those are probed.
 * @param {HTMLInputElement} input
 */
function relyOn(input) {
  if (input.type !== "checkbox" && input.type !== "radio") return doubt();
  if (!trail.probes) return;
  probe(() => `${input.checked} ${input.indeterminate} ${input.clientWidth > 1} ${input.matches(":user-invalid")}`);
}

/**
 * No more than the length of a node's line.
 * @param {TreeNode} node
 * @returns {number}
 */
function leastLength(node) {
  let length = node.name.length + (node.role === "text" ? ' ""'.length : node.role.length);
  if (node.operable) length += " [ref=e1]".length;
  for (const cell of node.cells ?? []) {
    for (const item of cell) length += leastLength(item);
  }
  return length;
}

/** A label's text is left out where the control's line already has it. @param {HTMLLabelElement} label */
function namesItsControl(label) {
  const control = /** @type {HTMLInputElement | null} */ (label.control);
  if (!control || control.hasAttribute("aria-hidden")) return false;
  const isDrawnByLabel = /^(checkbox|radio|file)$/.test(control.type);
  if (!control.checkVisibility() && !isDrawnByLabel) return false;

  const text = label.textContent ?? "";
  const hasOwnName = control.hasAttribute("aria-label") || control.hasAttribute("aria-labelledby");
  if (!hasOwnName) return text.length < MAX_NAME;
  return fold(nameOf(control, roleOf(control))).includes(fold(text));
}

/**
 * Whether a block of the scrolling content begins in or below the viewport.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function startsInView(element, style) {
  const { top, bottom, height } = element.getBoundingClientRect();
  const beginsFarAbove = top < 0 && height > innerHeight / 2;
  if (height === 0 || bottom <= 0 || beginsFarAbove || style.position === "fixed") return false;

  // A bar that stays in view says nothing of where the page is.
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    if (at.scrollTop > 0) return true;
    if (/fixed|sticky/.test(getComputedStyle(at).position)) return false;
  }
  return false;
}

/**
 * A fieldset that holds nothing but its legend draws the outline of a field, and is no group of its own.
 * @param {Element} element
 */
function isOnlyOutline(element) {
  if (!(element instanceof HTMLFieldSetElement) || element.ariaHidden !== "true") return false;
  return [...element.children].every((child) => child instanceof HTMLLegendElement);
}

/**
 * The role that an element's line has, or "" if it gets none.
 * @param {Element} element
 * @param {string} role
 * @param {boolean} operable
 */
function roleInTree(element, role, operable) {
  // It has no role for a screen reader, and a person can still click it.
  if (role === "button" || role === "link") return element.getAttribute("aria-hidden") === "true" ? "clickable" : role;
  if (isOnlyOutline(element)) return "";
  if (!KEPT.has(role)) return operable ? "clickable" : "";
  return operable && (role === "listitem" || role === "img") ? "clickable" : role;
}

/** @implements {Visitor} */
class TreeBuilder {
  /**
   * @param {Element} root
   * @param {Limit} limit
   * @param {number} made The time for the parts that this walk keeps, or 0 if it keeps none.
   */
  constructor(root, { lines = Infinity, letters = Infinity, fromViewport = false }, made) {
    this.maxLines = lines;
    this.maxLetters = letters;
    this.made = made;
    this.legibleOnly = true;
    this.quick = true;
    this.editors = new Set(allEditors());
    this.recall = made ? this.recallPart : undefined;

    /** @type {TreeNode} */
    this.root = { role: "", name: "", children: [] };
    /** Every node that has an element, even where a later pass folds it into another line. @type {import("./parts.js").Nested[]} */
    this.nodes = [];
    /** Those of them that a person may operate. @type {TreeNode[]} */
    this.controls = [];
    /** It holds the outline of the walk's root. */
    this.outlineHolder = newOutline(root, "", "", "");
    /** @type {Context} */
    this.context = {
      parent: this.root,
      outline: this.outlineHolder,
      cursor: "auto",
      inOperable: false,
      inControl: false,
      inLabel: false,
      inRow: false,
      isItem: false,
      preformatted: false,
    };

    /** Text that has no line yet. */
    this.run = "";
    this.lines = 0;
    this.letters = 0;
    /** How many elements are in parts. */
    this.covered = 0;
    this.seeksViewport = fromViewport;
    this.nextIsInView = false;
    /** @type {Element | null} */
    this.stoppedAt = null;
  }

  done() {
    return this.stoppedAt !== null;
  }

  /** @param {Text} node */
  text(node) {
    this.generated(node.data);
  }

  /** @param {string} text */
  generated(text) {
    addText(this.context.outline, text);
    if (!this.context.inLabel) this.run += text;
  }

  /** @param {Element} hidden */
  onHover(hidden) {
    if (this.context.inControl) return;
    for (const node of hoverNodes(hidden)) this.addLeaf(node);
  }

  /** @type {Visitor["element"]} */
  element(element, tag, style, block, content, inline) {
    if (block) this.endText();
    if (this.isFull()) {
      this.stoppedAt = element;
      return;
    }
    if (this.seeksViewport && block && startsInView(element, style)) {
      this.seeksViewport = false;
      this.nextIsInView = true;
    }
    if (this.editors.size > 0 && this.editors.has(element)) {
      doubt();
      return this.addLeaf(editorNode(element));
    }

    const outer = this.context;
    const canKeep = this.made && block && !outer.preformatted && trail.doubted < trail.visits;
    const start = canKeep ? this.startOfPart() : null;
    if (tag === "input") relyOn(/** @type {HTMLInputElement} */ (element));
    const isSpaced = !block && !inline;
    if (isSpaced) this.run += " ";

    const node = this.open(element, tag, style);
    const { outline } = this.context;
    // A value is already on the line, and the inside of a picture says nothing.
    const isLeaf = node && (node.role === "img" || (node.value !== undefined && SHOWS_VALUE.has(node.role)));
    if (!isLeaf) content();
    if (node || tag === "pre") this.endText();
    this.context = outer;

    if (node) this.close(node, element, outline);
    else if (outline.content.length === 0) this.addTooltip(element);
    if (tag === "img") this.addAreas(/** @type {HTMLImageElement} */ (element));
    if (block) this.endText();
    if (isSpaced) this.run += " ";
    if (start) this.keepPart(element, start, outline);
  }

  isFull() {
    const isOverLimit = this.lines > this.maxLines || this.letters > this.maxLetters;
    return isOverLimit && !this.context.inRow && !this.context.inOperable;
  }

  /**
   * Enters an element, and gives its node if it has one.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   */
  open(element, tag, style) {
    const outer = this.context;
    const ownRole = roleOf(element, tag);
    const cursor = LISTS.has(tag) ? outer.cursor : style.cursor;
    const invited = outer.isItem || (cursor !== outer.cursor && isInviting(cursor));
    const operable =
      CONTROLS.has(ownRole) || ownRole === "canvas" || isOperable(element, tag, ownRole, invited, outer.inControl);
    const role = roleInTree(element, ownRole, operable);

    const outline = newOutline(element, tag, element.getAttribute("class") ?? "", ownRole);
    outer.outline.content.push(outline);
    const inner = { ...outer, outline, cursor, isItem: false };
    if (tag === "pre") inner.preformatted = true;
    if (tag === "label") inner.inLabel = namesItsControl(/** @type {HTMLLabelElement} */ (element));
    if (!role) {
      this.context = inner;
      return null;
    }

    this.endText();
    const node = elementNode(element, role, operable);
    this.add(node);
    inner.parent = node;
    inner.inRow ||= role === "row";
    inner.inOperable ||= operable || NAMED_BY_CONTENT.has(role);
    inner.inControl ||= operable && (ACTS_AS_A_WHOLE.has(role) || invited);
    inner.isItem = !outer.inControl && holdsItems(element, role);
    if (inner.isItem) inner.inControl = false;
    if (operable && tag !== "label") inner.inLabel = false;
    this.context = inner;
    return node;
  }

  /**
   * Finishes a node that has all its children.
   * @param {TreeNode} node
   * @param {Element} element
   * @param {Outline} outline
   */
  close(node, element, outline) {
    const wasOperable = node.operable;
    shrink(node, this.context.parent);
    addHints(node, element);
    if (wasOperable) {
      outline.label = node.name;
      outline.hook = hookOf(element);
    }
    // These say which record a row shows, as its text does.
    if (node.role === "img") addText(outline, node.name);
    if (node.value && element.hasAttribute("readonly")) addText(outline, node.value);
    if (wasOperable || node.role === "row" || node.role === "heading") this.count(leastLength(node));
  }

  /** @param {TreeNode} node */
  add(node) {
    if (this.nextIsInView) node.inView = true;
    this.nextIsInView = false;
    this.context.parent.children.push(node);
    if (node.element) this.nodes.push(node);
    if (node.operable) this.controls.push(node);
  }

  /** Adds a node whose element is not walked. @param {TreeNode} node */
  addLeaf(node) {
    this.endText();
    this.add(node);
    this.count(leastLength(node));
    if (!node.element) return;

    const { element, role, name } = node;
    const outline = newOutline(
      element,
      element.localName,
      element.getAttribute("class") ?? "",
      roleOf(element) || role,
    );
    outline.label = name;
    outline.hook = hookOf(element);
    this.context.outline.content.push(outline);
  }

  /** An empty element with a tooltip is an icon, such as a status. @param {Element} element */
  addTooltip(element) {
    const title = this.context.inOperable ? null : element.getAttribute("title");
    if (!title || !probe(() => element.getBoundingClientRect().width > 0)) return;
    this.addLeaf({ role: "img", name: clip(squash(title), MAX_NAME), children: [] });
  }

  /** @param {HTMLImageElement} image */
  addAreas(image) {
    if (!image.useMap) return;
    doubt();
    const root = /** @type {Document} */ (image.getRootNode());
    const map = root.querySelector(`map[name="${CSS.escape(image.useMap.slice(1))}"]`);
    for (const area of map?.querySelectorAll("area[href]") ?? []) this.addLeaf(elementNode(area, "link", true));
  }

  /** Gives the text since the last line a line of its own. */
  endText() {
    if (this.run === "") return;
    const text = this.context.preformatted ? this.run.replace(/^\n+/, "").trimEnd() : squash(this.run);
    this.run = "";
    if (text === "") return;
    for (const name of splitText(text)) this.add({ role: "text", name, children: [] });
    this.count('text ""\n'.length + text.length);
  }

  /** Counts only the lines that are sure to stay, so that stopping early never leaves too few. @param {number} length */
  count(length) {
    if (this.context.inRow || this.context.inOperable || this.seeksViewport) return;
    this.lines++;
    this.letters += length;
  }

  /** All that the lines of a block take from what is around it. */
  setting() {
    const { cursor, inOperable, inControl, inLabel, inRow, isItem, parent } = this.context;
    let flags = 0;
    for (const flag of [inOperable, inControl, inLabel, inRow, isItem, parent.role === "row"]) {
      flags = 2 * flags + Number(flag);
    }
    return cursor + flags;
  }

  /** How far the walk has come, so that what a block adds can be told from the rest. */
  startOfPart() {
    return {
      visits: trail.visits,
      probes: trail.probes?.length ?? 0,
      children: this.context.parent.children.length,
      nodes: this.nodes.length,
      controls: this.controls.length,
      lines: this.lines,
      covered: this.covered,
    };
  }

  /**
   * Keeps what a block has added, if nothing in it was in doubt.
   * @param {Element} element
   * @param {ReturnType<TreeBuilder["startOfPart"]>} start
   * @param {Outline} outline
   */
  keepPart(element, start, outline) {
    const visits = trail.visits - start.visits;
    const goesWithItsRow = this.context.inRow && visits < 3;
    if (trail.doubted >= start.visits || this.stoppedAt || goesWithItsRow) return;

    this.covered = start.covered + visits + 1;
    keep(element, {
      made: this.made,
      setting: this.setting(),
      probes: trail.probes?.slice(start.probes) ?? [],
      children: this.context.parent.children.slice(start.children),
      nodes: this.nodes.slice(start.nodes),
      controls: this.controls.slice(start.controls),
      outline,
      lines: this.lines - start.lines,
      visits,
    });
  }

  /**
   * Adds what an earlier walk kept of an element, if that still holds.
   * @param {Element} element
   * @param {number} changed
   */
  recallPart(element, changed) {
    const part = partOf(element);
    if (!part) return false;
    const isCurrent = part.made > changed && part.setting === this.setting() && !this.context.preformatted;
    const fits = this.lines + part.lines < this.maxLines;
    if (!isCurrent || !fits || part.probes.some(({ read, result }) => read() !== result)) {
      keep(element, undefined);
      return false;
    }

    this.endText();
    const { parent, outline } = this.context;
    for (const child of part.children) parent.children.push(child);
    for (const control of part.controls) this.controls.push(control);
    for (const held of part.probes) trail.probes?.push(held);
    this.nodes.push(part.nodes);
    outline.content.push(part.outline);
    this.lines += part.lines;
    this.covered += part.visits + 1;
    trail.visits += part.visits;
    return true;
  }
}

/**
 * A long walk of the whole page reuses the parts that have not changed since the last.
 * @param {Element | null} scope
 * @param {Limit} [limit]
 */
export function buildTree(scope, limit = {}) {
  refreshClickables();
  const { lines = Infinity, letters = Infinity } = limit;
  const isLong = !scope && !limit.fromViewport && letters === Infinity && lines >= LONG_WALK;
  const made = isLong && !limit.afresh ? beginKeeping() : 0;
  trail.visits = 0;
  trail.doubted = 0;
  trail.probes = made ? [] : null;

  const builder = new TreeBuilder(scope ?? document.documentElement, limit, made);
  const { modal, tooDeep } = flow(scope, builder);
  builder.endText();
  trail.probes = null;
  if (made && !modal && !builder.stoppedAt) endKeeping(builder.covered);

  return {
    root: builder.root,
    get nodes() {
      return /** @type {TreeNode[]} */ (builder.nodes.flat(Infinity));
    },
    controls: builder.controls,
    outline: builder.outlineHolder,
    kept: made > 0,
    stoppedAt: builder.stoppedAt,
    modal,
    tooDeep,
  };
}
