// The settings of the project that serves the page: its folder, automatic mode, the editor, and the kept login.
import { ask } from "../dialog.js";
import { byId, guarded, make, toast } from "../dom.js";
import { act, call } from "../service.js";
import { state, update } from "../state.js";
import { chooseEditor, chosenEditor, EDITORS } from "./editor.js";

/**
 * @typedef {object} Site
 * @property {string} origin
 * @property {string} [project]
 * @property {string} [project_root]
 * @property {string} [root_found_by]
 * @property {string} automatic
 * @property {string[]} agents Those that are installed.
 */

/** @type {Record<string, string>} */
const AGENTS = { off: "Off", claude: "Claude Code", codex: "Codex", cursor: "Cursor" };

/** @type {Record<string, string>} */
const FOUND_BY = {
  person: "Set by you. Empty it to have it found again.",
  agent: "Linked by an agent. Empty it to have it found again.",
  "served-file": "Found from the file that is served.",
  "listening-process": "Found from the dev server's process.",
  "source-paths": "Found from the page's source paths.",
};
const NOT_FOUND = "Not found. Set it, so that notes name your files.";
const AUTOMATIC_HELP = "This project's new notes go to the agent, which edits files in its folder without asking.";

/**
 * Folders that were typed but could not be saved, by origin. They are offered again.
 * @type {Map<string, string>}
 */
const unsavedFolders = new Map();

/** @param {Site} site */
function makeAgentList(site) {
  const options = Object.entries(AGENTS).map(([value, name]) => {
    const isMissing = value !== "off" && !site.agents.includes(value);
    const label = isMissing ? `${name} (not available)` : name;
    return make("option", { value, selected: value === site.automatic, disabled: isMissing }, label);
  });
  return make("select", {}, ...options);
}

function makeEditorList() {
  const options = Object.entries(EDITORS).map(([value, name]) =>
    make("option", { value, selected: value === chosenEditor() }, name),
  );
  return make("select", {}, ...options);
}

/**
 * @param {string} url
 * @param {Site} site As it was shown.
 * @param {{folder: string, automatic: string}} chosen
 */
async function saveSite(url, site, { folder, automatic }) {
  const hasNewFolder = folder !== (site.project_root ?? "");
  if (hasNewFolder) unsavedFolders.set(site.origin, folder);
  /** @type {Site} */
  const saved = await call("PATCH", "/v1/site", {
    url,
    // Consent is for one project, so it does not go along to another folder unless it is chosen anew.
    automatic: automatic === site.automatic ? undefined : automatic,
    project_root: hasNewFolder ? folder : undefined,
    shown_root: site.project_root,
  });
  unsavedFolders.delete(site.origin);

  const sentences = ["Saved."];
  if (hasNewFolder) sentences.push(`The project is ${saved.project_root ?? "not known"}.`);
  if (saved.automatic === "off") sentences.push("Automatic mode is off.");
  else sentences.push(`${AGENTS[saved.automatic]} answers the notes of ${saved.project}.`);
  return sentences.join(" ");
}

async function openSettings() {
  const { session } = state;
  const url = state.page?.url ?? "";
  /** @type {Site} */
  const site = await call("GET", `/v1/site?url=${encodeURIComponent(url)}`);
  const { kept } = await act(session, "login");

  const folder = make("input", { placeholder: "/path/to/project", spellcheck: false });
  folder.value = unsavedFolders.get(site.origin) ?? site.project_root ?? "";
  unsavedFolders.delete(site.origin);
  const automatic = makeAgentList(site);
  const editor = makeEditorList();
  const keepLogin = make("input", { type: "checkbox", checked: kept });
  const body = [
    make("label", {}, "Project folder", folder, make("small", {}, FOUND_BY[site.root_found_by ?? ""] ?? NOT_FOUND)),
    make("label", {}, "Automatic mode", automatic, make("small", {}, AUTOMATIC_HELP)),
    make("label", {}, "Editor", editor),
    make("label", { className: "tick" }, keepLogin, "Keep my login for this project across restarts"),
  ];
  const title = site.project ? `${site.project} at ${site.origin}` : site.origin;
  if (!(await ask(title, body, { yes: "Save" }))) return;

  chooseEditor(editor.value);
  update({ notes: state.notes });
  // A login is kept under its project, so it is forgotten before the folder changes, and kept after.
  if (kept && !keepLogin.checked) await act(session, "login", { keep: false });
  const confirmation = await saveSite(url, site, { folder: folder.value.trim(), automatic: automatic.value });
  if (keepLogin.checked) await act(session, "login", { keep: true });
  toast(confirmation);
}

export function startProject() {
  byId("project").onclick = guarded(openSettings);
}
