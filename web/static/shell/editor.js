// Links that open a source line in the person's editor.
/** @import { Source } from "../types.js" */

const EDITOR_KEY = "sightline.editor";

/** Names by the scheme of their links. */
export const EDITORS = { vscode: "VS Code", cursor: "Cursor", zed: "Zed", windsurf: "Windsurf" };

export function chosenEditor() {
  return localStorage.getItem(EDITOR_KEY) ?? "vscode";
}

/** @param {string} scheme */
export function chooseEditor(scheme) {
  localStorage.setItem(EDITOR_KEY, scheme);
}

/**
 * @param {string | undefined} root
 * @param {Source | undefined} source
 * @returns {string} Empty if the place is not known.
 */
export function editorLink(root, source) {
  const place = source?.edit_at ?? source;
  if (!root || !place?.file) return "";
  const segments = `${root}/${place.file}`.split(/[/\\]/).filter(Boolean);
  const path = segments.map(encodeURIComponent).join("/");
  return `${chosenEditor()}://file/${path}:${place.line ?? 1}:${place.column ?? 1}`;
}
