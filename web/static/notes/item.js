// One note in the list, with its thread and its outcome.
import { byId, fill, guarded, hasChanged, make, plainButton } from "../dom.js";
import { capitalize, nameOf, placeOf } from "../labels.js";
import { chosenEditor, editorLink } from "../shell/editor.js";
import { state } from "../state.js";
import { copyNotes, deleteNote, editNote, postTo } from "./commands.js";
import { makePictures } from "./pictures.js";
import { replyFormFor } from "./reply.js";
import { hasPage, isOpen, statusOf } from "./status.js";
import { visit } from "./visit.js";

/** @import { Message, Note, Outcome } from "../types.js" */

/** @type {Record<string, string>} */
const SPEAKERS = { human: "You", agent: "Agent", system: "Sightline" };
/** @type {Record<string, string>} */
const DEEDS = { resolve: " resolved this", dismiss: " dismissed this", reopen: " reopened this" };
const OUTCOME_TITLES = { changed: "What changed", unchanged: "It did not change", not_checked: "Not checked" };

/** @param {Note} note */
function makeHead(note) {
  return make(
    "div",
    { className: "head" },
    make("span", { className: "number" }, String(note.number)),
    `${note.intent} · ${note.severity}`,
    make("span", { className: "project", title: note.project_root ?? "" }, note.project),
    make("span", { className: "status" }, statusOf(note)),
  );
}

/**
 * The element that a note is about. A region is not about the elements that happen to lie in it.
 * @param {Note} note
 */
function elementOf(note) {
  return note.kind === "region" || note.kind === "page" ? undefined : note.elements[0];
}

/** @param {Note} note */
function makePlace(note) {
  const source = elementOf(note)?.source;
  const code = make("code", {}, placeOf(source) || note.url);
  const href = editorLink(note.project_root, source);
  return href ? make("a", { href, title: "Open in the editor" }, code) : code;
}

/** @param {{css?: string, text?: string}} wanted */
function makeWanted({ css, text }) {
  const parts = [css, text && `“${text}”`];
  return make("code", {}, parts.filter(Boolean).join("; "));
}

/** @param {Message} message */
function makeMessage({ role, kind, body }) {
  const heading = make("b", {}, SPEAKERS[role] + (DEEDS[kind] ?? ""));
  return make("p", { className: `message words ${role}` }, heading, body);
}

/** @param {Outcome} outcome */
function makeOutcome({ state: verdict = "changed", reason, summary, unmet }) {
  const words = verdict === "not_checked" && reason ? capitalize(reason) : summary;
  const heading = make("b", {}, OUTCOME_TITLES[verdict]);
  const outcome = make("p", { className: `message words outcome ${verdict}` }, heading, words);
  outcome.classList.toggle("unmet", Boolean(unmet?.length));
  return outcome;
}

/** @param {Note} note */
function makeActions(note) {
  return make(
    "div",
    { className: "actions" },
    hasPage(note) && plainButton("Show", () => visit(note)),
    isOpen(note) && plainButton("Resolve", () => postTo(note, "resolve")),
    !isOpen(note) && plainButton("Reopen", () => postTo(note, "reopen")),
    plainButton("Edit", () => editNote(note)),
    plainButton("Copy", () => copyNotes([note])),
    plainButton("Delete", () => deleteNote(note)),
  );
}

/** @param {Note} note */
function contentsOf(note) {
  const element = elementOf(note);
  return [
    makeHead(note),
    make("p", { className: "words" }, note.comment || (element && nameOf(element))),
    makePlace(note),
    note.selected_text && make("q", { className: "words" }, note.selected_text),
    note.wanted && makeWanted(note.wanted),
    note.image_only && make("small", {}, `Picture only: ${note.reason}.`),
    makePictures(note),
    ...note.thread.map(makeMessage),
    note.outcome && makeOutcome(note.outcome),
    replyFormFor(note),
    makeActions(note),
  ];
}

/**
 * @param {Note} note
 * @param {Element} clicked
 */
async function visitUnlessUsed(note, clicked) {
  const isOnControl = clicked.closest("a,button,input") !== null;
  const isSelectingText = !getSelection()?.isCollapsed;
  if (hasPage(note) && !isOnControl && !isSelectingText) await visit(note);
}

/**
 * An item is rebuilt only when its note changes.
 * @param {Note} note
 * @returns {HTMLElement}
 */
export function itemFor(note) {
  const item = byId(`note-${note.id}`) ?? make("li", { id: `note-${note.id}`, tabIndex: -1 });
  item.ariaCurrent = String(note.id === state.selected);
  if (!hasChanged(item, [note.updated_at, chosenEditor()])) return item;

  const focused = item.contains(document.activeElement) ? document.activeElement : null;
  item.className = `note ${note.status}`;
  item.onclick = guarded(({ target }) => visitUnlessUsed(note, target));
  fill(item, ...contentsOf(note));
  if (focused) (focused.isConnected ? focused : item).focus();
  return item;
}
