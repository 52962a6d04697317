// Roles, after WAI-ARIA and HTML-AAM.
import { closest, isListBox, parentOf } from "./dom.js";

/** @param {string} words */
const set = (words) => new Set(words.split(" "));

/** Roles that a person operates. */
export const CONTROLS = set(
  "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab " +
    "menuitem menuitemcheckbox menuitemradio treeitem scrollbar",
);
/** Roles that hold other lines. */
export const CONTAINERS = set(
  "banner navigation main complementary contentinfo search form region article dialog alertdialog alert status log " +
    "table grid treegrid row group radiogroup menu menubar tablist tabpanel toolbar tree listitem figure tooltip application feed",
);
export const CELLS = set("cell gridcell columnheader rowheader");
export const NAMED_BY_CONTENT = set(
  "button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem heading",
);
const OTHERS = set(
  "heading img image progressbar meter separator list rowgroup none presentation generic paragraph document note " +
    "definition term timer marquee math code emphasis strong blockquote caption time",
);

/** @type {Record<string, string>} */
const BY_TAG = Object.assign(Object.create(null), {
  button: "button",
  textarea: "textbox",
  nav: "navigation",
  main: "main",
  aside: "complementary",
  article: "article",
  dialog: "dialog",
  search: "search",
  form: "form",
  fieldset: "group",
  li: "listitem",
  table: "table",
  option: "option",
  output: "status",
  progress: "progressbar",
  meter: "meter",
  figure: "figure",
  iframe: "iframe",
  frame: "iframe",
  canvas: "canvas",
  video: "video",
  audio: "audio",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
});

/** @type {Record<string, string>} */
const BY_INPUT_TYPE = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};

/** @param {Element} element */
function isLabelled(element) {
  return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") || element.hasAttribute("title");
}

/** @param {Element} element */
function inPresentationalTable(element) {
  return /^(none|presentation)$/.test(element.closest("table")?.getAttribute("role") ?? "");
}

/** @param {Element} element */
function isEditingHost(element) {
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  const parent = parentOf(element);
  return !(parent instanceof HTMLElement && parent.isContentEditable);
}

/** @param {Element} element @param {string} tag */
function nativeRole(element, tag) {
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "input": {
      const { type, list } = /** @type {HTMLInputElement} */ (element);
      const role = BY_INPUT_TYPE[type] ?? "textbox";
      if (type === "checkbox" && element.hasAttribute("switch")) return "switch";
      const takesText = role === "textbox" || role === "searchbox" || role === "spinbutton";
      return list && takesText ? "combobox" : role;
    }
    case "select":
      return isListBox(/** @type {HTMLSelectElement} */ (element)) ? "listbox" : "combobox";
    case "summary":
      return element.parentElement instanceof HTMLDetailsElement ? "button" : "";
    case "img":
      return element.getAttribute("alt") === "" && !isLabelled(element) ? "" : "img";
    case "svg":
      return isLabelled(element) || element.querySelector(":scope > title") ? "img" : "";
    case "header":
    case "footer":
      if (closest(parentOf(element), "article,aside,main,nav,section")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "section":
      return isLabelled(element) ? "region" : "";
    case "tr":
      return inPresentationalTable(element) ? "" : "row";
    case "td":
      return element.closest("table")?.matches("[role$=grid]") ? "gridcell" : "cell";
    case "th":
      return element.getAttribute("scope") === "row" ? "rowheader" : "columnheader";
    default:
      return BY_TAG[tag] ?? (element.hasAttribute("contenteditable") && isEditingHost(element) ? "textbox" : "");
  }
}

/** The element's role, or "" if it has none that matters here. @param {Element} element @param {string} [tag] */
export function roleOf(element, tag = element.localName) {
  const declared = element.getAttribute("role");
  if (declared === null || tag === "iframe") return nativeRole(element, tag);
  for (const role of declared.toLowerCase().split(/\s+/)) {
    if (role === "none" || role === "presentation") {
      // What can take the focus keeps its role.
      const native = nativeRole(element, tag);
      return CONTROLS.has(native) || element.hasAttribute("tabindex") ? native : "";
    }
    if (role === "image") return "img";
    if (/^doc-(backlink|biblioref|glossref|noteref)$/.test(role)) return "link";
    if (CONTROLS.has(role) || CONTAINERS.has(role) || CELLS.has(role) || OTHERS.has(role)) return role;
  }
  return nativeRole(element, tag);
}
