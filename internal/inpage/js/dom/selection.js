// What is selected in an editor, and how it is formatted.
import { closest, focused, holds, lineage } from "./dom.js";
import { isSecret } from "./field.js";

/** @typedef {{text: string, formats: string[]}} Selected */

/** A longer selection is judged by its start. */
const MAX_TEXTS = 50;

/** Formats that the markup names. @type {Record<string, string>} */
const BY_SELECTOR = {
  link: "a[href]",
  code: "code,pre",
  heading: "h1,h2,h3,h4,h5,h6",
  list: "li",
  quote: "blockquote",
  highlight: "mark",
  subscript: "sub",
  superscript: "sup",
};
/** The commands that say what the next key would type at a caret. @type {Record<string, string>} */
const BY_COMMAND = { bold: "bold", italic: "italic", underline: "underline", strikethrough: "strikeThrough" };

/**
 * @param {Element} holder
 * @param {Element} editor
 */
function markedFormats(holder, editor) {
  const isInEditor = (/** @type {Element | null} */ mark) => mark !== editor && holds(editor, mark);
  return Object.keys(BY_SELECTOR).filter((format) => isInEditor(closest(holder, BY_SELECTOR[format])));
}

/**
 * @param {Element} holder
 * @param {Element} editor
 */
function styledFormats(holder, editor) {
  const style = getComputedStyle(holder);
  // A line through or under a text is drawn by the ancestor that asks for it, and is not inherited.
  const inEditor = [...lineage(holder)].filter((outer) => holds(editor, outer));
  const lines = inEditor.map((outer) => getComputedStyle(outer).textDecorationLine).join(" ");

  const formats = [];
  if (Number(style.fontWeight) >= 600) formats.push("bold");
  if (style.fontStyle !== "normal") formats.push("italic");
  if (lines.includes("underline")) formats.push("underline");
  if (lines.includes("line-through")) formats.push("strikethrough");
  return formats;
}

/** The elements around the texts of which a range has at least a letter. @param {Range} range */
function holdersIn(range) {
  const holders = [];
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  for (let node = /** @type {Node | null} */ (walker.root); node; node = walker.nextNode()) {
    if (!(node instanceof Text) || !node.parentElement || !range.intersectsNode(node)) continue;
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    if (node.data.slice(from, to).trim() !== "") holders.push(node.parentElement);
    if (holders.length >= MAX_TEXTS) break;
  }
  return holders;
}

/**
 * The formats that all of a selection has, or that the next key would get.
 * @param {Range} range
 * @param {Element} editor
 */
function formatsOf(range, editor) {
  if (range.collapsed) {
    const holder = range.startContainer instanceof Element ? range.startContainer : range.startContainer.parentElement;
    const pending = Object.keys(BY_COMMAND).filter((format) => document.queryCommandState(BY_COMMAND[format]));
    return holder ? [...pending, ...markedFormats(holder, editor)] : pending;
  }
  const each = holdersIn(range).map((holder) => [...styledFormats(holder, editor), ...markedFormats(holder, editor)]);
  return (each[0] ?? []).filter((format) => each.every((formats) => formats.includes(format)));
}

/**
 * @param {Element} editor
 * @returns {Selected | null} Null unless it is a rich editor that holds the selection, or a text area with the focus.
 */
export function selectionIn(editor) {
  if (editor instanceof HTMLTextAreaElement) {
    if (editor !== focused() || isSecret(editor)) return null;
    return { text: editor.value.slice(editor.selectionStart, editor.selectionEnd), formats: [] };
  }
  if (!(editor instanceof HTMLElement) || !editor.isContentEditable) return null;

  // Chromium keeps the selection in a shadow root there.
  const root = /** @type {Document} */ (editor.getRootNode());
  const selection = root.getSelection();
  if (!selection?.rangeCount) return null;
  const range = selection.getRangeAt(0);
  if (!editor.contains(range.commonAncestorContainer)) return null;
  return { text: selection.toString(), formats: formatsOf(range, editor) };
}
