// The list of notes, with their threads, kept up to date from the service's events.

import { nameOf, placeOf } from "./card.js";
import { ask, button, byId, guarded, make, pause, toast } from "./dom.js";
import { betweenClicks } from "./press.js";
import { editorLink } from "./project.js";
import { call, loadPicture, openSocket } from "./service.js";
import { state, update, watch } from "./state.js";
import { visit } from "./visit.js";

/** @typedef {import("./state.js").Note} Note */

const MAX_LISTED = 200;
/** @type {Record<string, string>} */
const SPEAKERS = { human: "You", agent: "Agent", system: "Sightline" };
/** @type {Record<string, string>} */
const DEEDS = { resolve: " resolved this", dismiss: " dismissed this", reopen: " reopened this" };

/** @param {Note} note */
const isOpen = (note) => note.status === "pending" || note.status === "acknowledged";

/** @param {Note} note */
const isOnThisPage = (note) => (note.current_page_id ?? note.page_id) === state.page?.page_id;

/** The choice of projects shows once there are two. Two of one name are told apart by their folders. */
function offerProjects() {
  const names = new Map(
    [...state.notes.values()].flatMap(({ project_root: root, project }) => (root ? [[root, project]] : [])),
  );
  const select = byId("project-filter");
  const offered = [...names.keys()].sort();
  if (select.dataset.offered === offered.join("\n")) return;
  select.dataset.offered = offered.join("\n");
  const chosen = names.has(select.value) && names.size > 1 ? select.value : "";
  const labelOf = (/** @type {string} */ root) =>
    offered.filter((other) => names.get(other) === names.get(root)).length > 1 ? root : names.get(root);
  const options = offered.map((root) => make("option", { value: root }, labelOf(root) ?? root));
  select.replaceChildren(make("option", { value: "" }, "Every project"), ...options);
  Object.assign(select, { value: chosen, hidden: names.size < 2 });
}

function listed() {
  const filter = byId("filter").value;
  const wanted = (/** @type {Note} */ note) =>
    filter === "all" ||
    filter === note.status ||
    (filter === "open" && isOpen(note)) ||
    (filter === "page" && isOnThisPage(note));
  const project = byId("project-filter").value;
  return [...state.notes.values()]
    .filter((note) => wanted(note) && (!project || note.project_root === project))
    .sort((a, b) => b.number - a.number)
    .slice(0, MAX_LISTED);
}

/** @param {Note[]} notes */
async function copy(notes) {
  const texts = await Promise.all(notes.map(async ({ id }) => (await call("GET", `/v1/annotations/${id}`)).text));
  const markdown = texts.join("\n\n---\n\n");
  try {
    await navigator.clipboard.writeText(markdown);
    toast(`Copied ${notes.length === 1 ? "the note" : `${notes.length} notes`} as Markdown.`);
  } catch {
    // Browsers give the clipboard only to https and loopback pages.
    await ask(
      "Copy as Markdown",
      [make("textarea", { value: markdown, rows: 12, readOnly: true, ariaLabel: "Markdown" })],
      { no: "" },
    );
  }
}

/** @param {Note} note @param {string} [mine] The person's words from a try that came too late. */
async function edit(note, mine) {
  const words = make("textarea", { value: mine ?? note.comment, rows: 4, maxLength: 4000 });
  const [intent, severity] = [
    ["card-intent", note.intent],
    ["card-severity", note.severity],
  ].map(([id, value]) => Object.assign(byId(id).cloneNode(true), { id: "", value }));
  const newer =
    mine !== undefined &&
    make("p", { className: "bad" }, `It was changed elsewhere meanwhile, to “${note.comment}”. Saving replaces that.`);
  const fields = [newer, make("label", {}, "Note", words), make("div", { className: "row" }, intent, severity)];
  if (!(await ask(`Edit note ${note.number}`, fields, { yes: "Save" }))) return;
  const changed = (/** @type {string} */ now, /** @type {string} */ was) => (now === was ? undefined : now);
  const path = `/v1/annotations/${note.id}`;
  const body = {
    was: note.comment,
    comment: words.value,
    intent: changed(intent.value, note.intent),
    severity: changed(severity.value, note.severity),
  };
  await call("PATCH", path, body).catch(async (error) => {
    if (error.code !== "conflict") throw error;
    await edit(await call("GET", path), words.value);
  });
}

/** @param {Note} note */
async function remove(note) {
  if (
    await ask(`Delete note ${note.number}?`, [make("p", {}, "Its thread and pictures go with it.")], { yes: "Delete" })
  )
    await call("DELETE", `/v1/annotations/${note.id}`);
}

const whenSeen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
    whenSeen.unobserve(target);
    loadPicture(target, target.dataset.path ?? "").catch(() => {});
  }
});

/** @param {HTMLImageElement} image */
function showLarge({ src, alt }) {
  return ask(alt, [make("img", { src, alt: "" })], { yes: "Close", no: "" });
}

/** @param {Note} note */
function pictures(note) {
  const before =
    note.regions.length > 0
      ? note.regions.map(({ label, crop_url }) => [`Region ${label}`, crop_url])
      : [[note.after_url ? "Before" : "", note.crop_url]];
  const more = Object.entries({ Wanted: note.wanted_url, Reference: note.reference_url, After: note.after_url }).filter(
    ([, path]) => path,
  );
  const figures = [...before, ...more].map(([caption, path]) => {
    const image = make("img", { alt: `Picture of note ${note.number}${caption ? `: ${caption}` : ""}` });
    image.dataset.path = path;
    whenSeen.observe(image);
    const enlarge = button("", () => showLarge(image), { className: "" });
    enlarge.append(image);
    return make("figure", {}, enlarge, caption && make("figcaption", {}, caption));
  });
  return make("div", { className: "pictures" }, ...figures);
}

/** @param {Note} note */
function statusOf(note) {
  const last = note.thread.findLast(({ role }) => role !== "system");
  if (note.held && isOpen(note)) return "not sent";
  return isOpen(note) && last?.role === "agent" && last.kind === "reply" ? "answered" : note.status;
}

/** @param {Note} note @param {HTMLFormElement} replying */
function contents(note, replying) {
  const [element] = note.kind === "region" || note.kind === "page" ? [] : note.elements;
  const [place, link] = [placeOf(element?.source), editorLink(note.project_root, element?.source)];
  const post = (/** @type {string} */ action) => () => call("POST", `/v1/annotations/${note.id}/${action}`, {});
  const head = [
    make("span", { className: "number" }, `${note.number}`),
    `${note.intent} · ${note.severity}`,
    make("span", { className: "project", title: note.project_root ?? "" }, note.project ?? ""),
    make("span", { className: "status" }, statusOf(note)),
  ];
  const actions = [
    note.url.startsWith("http") && button("Show", () => visit(note)),
    isOpen(note) ? button("Resolve", post("resolve")) : button("Reopen", post("reopen")),
    button("Edit", () => edit(note)),
    button("Copy", () => copy([note])),
    button("Delete", () => remove(note)),
  ];
  return [
    make("div", { className: "head" }, ...head),
    make("p", { className: "words" }, note.comment || (element ? nameOf(element) : "")),
    link
      ? make("a", { href: link, title: "Open in the editor" }, make("code", {}, place))
      : make("code", {}, place || note.url),
    note.selected_text ? make("q", { className: "words" }, note.selected_text) : "",
    note.wanted
      ? make("code", {}, [note.wanted.css, note.wanted.text && `“${note.wanted.text}”`].filter(Boolean).join("; "))
      : "",
    note.image_only ? make("small", {}, `Picture only: ${note.reason}.`) : "",
    pictures(note),
    ...note.thread.map(({ role, kind, body }) =>
      make("p", { className: `message words ${role}` }, make("b", {}, SPEAKERS[role] + (DEEDS[kind] ?? "")), body),
    ),
    note.outcome
      ? make(
          "p",
          { className: `message words outcome ${note.outcome.unmet ? "unmet" : ""}` },
          make("b", {}, "What changed"),
          note.outcome.summary,
        )
      : "",
    isOpen(note) || replying.querySelector("input")?.value ? replying : "",
    make("div", { className: "actions" }, ...actions),
  ];
}

/** Kept apart from the list, so that a half-written reply outlasts any change to that. @type {Map<string, HTMLFormElement>} */
const replyForms = new Map();

/** @param {Note} note */
function replyForm(note) {
  const known = replyForms.get(note.id);
  if (known) return known;
  const field = make("input", {
    placeholder: "Reply",
    ariaLabel: `Reply to note ${note.number}`,
    maxLength: 8000,
    required: true,
  });
  const onsubmit = guarded(async (event) => {
    event.preventDefault();
    const message = field.value;
    field.value = ""; // at once, so that a second Enter sends nothing
    await call("POST", `/v1/annotations/${note.id}/reply`, { message }).catch((error) => {
      field.value = message + field.value;
      throw error;
    });
  });
  const form = make("form", { onsubmit }, field);
  replyForms.set(note.id, form);
  return form;
}

/** An item is rebuilt only when its note changes, and keeps a half-written reply. @param {Note} note */
function item(note) {
  const entry = byId(`note-${note.id}`) ?? make("li", { id: `note-${note.id}`, tabIndex: -1 });
  entry.ariaCurrent = String(note.id === state.selected);
  entry.onclick = guarded(
    ({ target }) =>
      target.closest("a,button,input") || !getSelection()?.isCollapsed || !note.url.startsWith("http") || visit(note),
  );
  if (entry.dataset.updated === note.updated_at) return entry;
  const focused = entry.contains(document.activeElement) ? document.activeElement : null;
  entry.dataset.updated = note.updated_at;
  entry.className = `note ${note.status}`;
  entry.replaceChildren(...contents(note, replyForm(note)));
  if (focused) (focused.isConnected ? focused : entry).focus();
  return entry;
}

function render() {
  offerProjects();
  const items = listed().map(item);
  const list = byId("notes");
  for (const old of [...list.children]) if (!items.includes(old)) old.remove();
  for (const [index, entry] of items.entries())
    if (list.children[index] !== entry) list.insertBefore(entry, list.children[index] ?? null);
  byId("no-notes").hidden = items.length > 0;
  byId("copy-all").disabled = items.length === 0;
  Object.assign(byId("send"), {
    hidden: held().length === 0,
    textContent: `Send ${held().length === 1 ? "1 note" : `${held().length} notes`} to the agent`,
  });
}

const held = () => [...state.notes.values()].filter((note) => note.held && isOpen(note));

/** @param {Map<string, Note>} notes @param {string} message */
function hear(notes, message) {
  for (const line of message.split("\n").filter((any) => any.startsWith("data: "))) {
    const { id, annotation } = JSON.parse(line.slice(6));
    if (annotation?.after_url && !notes.get(id)?.after_url && isOnThisPage(annotation))
      toast(
        `Note ${annotation.number} is resolved. If the page does not update by itself, reload it to see the change.`,
      );
    if (annotation) notes.set(id, annotation);
    else notes.delete(id);
  }
  update({ notes });
}

/** The stream is opened before the list is read, so nothing falls between the two. */
async function follow() {
  const socket = openSocket("/v1/events");
  const ended = new Promise((resolve) => socket.addEventListener("close", resolve));
  /** @type {string[]} */
  const early = [];
  socket.onmessage = ({ data }) => early.push(data);
  await Promise.race([ended, new Promise((resolve) => socket.addEventListener("message", resolve))]);
  try {
    const notes = new Map();
    for (let cursor = "0"; cursor; ) {
      const page = await call("GET", `/v1/annotations?cursor=${cursor}`);
      for (const note of page.annotations) notes.set(note.id, note);
      cursor = page.next_cursor;
    }
    hear(notes, early.join("\n"));
    socket.onmessage = ({ data }) => hear(notes, data);
    await ended;
  } finally {
    socket.close();
  }
}

export async function startNotes() {
  byId("filter").onchange = render;
  byId("project-filter").onchange = render;
  byId("skip").onclick = () => byId("filter").focus();
  byId("copy-all").onclick = guarded(() => copy(listed()));
  byId("send").onclick = guarded(async () => {
    byId("send").hidden = true;
    for (const { id } of held()) await call("POST", `/v1/annotations/${id}/send`, {});
  });
  watch(["notes", "page", "selected"], betweenClicks(render));
  for (;;) {
    // The toolbar says when the service is away.
    await follow().catch((error) => {
      if (error.code === "storage_failed") byId("no-notes").textContent = `No notes: ${error.message}.`;
    });
    await pause(1000);
  }
}
