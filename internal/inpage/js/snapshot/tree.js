// Builds the snapshot's tree: one node for each line.
import { clip, fold, squash } from "../dom/dom.js";
import { allEditors, editorKind, inputOf, linesOf } from "../dom/editor.js";
import { currentValue, isSecret, optionLabel, statesOf } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { nameOf } from "../dom/name.js";
import { CELLS, CONTAINERS, CONTROLS, NAMED_BY_CONTENT, roleOf } from "../dom/role.js";
import { doubt, probe, trail } from "../dom/stale.js";
import { clickables, frameIds, refreshClickables } from "../dom/watch.js";
import { iconHint } from "./icon.js";
import { beginKeeping, endKeeping, keep, partOf, rehome } from "./parts.js";
import { shrink, splitText } from "./shrink.js";

/**
 * What surrounds an element: one of its ancestors, as a digest of the text in it.
 * @typedef {object} Surrounding
 * @property {Surrounding | null} outer
 * @property {number} level How many are around it.
 * @property {number} digest
 * @property {number} wording The same without digits.
 * @property {number} heading The digest of the last heading before its end.
 * @property {number} texts How many pieces of text in it are not a button's.
 * @property {Surrounding | null} lead The element around its first text that is not a button's.
 * @property {"row" | "page" | ""} kind
 */

/**
 * @typedef {object} TreeNode
 * @property {string} role
 * @property {string} name
 * @property {TreeNode[]} children
 * @property {Element} [element]
 * @property {boolean} [operable]
 * @property {Surrounding | null} [around]
 * @property {string[]} [states]
 * @property {string} [value]
 * @property {boolean} [secret]
 * @property {string[]} [options]
 * @property {number} [moreOptions]
 * @property {string} [testid]
 * @property {string} [icon]
 * @property {string} [frame]
 * @property {TreeNode[][]} [cells]
 * @property {string} [hook] As in a Sighting.
 * @property {number} [sentAt] Its place among the lines that Go last got.
 * @property {boolean} [inView] The first line that the viewport shows.
 */

const MAX_NAME = 200;
const MAX_OPTIONS = 50;
const MAX_CODE = 4000;
/** A walk that may stop before this many lines does not pay for finding the changes. */
const LONG_WALK = 1000;
const ROW_LIKE = /(^|[\s_-])(row|card|item|tile|entry)(\s|$)/i;
const LISTS = new Set(["ul", "ol", "tbody"]);
const LEAVES = new Set("img canvas video audio iframe progressbar meter".split(" "));
/** The roles that get a node, whether or not a person can operate them. */
const KEPT = new Set([...CONTROLS, ...CONTAINERS, ...CELLS, ...LEAVES, "heading"]);

/** FNV-1a over the characters above some code, which leaves white space out. @param {string} text @param {number} [above] */
function digestOf(text, above = 32) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit > above) hash = Math.imul(hash ^ unit, 16777619);
  }
  return hash;
}

/**
 * Whether a person can operate an element that has no such role.
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {boolean} pointed Whether a special cursor begins at it.
 * @param {boolean} inControl
 */
function isOperable(element, tag, role, pointed, inControl) {
  if (tag === "html" || tag === "body" || LISTS.has(tag)) return false;
  if (tag === "label" && (element.hasAttribute("for") || /** @type {HTMLLabelElement} */ (element).control))
    return false;
  if (pointed) return !inControl;
  const focusable = element.hasAttribute("tabindex");
  if (role === "gridcell" || (focusable && CELLS.has(role))) return true;
  // A list that listens does so for its items.
  const delegated =
    (tag === "li" || tag === "tr") && element.parentElement !== null && clickables.has(element.parentElement);
  const handled =
    delegated ||
    clickables.has(element) ||
    element.hasAttribute("onclick") ||
    element.getAttribute("draggable") === "true";
  if (!handled && !(focusable && !role && Number(element.getAttribute("tabindex")) >= 0)) return false;
  if (CONTAINERS.has(role) && !/^(row|listitem|article|group)$/.test(role)) return false;
  // A listener on a large part of the page is there to hear clicks on what is inside.
  return probe(() => {
    const { width, height } = element.getBoundingClientRect();
    return width * height > 0 && (width * height < (innerWidth * innerHeight) / 2 || element.childElementCount === 0);
  });
}

/** A script sets a field without a sign. Long lists often have a box to tick in each row, so those are probed. @param {HTMLInputElement} input */
function relyOn(input) {
  if (input.type !== "checkbox" && input.type !== "radio") doubt();
  else if (trail.probes)
    probe(() => `${input.checked} ${input.indeterminate} ${input.clientWidth > 1} ${input.matches(":user-invalid")}`);
}

/** @param {TreeNode} node @param {Element} element */
function describe(node, element) {
  const states = statesOf(element, node.role);
  if (states.length > 0) node.states = states;
  if (node.role === "link" || node.role === "heading") return;
  const value = currentValue(element, node.role);
  if (isSecret(element)) node.secret = value !== "";
  else if (value) node.value = clip(value, 1000);
  if (element instanceof HTMLSelectElement) {
    const enabled = [...element.options].filter((option) => !option.matches(":disabled") && !option.hidden);
    node.options = enabled.slice(0, MAX_OPTIONS).map((option) => clip(optionLabel(option), MAX_NAME));
    node.moreOptions = Math.max(0, enabled.length - MAX_OPTIONS);
  }
}

/** No more than the length of a node's line. @param {TreeNode} node @returns {number} */
function leastLength(node) {
  let length =
    node.name.length +
    (node.role === "text" ? ' ""'.length : node.role.length) +
    (node.operable ? " [ref=e1]".length : 0);
  for (const cell of node.cells ?? []) for (const item of cell) length += leastLength(item);
  return length;
}

/**
 * @param {Element | null} scope
 * @param {{lines?: number, letters?: number, fromViewport?: boolean, afresh?: boolean}} [limit]
 *   Stop some way past this many lines or letters, counted from the viewport if so asked.
 *   A long walk of the page reuses the parts that have not changed since the last, unless it is to be made afresh.
 */
export function buildTree(scope, { lines = Infinity, letters = Infinity, fromViewport = false, afresh = false } = {}) {
  refreshClickables();
  const made = scope || afresh || fromViewport || letters < Infinity || lines < LONG_WALK ? 0 : beginKeeping();
  Object.assign(trail, { visits: 0, doubted: 0, probes: made ? [] : null });
  /** @type {TreeNode} */
  const root = { role: "", name: "", children: [] };
  /** Every node that has an element, even where a later pass folds it into another line. @type {import("./parts.js").Nested[]} */
  const nodes = [];
  /** Those of them that a person may operate. @type {TreeNode[]} */
  const controls = [];
  let parent = root;
  /** @type {Surrounding | null} */
  let around = null;
  let [run, digest, wording, texts, heading, headings, count] = ["", 0, 0, 0, 0, 0, 0];
  let [cursor, inControl, inButton, inLabel, rowsOpen] = ["auto", false, false, false, 0];
  let seeking = fromViewport;
  let markNext = false;
  let written = 0;
  /** How many elements are in parts. */
  let covered = 0;
  let preformatted = false;
  const editors = new Set(allEditors());
  /** @type {Element | null} */
  let stoppedAt = null;

  /** @param {TreeNode} node */
  function add(node) {
    if (markNext) node.inView = true;
    markNext = false;
    parent.children.push(node);
  }

  /** Counts the lines that are sure to stay, so that stopping early never leaves too few. @param {number} length */
  function tally(length) {
    if (rowsOpen > 0 || inControl || seeking) return;
    count++;
    written += length;
  }

  function flush() {
    if (run === "") return;
    const text = preformatted ? run.replace(/^\n+/, "").trimEnd() : squash(run);
    run = "";
    if (text === "") return;
    for (const name of splitText(text)) add({ role: "text", name, children: [] });
    tally('text ""\n'.length + text.length);
  }

  /** @param {Element} element @param {string} role @param {boolean} operable @param {() => void} content */
  function addElement(element, role, operable, content) {
    flush();
    const named = role !== "clickable" && role !== "row" && role !== "listitem" && !CELLS.has(role);
    /** @type {TreeNode} */
    const node = {
      role,
      name: clip(named ? nameOf(element, role) : "", MAX_NAME),
      children: [],
      element,
      operable,
      around,
    };
    if (operable || role === "heading" || role === "row" || LEAVES.has(role)) describe(node, element);
    if (role === "iframe") node.frame = frameIds.get(element);
    if (role === "heading") [heading, headings] = [digestOf(node.name), headings + 1];
    if (node.value && element.hasAttribute("readonly")) digest = (digest + digestOf(node.value)) | 0;
    add(node);
    nodes.push(node);
    if (operable) controls.push(node);
    const outer = { parent, inControl, inButton };
    parent = node;
    inControl ||= operable || NAMED_BY_CONTENT.has(role);
    inButton ||= role === "button";
    if (role === "row") rowsOpen++;
    // A value is already on the line, and the inside of a picture says nothing.
    if (role !== "img" && !(node.value !== undefined && /^(textbox|searchbox|combobox|spinbutton)$/.test(role)))
      content();
    flush();
    if (role === "row") rowsOpen--;
    ({ parent, inControl, inButton } = outer);
    shrink(node, parent);
    if (operable && !node.name) node.testid = element.getAttribute("data-testid") ?? undefined;
    if (operable && !node.name && node.children.length === 0) node.icon = iconHint(element);
    if (operable || role === "row" || role === "heading") tally(leastLength(node));
  }

  /** An editor is one line, whatever it is made of. @param {Element} editor */
  function addEditor(editor) {
    doubt();
    flush();
    const terminal = editorKind(editor)?.terminal;
    const label = inputOf(editor)?.getAttribute("aria-label") ?? "";
    const code = linesOf(editor);
    const value = terminal ? code.slice(-MAX_CODE) : clip(code, MAX_CODE);
    // Ace names its field after the place of the caret.
    const name = clip(squash(label.replace(/,? ?Cursor at row.*/, "")), MAX_NAME);
    /** @type {TreeNode} */
    const node = {
      role: "textbox",
      name,
      children: [],
      element: editor,
      operable: true,
      around,
      value,
      states: [terminal ? "terminal" : "code"],
    };
    add(node);
    nodes.push(node);
    controls.push(node);
    tally(leastLength(node));
  }

  /** @param {HTMLImageElement} image */
  function addAreas(image) {
    doubt();
    const map = /** @type {Document} */ (image.getRootNode()).querySelector(
      `map[name="${CSS.escape(image.useMap.slice(1))}"]`,
    );
    for (const area of map?.querySelectorAll("area[href]") ?? []) addElement(area, "link", true, () => {});
  }

  /** All that the lines of a block take from what is around it. */
  function setting() {
    const flags = +inControl + 2 * +inButton + 4 * +inLabel + 8 * +(rowsOpen > 0) + 16 * +(parent.role === "row");
    return `${cursor} ${flags} ${around?.level}`;
  }

  /** Begins a block. @param {Element} element @returns {(own: Surrounding) => void} Keeps what has been added since, if nothing was in doubt. */
  function beginPart(element) {
    const [first, probes] = [trail.visits, trail.probes ?? []];
    const children = parent.children.length;
    const from = {
      probes: probes.length,
      children,
      nodes: nodes.length,
      controls: controls.length,
      heading,
      headings,
      count,
      covered,
    };
    return (own) => {
      const visits = trail.visits - first;
      // A cell with little in it goes with its row.
      if (trail.doubted >= first || stoppedAt || (rowsOpen > 0 && visits < 3)) return;
      covered = from.covered + visits + 1;
      keep(element, {
        made,
        setting: setting(),
        probes: probes.slice(from.probes),
        children: parent.children.slice(from.children),
        nodes: nodes.slice(from.nodes),
        controls: controls.slice(from.controls),
        own,
        headings: headings - from.headings,
        headingBefore: from.heading,
        count: count - from.count,
        visits,
      });
    };
  }

  /** Adds what an earlier walk kept of an element, if that still holds. @param {Element} element @param {number} changed */
  function recall(element, changed) {
    const part = partOf(element);
    if (!part) return false;
    const fits = part.made > changed && part.setting === setting() && !preformatted && count + part.count < lines;
    if (
      !fits ||
      (part.headings > 0 && part.headingBefore !== heading) ||
      part.probes.some(({ read, result }) => read() !== result)
    ) {
      keep(element, undefined);
      return false;
    }
    flush();
    rehome(part, around, heading);
    for (const child of part.children) parent.children.push(child);
    nodes.push(part.nodes);
    for (const control of part.controls) controls.push(control);
    for (const held of part.probes) trail.probes?.push(held);
    for (let at = around; at && !at.lead; at = at.outer) at.lead = part.own.lead;
    digest = (digest + part.own.digest) | 0;
    wording = (wording + part.own.wording) | 0;
    texts += part.own.texts;
    if (part.headings > 0) heading = part.own.heading;
    headings += part.headings;
    count += part.count;
    covered += part.visits + 1;
    trail.visits += part.visits;
    return true;
  }

  const outcome = flow(scope, {
    recall: made ? recall : undefined,
    done: () => stoppedAt !== null,
    text(node) {
      const text = node.data;
      const hash = digestOf(text);
      digest = (digest + hash) | 0;
      if (hash !== 0) wording = (wording + digestOf(text, 57)) | 0;
      if (hash !== 0 && !inButton) {
        texts++;
        for (let at = around; at && !at.lead; at = at.outer) at.lead = around;
      }
      if (!inLabel) run += text;
    },
    element(element, tag, style, block, content, inline) {
      if (block) flush();
      if ((count > lines || written > letters) && rowsOpen === 0 && !inControl) {
        stoppedAt = element;
        return;
      }
      if (seeking && block && startsInView(element, style)) {
        seeking = false;
        markNext = true;
      }
      if (editors.size > 0 && editors.has(element)) return addEditor(element);
      const endPart = made && block && !preformatted && trail.doubted < trail.visits ? beginPart(element) : null;
      if (tag === "input") relyOn(/** @type {HTMLInputElement} */ (element));
      let role = roleOf(element, tag);
      const outer = { cursor, inLabel, digest, wording, texts };
      if (!LISTS.has(tag)) cursor = style.cursor;
      const pointed = cursor !== outer.cursor && /^(pointer|grab|move|\w+-resize)$/.test(cursor);
      const operable = CONTROLS.has(role) || role === "canvas" || isOperable(element, tag, role, pointed, inControl);
      const kept = KEPT.has(role);
      if (operable && (!kept || role === "listitem" || role === "img" || role === "cell"))
        role = role === "cell" ? role : "clickable";
      // It has no role for a screen reader, and a person can still click it.
      if ((role === "button" || role === "link") && element.getAttribute("aria-hidden") === "true") role = "clickable";
      if (operable) inLabel = false;
      if (tag === "label") inLabel = namesItsControl(/** @type {HTMLLabelElement} */ (element));
      const isRow =
        role === "row" ||
        role === "article" ||
        tag === "li" ||
        role === "listitem" ||
        (block && ROW_LIKE.test(element.getAttribute("class") ?? ""));
      const kind = isRow ? "row" : tag === "body" || tag === "main" || tag === "form" ? "page" : "";
      /** @type {Surrounding} */
      const own = {
        outer: around,
        level: around ? around.level + 1 : 0,
        digest: 0,
        wording: 0,
        heading: 0,
        texts: 0,
        lead: null,
        kind,
      };
      const spaced = !block && !inline;
      if (spaced) run += " ";
      const inside = () => {
        around = own;
        if (tag === "pre") {
          preformatted = true;
          content();
          flush();
          preformatted = false;
        } else content();
        around = own.outer;
      };
      if (operable || kept) addElement(element, role, operable, inside);
      else inside();
      if (tag === "img" && /** @type {HTMLImageElement} */ (element).useMap)
        addAreas(/** @type {HTMLImageElement} */ (element));
      if (block) flush();
      else if (spaced) run += " ";
      own.digest = (digest - outer.digest) | 0;
      own.wording = (wording - outer.wording) | 0;
      own.texts = texts - outer.texts;
      own.heading = heading;
      ({ cursor, inLabel } = outer);
      endPart?.(own);
    },
  });
  flush();
  trail.probes = null;
  if (made && !outcome.modal && !stoppedAt) endKeeping(covered);
  return {
    root,
    get nodes() {
      return /** @type {TreeNode[]} */ (nodes.flat(Infinity));
    },
    controls,
    kept: made > 0,
    stoppedAt: /** @type {Element | null} */ (stoppedAt),
    ...outcome,
  };
}

/** A label's text is left out where the control's line already has it. @param {HTMLLabelElement} label */
function namesItsControl(label) {
  const control = label.control;
  if (!control || control.hasAttribute("aria-hidden")) return false;
  if (!control.checkVisibility() && !/^(checkbox|radio|file)$/.test(/** @type {HTMLInputElement} */ (control).type))
    return false;
  if (!control.hasAttribute("aria-label") && !control.hasAttribute("aria-labelledby"))
    return (label.textContent ?? "").length < MAX_NAME;
  return fold(nameOf(control, roleOf(control))).includes(fold(label.textContent ?? ""));
}

/** Whether a block of the scrolling content begins in or below the viewport. @param {Element} element @param {CSSStyleDeclaration} style */
function startsInView(element, style) {
  const rect = element.getBoundingClientRect();
  if (
    rect.height === 0 ||
    rect.bottom <= 0 ||
    (rect.top < 0 && rect.height > innerHeight / 2) ||
    style.position === "fixed"
  )
    return false;
  // A bar that stays in view says nothing of where the page is.
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    if (at.scrollTop > 0) return true;
    if (/fixed|sticky/.test(getComputedStyle(at).position)) return false;
  }
  return false;
}
