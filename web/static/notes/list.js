// The list of notes, and its filters.
import { byId, guarded, setOptions } from "../dom.js";
import { betweenClicks } from "../press.js";
import { state, update, watch } from "../state.js";
import { copyNotes, postTo } from "./commands.js";
import { itemFor } from "./item.js";
import { isHeld, isOnThisPage, isOpen } from "./status.js";

/** @import { Note } from "../types.js" */

const MAX_LISTED = 200;

function allNotes() {
  return [...state.notes.values()];
}

/** The choice of projects shows once there are two. Two of one name are told apart by their folders. */
function renderProjectFilter() {
  /** @type {Map<string, string>} */
  const namesByRoot = new Map();
  for (const { project_root: root, project } of allNotes()) {
    if (root) namesByRoot.set(root, project ?? root);
  }

  const names = [...namesByRoot.values()];
  const options = [...namesByRoot].sort().map(([root, name]) => {
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return { value: root, label: isShared ? root : name };
  });

  const select = byId("project-filter");
  select.hidden = options.length < 2;
  const chosen = !select.hidden && namesByRoot.has(select.value) ? select.value : "";
  setOptions(select, [{ value: "", label: "Every project" }, ...options], chosen);
}

/** @param {Note} note */
function passesFilters(note) {
  const project = byId("project-filter").value;
  if (project && note.project_root !== project) return false;

  const filter = byId("filter").value;
  if (filter === "open") return isOpen(note);
  if (filter === "page") return isOnThisPage(note);
  return filter === "all" || filter === note.status;
}

function listedNotes() {
  const newestFirst = allNotes().sort((a, b) => b.number - a.number);
  return newestFirst.filter(passesFilters).slice(0, MAX_LISTED);
}

/**
 * Moves no item that is in its place, since that would take the focus from it.
 * @param {HTMLElement[]} items
 */
function arrange(items) {
  const list = byId("notes");
  for (const old of [...list.children]) {
    if (!items.includes(old)) old.remove();
  }
  for (const [index, item] of items.entries()) {
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  }
}

function render() {
  renderProjectFilter();
  const items = listedNotes().map(itemFor);
  arrange(items);
  byId("no-notes").hidden = items.length > 0;
  byId("copy-all").disabled = items.length === 0;

  const held = allNotes().filter(isHeld).length;
  byId("send").hidden = held === 0;
  byId("send").textContent = held === 1 ? "Send 1 note to the agent" : `Send ${held} notes to the agent`;
}

/** @param {string} id */
export function revealInList(id) {
  const isFilteredOut = !byId(`note-${id}`);
  if (isFilteredOut) {
    byId("filter").value = "all";
    byId("project-filter").value = "";
  }
  update({ selected: id });
  render();
  byId(`note-${id}`)?.focus();
}

async function sendHeld() {
  byId("send").disabled = true;
  try {
    for (const note of allNotes().filter(isHeld)) await postTo(note, "send");
  } finally {
    byId("send").disabled = false;
  }
}

export function startNoteList() {
  byId("filter").onchange = render;
  byId("project-filter").onchange = render;
  byId("skip").onclick = () => byId("filter").focus();
  byId("copy-all").onclick = guarded(() => copyNotes(listedNotes()));
  byId("send").onclick = guarded(sendHeld);
  watch(["notes", "page", "selected"], betweenClicks(render));
}
