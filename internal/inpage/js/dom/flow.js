// One pass over what is shown, in the order in which it is seen. The snapshot and `read` are both built on it.
// Its time goes to calls into the browser, most of all for styles and boxes, so each is made only where it can matter.
import { clipsAll } from "./clippath.js";
import {
  isAppearing,
  isClippedAway,
  isFlattened,
  isIllegible,
  isMadeInvisible,
  isShaped,
  isTakingShape,
  possiblyConcealed,
} from "./concealed.js";
import { anyOf, cssIndexOf } from "./cssindex.js";
import { assignedTo, elementAt, holds, lineage, shadowOf } from "./dom.js";
import { drawnText } from "./generated.js";
import { isRevealedByHover } from "./hover.js";
import { styleOf } from "./kept.js";
import { byColumn, byLine, indexedGrids, partsOfRow, seenOrder } from "./order.js";
import { changedWhole, changedWithin, doubt, touch, trail } from "./stale.js";
import {
  isBeyond,
  isOnTop,
  isPaintedOver,
  isPinned,
  isSliver,
  limitsInside,
  openModal,
  pageLimits,
  surfaceOf,
} from "./visible.js";
import { activity, adoptRoot } from "./watch.js";

/** @typedef {import("./cssindex.js").Concealment} Concealment */
/** @typedef {import("./order.js").Grid} Grid */
/** @typedef {import("./visible.js").Limits} Limits */

/**
 * @typedef {object} Visitor
 * @property {(text: Text, style: CSSStyleDeclaration) => void} text
 * @property {(element: Element, tag: string, style: CSSStyleDeclaration, block: boolean, content: () => void, inline?: boolean) => void} element
 *   Called for each element that is shown. It calls content to go on inside.
 * @property {() => boolean} done
 * @property {(text: string) => void} [generated] Gets the text that CSS draws.
 * @property {(element: Element) => void} [onHover] Gets each element that only a hover would show.
 * @property {boolean} [legibleOnly] Also leaves out text that is clear, tiny, indented away or turned away.
 * @property {boolean} [quick] Looks for the rare ways of hiding and drawing text only where the style sheets suggest them.
 * @property {(element: Element, changed: number) => boolean} [recall]
 *   Asked first, with when the element last changed. It answers true if it still knows the element, which is then not visited.
 */

/**
 * The limits that a box sets. It may hold every line: then it scrolls sideways and is tall enough,
 * as a block of code is, so its many spans need no measuring.
 * @typedef {Limits & {holdsEveryLine?: boolean}} Clip
 */

/**
 * What an element takes from those around it.
 * @typedef {object} Setting
 * @property {Clip | null} clip Null outside any box that clips or scrolls.
 * @property {Clip | null} clipIfAbsolute The same for an element with an absolute position.
 * @property {boolean} behindModal
 * @property {boolean} invisible Whether it inherits a `visibility` that hides it.
 * @property {boolean} deferred Whether the browser may have put off its layout, which measuring would force.
 * @property {boolean} thorough Whether to look for the rare ways of hiding.
 * @property {boolean} recalls
 * @property {number} changed When an ancestor last changed in a way that reaches all that it holds.
 * @property {number} depth
 * @property {import("./cssindex.js").Index} css
 */

const UNRENDERED = new Set("script style template noscript head title meta link datalist defs desc".split(" "));
/** What these hold is a fallback or a value, not content. */
const OPAQUE = new Set("iframe frame canvas video audio textarea select progress meter".split(" "));
/** Chromium's parser nests no deeper than 512, and scripts that go far beyond would overflow the stack. */
const DEEPEST = 1200;
/** An absolute or fixed position turns each of these into a block. */
const ALWAYS_IN_FLOW = new Set("inline inline-block inline-flex table-cell table-row".split(" "));
/** What these show, and the style of what they hold, can change without a sign. So it is with a shadow host. */
const LIVE = new Set("label select textarea iframe frame object svg".split(" "));
const { ELEMENT_NODE, TEXT_NODE } = Node;

function noContent() {}

/** @param {Limits | null} clip */
function cutsOff(clip) {
  if (!clip) return false;
  return clip.left > -Infinity || clip.top > -Infinity || clip.right < Infinity || clip.bottom < Infinity;
}

/**
 * @param {Element} box
 * @param {Limits} limits Those that it sets.
 * @returns {Clip}
 */
function clipOf(box, limits) {
  const scrollsSideways = limits.left === -Infinity && limits.right === Infinity;
  if (!scrollsSideways || !cutsOff(limits) || isSliver(limits)) return { ...limits, holdsEveryLine: false };
  const { top, bottom } = box.getBoundingClientRect();
  const isUncut = top >= limits.top && bottom <= limits.bottom;
  return { ...limits, holdsEveryLine: isUncut && box.scrollHeight <= box.clientHeight };
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {Clip | null} clip
 */
function mayBeCutOff(element, style, display, clip) {
  if (!cutsOff(clip)) return false;
  const isOnALine = display === "inline" && element instanceof HTMLElement;
  return !(clip?.holdsEveryLine && isOnALine && style.position === "static");
}

/**
 * Whether an element lies beyond the limits together with what overflows it, as the slides of a carousel do their track.
 * @param {Element} element
 * @param {DOMRect} rect
 * @param {Limits} limits
 */
function isAllBeyond(element, rect, limits) {
  if (!isBeyond(rect, limits)) return false;
  if (element.childElementCount === 0 || styleOf(element).overflow !== "visible") return true;
  const width = Math.max(rect.width, element.scrollWidth);
  const height = Math.max(rect.height, element.scrollHeight);
  return isBeyond(new DOMRect(rect.x, rect.y, width, height), limits);
}

/** Whether a library has hidden the element from screen readers because something else covers it. @param {Element} element */
function isBehindCover(element) {
  if (element.getAttribute("aria-hidden") !== "true" || element.parentElement !== document.body) return false;
  doubt();
  const rect = element.getBoundingClientRect();
  const hit = elementAt({ x: Math.max(rect.left, 0) + 2, y: Math.max(rect.top, 0) + 2 });
  if (!hit || holds(element, hit)) return false;
  return hit === document.documentElement || hit.getBoundingClientRect().width >= innerWidth * 0.95;
}

/**
 * @param {string} tag
 * @param {string} display
 */
function isBlock(tag, display) {
  return tag === "br" || !(display.startsWith("inline") || display === "contents" || display === "ruby");
}

class Flow {
  /**
   * @param {Visitor} visitor
   * @param {Element | null} modal
   */
  constructor(visitor, modal) {
    this.visitor = visitor;
    this.modal = modal;
    this.aroundModal = new Set(lineage(modal));
    this.outcome = { modal: modal !== null, tooDeep: false };
    this.pageLimits = pageLimits(false);
    this.pinnedLimits = pageLimits(true);
    this.grids = indexedGrids();
    /** The parts of rows that wait for the rest of their grid, with where each was met. @type {Map<Element, Setting>} */
    this.waitingRows = new Map();
    /** @type {Map<Document | ShadowRoot, import("./cssindex.js").Index>} */
    this.styles = new Map();
    /** The elements for which CSS may draw text. @type {Set<Element>} */
    this.generating = new Set();
    /** @type {Set<Element>} */
    this.possiblyConcealed = new Set();
  }

  /** @param {Element} root */
  run(root) {
    const css = this.readStyles(/** @type {Document | ShadowRoot} */ (root.getRootNode()));
    const isQuick = Boolean(this.visitor.quick) && root === document.documentElement;
    if (isQuick) this.possiblyConcealed = possiblyConcealed(css);

    /** @type {Setting} */
    const setting = {
      clip: null,
      clipIfAbsolute: null,
      behindModal: this.modal !== null,
      invisible: false,
      deferred: false,
      thorough: !isQuick,
      recalls: this.visitor.recall !== undefined && !this.modal,
      changed: 0,
      depth: 0,
      css,
    };
    const grid = this.grids.get(root);
    if (grid && grid.element !== root) {
      for (const part of partsOfRow(grid, root)) this.waitingRows.set(part, setting);
    } else {
      this.visit(root, root.localName, setting);
    }
    for (const part of this.waitingRows.keys()) this.visitRows(/** @type {Grid} */ (this.grids.get(part)));
  }

  /** @param {Document | ShadowRoot} root */
  readStyles(root) {
    const known = this.styles.get(root);
    if (known) return known;
    const css = cssIndexOf(root);
    this.styles.set(root, css);
    if (this.visitor.generated && css.generating.length > 0) {
      for (const element of root.querySelectorAll(anyOf(css.generating))) this.generating.add(element);
    }
    return css;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Setting} outer
   * @param {Node[]} [cells] Those of a whole row, in place of the element's own children.
   */
  visit(element, tag, outer, cells) {
    if (UNRENDERED.has(tag) || this.visitor.done()) return;
    if (!cells && this.grids.size > 0 && this.waitsForGrid(element, outer)) return;
    const setting = { ...outer };
    const shadow = shadowOf(element);
    if (this.isRecalled(element, tag, Boolean(shadow), setting)) return;
    setting.thorough ||= Boolean(shadow) || this.possiblyConcealed.has(element);

    const style = styleOf(element);
    const display = style.display;
    // What a sheet of another origin does can only be asked of each box.
    if (setting.css.unreadable && display !== "inline") setting.thorough ||= isShaped(style);
    const floats = this.takeOutOfFlow(element, style, display, setting);
    if (element.hasAttribute("inert") && !this.aroundModal.has(element)) return;

    const concealment = this.concealmentOf(element, style, display, floats, setting);
    if (tag === "input" || tag === "select") return this.visitField(element, tag, style, concealment, setting);
    if (concealment) return this.visitHidden(element, style, concealment, setting);
    if (!this.mayEnter(element, setting)) return;

    const wasInvisible = setting.invisible;
    setting.invisible = style.visibility !== "visible";
    const content = () => {
      if (!this.enter(element, tag, style, display, setting)) return;
      const listed = cells ?? this.listedChildren(element, tag, style, display, shadow, setting);
      this.visitChildren(element, tag, style, setting, listed);
    };
    if (!setting.invisible && !setting.behindModal) {
      const inline = display === "inline" || display === "contents";
      return this.visitor.element(element, tag, style, isBlock(tag, display), content, inline);
    }
    if (setting.invisible && !wasInvisible) this.reportIfOnHover(element, "visibility", setting);
    content();
  }

  /**
   * Begins an element's visit, unless the visitor still knows it.
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} isHost
   * @param {Setting} setting
   */
  isRecalled(element, tag, isHost, setting) {
    trail.visits++;
    setting.recalls &&= !LIVE.has(tag) && !isHost;
    if (!setting.recalls) {
      doubt();
      return false;
    }
    setting.changed = Math.max(setting.changed, changedWhole(element));
    // In a box that cuts its content off, what is shown depends on where it lies.
    const isMeasured = cutsOff(setting.clip);
    if (isMeasured) doubt();
    return this.visitor.recall?.(element, isMeasured ? Infinity : Math.max(setting.changed, changedWithin(element)));
  }

  /**
   * An element with an absolute or fixed position escapes some of what lies around it. It reports whether this is one.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {Setting} setting
   */
  takeOutOfFlow(element, style, display, setting) {
    if (element === this.modal) setting.behindModal = false;
    const position = ALWAYS_IN_FLOW.has(display) ? "" : style.position;
    if (position !== "absolute" && position !== "fixed") return false;

    doubt();
    if (position === "absolute") setting.clip = setting.clipIfAbsolute;
    else if (isPinned(element)) setting.clip = this.pinnedLimits;

    // A menu or toast that opens over a modal often lives outside it.
    const mayLieOver = setting.behindModal && display !== "none" && !this.aroundModal.has(element);
    if (mayLieOver && this.modal && (isOnTop(element) || isPaintedOver(element, this.modal))) {
      setting.behindModal = false;
    }
    return true;
  }

  /**
   * How an element is hidden with all that it holds, or "" if it is not.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {boolean} floats
   * @param {Setting} setting
   * @returns {Concealment | ""}
   */
  concealmentOf(element, style, display, floats, setting) {
    if (display === "none") return "display";
    if (display === "contents") return "";
    if (style.opacity === "0" && !isAppearing(element)) return "opacity";
    if (!this.isOutOfSight(element, style, display, floats, setting)) return "";
    doubt();
    return "place";
  }

  /**
   * Whether an element is scaled, clipped or moved out of sight.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {boolean} floats
   * @param {Setting} setting
   */
  isOutOfSight(element, style, display, floats, setting) {
    const { clip, thorough } = setting;
    const isLimited = floats || mayBeCutOff(element, style, display, clip);
    if (!isLimited && !thorough) return false;
    if (thorough && this.visitor.legibleOnly && isMadeInvisible(element, style)) return true;
    if (!isLimited && setting.deferred && style.transform === "none") return isClippedAway(style);

    const rect = element.getBoundingClientRect();
    if (isFlattened(element, rect)) return true;
    const isClipped = floats ? isClippedAway(style, rect) : thorough && clipsAll(style.clipPath, rect);
    if (isClipped && !isTakingShape(element)) return true;

    // What is pulled out at the top adds nothing to scrollHeight.
    if (clip && rect.top < clip.top) clip.holdsEveryLine = false;
    if (clip || floats) return isAllBeyond(element, rect, clip ?? this.pageLimits);
    // What lies above the page may be in a body that scrolls by itself, so only the side counts here.
    return rect.right <= this.pageLimits.left && isAllBeyond(element, rect, this.pageLimits);
  }

  /**
   * A field that is hidden may be drawn by something else.
   * @param {Element} field
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Concealment | ""} concealment
   * @param {Setting} setting
   */
  visitField(field, tag, style, concealment, setting) {
    const isInvisible = style.visibility !== "visible";
    const isShown = !concealment && !isInvisible && field.clientWidth > 1;
    if (!isShown) doubt();
    if (setting.behindModal) return;

    if (isShown || surfaceOf(field)) this.visitor.element(field, tag, style, true, noContent);
    else if (concealment) this.reportIfOnHover(field, concealment, setting);
    else if (isInvisible && !setting.invisible) this.reportIfOnHover(field, "visibility", setting);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Concealment} concealment
   * @param {Setting} setting
   */
  visitHidden(element, style, concealment, setting) {
    if (setting.behindModal) return;
    // A control can be hidden in a wrapper of its own, and drawn by a label outside that.
    const only = concealment !== "display" && element.childElementCount === 1 ? element.firstElementChild : null;
    if (only?.localName === "input") {
      doubt();
      if (surfaceOf(only)) return this.visitor.element(only, "input", style, true, noContent);
    }
    if (!setting.invisible) this.reportIfOnHover(element, concealment, setting);
  }

  /**
   * @param {Element} element
   * @param {Concealment} concealment
   * @param {Setting} setting
   */
  reportIfOnHover(element, concealment, setting) {
    if (!this.visitor.onHover || setting.behindModal) return;
    if (isRevealedByHover(element, concealment, setting.css)) this.visitor.onHover(element);
  }

  /**
   * @param {Element} element
   * @param {Setting} setting
   */
  mayEnter(element, setting) {
    if (!this.modal && setting.depth < 3 && isBehindCover(element)) {
      this.outcome.modal ||= element.childElementCount > 0;
      return false;
    }
    if (setting.depth >= DEEPEST) {
      this.outcome.tooDeep = true;
      return false;
    }
    return true;
  }

  /**
   * Turns an element's setting into that of its children. It reports whether it shows any.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {Setting} setting
   */
  enter(element, tag, style, display, setting) {
    if (OPAQUE.has(tag)) return false;
    setting.depth++;

    const isBox = display !== "inline" && display !== "contents" && display !== "table-row";
    const rendering = isBox ? style.contentVisibility : "";
    if (rendering === "hidden") return false;
    if (rendering === "auto") {
      // The browser puts off the styles and animations of what it skips.
      setting.recalls = false;
      setting.deferred = true;
    }

    if (isBox && style.overflow !== "visible") {
      doubt();
      setting.clip = clipOf(element, limitsInside(element, style, setting.clip ?? this.pageLimits));
    }
    if (setting.clip !== setting.clipIfAbsolute) {
      const holdsElements = element.childElementCount > 0 || tag === "slot" || shadowOf(element);
      const anchorsThem = holdsElements && (style.position !== "static" || style.transform !== "none");
      if (anchorsThem) setting.clipIfAbsolute = setting.clip;
    }
    return true;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Setting} setting
   * @param {Node[] | null} listed The children to visit, where they are not the element's own in their order.
   */
  visitChildren(element, tag, style, setting, listed) {
    const isClosed = tag === "details" && !element.hasAttribute("open");
    const hasRoom = !(setting.clip && isSliver(setting.clip));
    const showsText = hasRoom && !isClosed && !setting.invisible && !setting.behindModal;
    const generates = showsText && this.mayGenerate(element, setting);
    const checksText = setting.thorough && Boolean(this.visitor.legibleOnly);

    if (generates) this.visitGenerated(element, "before");
    try {
      // Not eachChild: with its two calls for each level, 1,000 levels fit the stack only once V8 has optimised this code.
      let next = 0;
      /** @type {Node | null} */
      let child = listed ? listed[next++] : element.firstChild;
      for (; child; child = listed ? listed[next++] : child.nextSibling) {
        const type = child.nodeType;
        if (type === TEXT_NODE && showsText) this.visitText(/** @type {Text} */ (child), style, checksText);
        if (type !== ELEMENT_NODE) continue;
        const childTag = /** @type {Element} */ (child).localName;
        if (!isClosed || childTag === "summary") this.visit(/** @type {Element} */ (child), childTag, setting);
      }
    } catch (error) {
      // Elements with roles take more of the stack, so it can run out before DEEPEST.
      if (!/stack (size|overflow)/i.test(String(error))) throw error;
      this.outcome.tooDeep = true;
    }
    if (generates) this.visitGenerated(element, "after");

    const grid = this.waitingRows.size > 0 ? this.grids.get(element) : undefined;
    if (grid?.element === element) this.visitRows(grid);
  }

  /**
   * The children to visit, where they are not the element's own in their order.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {ShadowRoot | undefined} shadow
   * @param {Setting} setting
   */
  listedChildren(element, tag, style, display, shadow, setting) {
    if (shadow) {
      if (!activity.hasShadowRoots) adoptRoot(shadow);
      setting.css = this.readStyles(shadow);
      return [...shadow.childNodes];
    }
    const assigned = tag === "slot" ? assignedTo(element) : null;
    if (!assigned) return seenOrder(element, style, display, setting.clip !== null);
    setting.css = this.readStyles(/** @type {Document | ShadowRoot} */ (assigned[0].getRootNode()));
    return assigned;
  }

  /**
   * @param {Text} text
   * @param {CSSStyleDeclaration} style
   * @param {boolean} onlyIfLegible
   */
  visitText(text, style, onlyIfLegible) {
    if (onlyIfLegible && text.data.trim() !== "" && isIllegible(text, style)) return;
    this.visitor.text(text, style);
  }

  /**
   * @param {Element} element
   * @param {Setting} setting
   */
  mayGenerate(element, setting) {
    if (!this.visitor.generated) return false;
    if (setting.css.unreadable && (!this.visitor.quick || !element.hasChildNodes())) return true;
    return this.generating.size > 0 && this.generating.has(element);
  }

  /**
   * @param {Element} element
   * @param {"before" | "after"} side
   */
  visitGenerated(element, side) {
    const text = drawnText(element, side);
    if (text) this.visitor.generated?.(text);
  }

  /**
   * Puts off a part of a row until the last of its grid has been met. It reports whether the element is one.
   * @param {Element} element
   * @param {Setting} setting
   */
  waitsForGrid(element, setting) {
    const grid = this.grids.get(element);
    if (!grid || grid.element === element) return false;
    doubt();
    this.waitingRows.set(element, { ...setting, recalls: false });
    // Rows with no index, such as the headings of groups, then stay between the others.
    if (grid.isInOrder) this.visitIndex([element]);
    else if (element === grid.lastPart) this.visitRows(grid);
    return true;
  }

  /** Visits the rows that wait, in order, and each as a whole. @param {Grid} grid */
  visitRows(grid) {
    for (const parts of grid.rows.values()) this.visitIndex(parts);
  }

  /** Visits those that wait among the parts with one index. @param {Element[]} parts */
  visitIndex(parts) {
    const isRendered = (/** @type {Element} */ part) => part.checkVisibility() || styleOf(part).display === "contents";
    const met = parts.filter((part) => this.waitingRows.has(part) && isRendered(part));
    const rows = byLine(met).map((row) => ({ row, setting: /** @type {Setting} */ (this.waitingRows.get(row[0])) }));
    for (const part of parts) this.waitingRows.delete(part);

    for (const { row, setting } of rows) {
      // The first part's limits are those of its own columns.
      const { clip } = setting;
      const rowClip = row.length > 1 && clip ? { ...clip, left: -Infinity, right: Infinity } : clip;
      const rowSetting = { ...setting, clip: rowClip };
      if (setting.clipIfAbsolute === clip) rowSetting.clipIfAbsolute = rowClip;
      const cells = byColumn(row.flatMap((part) => [...(shadowOf(part) ?? part).childNodes]));
      this.visit(row[0], row[0].localName, rowSetting, cells);
    }
  }
}

/**
 * @param {Element | null} scope The element to visit, or null for the page.
 * @param {Visitor} visitor
 * @returns {{modal: boolean, tooDeep: boolean}}
 */
export function flow(scope, visitor) {
  const root = scope ?? document.documentElement;
  if (!root) return { modal: false, tooDeep: false };
  const pass = new Flow(visitor, scope ? null : openModal(activity.hasShadowRoots));
  pass.run(root);
  if (pass.outcome.tooDeep) touch(document.documentElement, true);
  return pass.outcome;
}
