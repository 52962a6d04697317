// Code editors and terminals. Each draws its text itself, and takes keys through a hidden field.
import { closest, queryAll } from "./dom.js";
import { perRevision } from "./kept.js";
import { activity } from "./watch.js";

/** @typedef {{root: string, input: string, line: string, terminal?: boolean}} EditorKind */

/** @type {EditorKind[]} */
const KINDS = [
  {
    root: ".monaco-editor[data-uri]",
    input: ".native-edit-context,textarea.inputarea",
    line: ".view-lines > .view-line",
  },
  { root: ".cm-editor", input: ".cm-content", line: ".cm-content > .cm-line" },
  { root: ".CodeMirror", input: "textarea,[contenteditable=true]", line: ".CodeMirror-code .CodeMirror-line" },
  { root: ".ace_editor:not(.ace_autocomplete)", input: ".ace_text-input", line: ".ace_text-layer .ace_line" },
  {
    root: ".xterm",
    input: ".xterm-helper-textarea",
    line: ".xterm-rows > div,.xterm-accessibility-tree > div",
    terminal: true,
  },
];
const ROOTS = KINDS.map((kind) => kind.root).join();
const NOT_CODE =
  ".cm-placeholder,.cm-widgetBuffer,.ghost-text,.ghost-text-decoration,.ace_ghost_text,.ace_invisible,.CodeMirror-widget";

const inDocument = perRevision(() => [...document.querySelectorAll(ROOTS)]);

export function allEditors() {
  return activity.hasShadowRoots ? queryAll(ROOTS) : inDocument();
}

/** @param {Element} element */
export function editorKind(element) {
  return element.matches(ROOTS) ? KINDS.find((kind) => element.matches(kind.root)) : undefined;
}

/** @param {Element | null} element */
export function editorAround(element) {
  return closest(element, ROOTS);
}

/** The element that takes an editor's keys. @param {Element} editor */
export function inputOf(editor) {
  const kind = editorKind(editor);
  return kind ? editor.querySelector(kind.input) : null;
}

/** @param {Node} node @returns {string} */
function codeIn(node) {
  if (node instanceof Text) return node.data;
  return node instanceof Element && !node.matches(NOT_CODE) ? [...node.childNodes].map(codeIn).join("") : "";
}

/** The lines that an editor has drawn, which in a long text are those in view. @param {Element} editor */
export function linesOf(editor) {
  const kind = /** @type {EditorKind} */ (editorKind(editor));
  const drawn = [...editor.querySelectorAll(kind.line)].filter((line) => line.closest(ROOTS) === editor);
  // Monaco reuses its lines in any order, and a terminal may have each row twice.
  const byTop = new Map(drawn.map((line) => [Math.round(line.getBoundingClientRect().top), line]));
  const tops = [...byTop.keys()].sort((a, b) => a - b);
  const lines = tops.map((top) => plainCode(/** @type {Element} */ (byTop.get(top))));
  if (!kind.terminal) return lines.join("\n");
  const trimmed = lines.map((line) => line.trimEnd());
  return trimmed.join("\n").trimEnd();
}

/** Editors draw spaces that do not break, and fill empty lines with letters of no width. @param {Element} line */
function plainCode(line) {
  const spaced = codeIn(line).replaceAll("\u00a0", " ");
  return spaced.replace(/[\u200b\u200c]/g, "");
}
