// The settings of the project that serves the page: its folder, automatic mode, and the person's editor.
import { ask, byId, guarded, make, toast } from "./dom.js";
import { act, call } from "./service.js";
import { state, update } from "./state.js";

const EDITOR = "sightline.editor";
/** @type {Record<string, string>} */
const EDITORS = { vscode: "VS Code", cursor: "Cursor", zed: "Zed", windsurf: "Windsurf" };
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

/** @param {string | undefined} root @param {import("./state.js").Source | undefined} source */
export function editorLink(root, source) {
  const place = source?.edit_at ?? source;
  if (!root || !place?.file) return "";
  const path = `${root}/${place.file}`.split(/[/\\]/).filter(Boolean).map(encodeURIComponent).join("/");
  return `${localStorage.getItem(EDITOR) ?? "vscode"}://file/${path}:${place.line ?? 1}:${place.column ?? 1}`;
}

async function openSettings() {
  const url = state.page?.url ?? "";
  const site = await call("GET", `/v1/site?url=${encodeURIComponent(url)}`);
  const root = make("input", { value: site.project_root ?? "", placeholder: "/path/to/project", spellcheck: false });
  const agents = Object.entries(AGENTS).map(([value, name]) => {
    const missing = value !== "off" && !site.agents.includes(value);
    return make(
      "option",
      { value, selected: value === site.automatic, disabled: missing },
      missing ? `${name} (not available)` : name,
    );
  });
  const automatic = make("select", {}, ...agents);
  const editors = Object.entries(EDITORS).map(([value, name]) =>
    make("option", { value, selected: value === localStorage.getItem(EDITOR) }, name),
  );
  const editor = make("select", {}, ...editors);
  const { kept } = await act(state.session, "login");
  const keep = make("input", { type: "checkbox", checked: kept });
  const fields = [
    make(
      "label",
      {},
      "Project folder",
      root,
      make("small", {}, FOUND_BY[site.root_found_by] ?? "Not found. Set it, so that notes name your files."),
    ),
    make(
      "label",
      {},
      "Automatic mode",
      automatic,
      make("small", {}, "This project's new notes go to the agent, which edits files in its folder without asking."),
    ),
    make("label", {}, "Editor", editor),
    make("label", { className: "tick" }, keep, "Keep my login for this project across restarts"),
  ];
  if (!(await ask(site.project ? `${site.project} at ${site.origin}` : site.origin, fields, { yes: "Save" }))) return;
  if (keep.checked || kept) await act(state.session, "login", { keep: keep.checked });
  localStorage.setItem(EDITOR, editor.value);
  byId("notes").replaceChildren();
  update({ notes: state.notes });
  const folder = root.value.trim();
  const folderChanged = folder !== (site.project_root ?? "");
  // Consent is for one project, so it does not go along to another folder unless it is chosen anew.
  const saved = await call("PATCH", "/v1/site", {
    url,
    automatic: automatic.value === site.automatic ? undefined : automatic.value,
    project_root: folderChanged ? folder : undefined,
    shown_root: site.project_root,
  });
  const about = folderChanged ? ` The project is ${saved.project_root ?? "not known"}.` : "";
  const running =
    saved.automatic === "off"
      ? " Automatic mode is off."
      : ` ${AGENTS[saved.automatic]} answers the notes of ${saved.project}.`;
  toast(`Saved.${about}${running}`);
}

export function startProject() {
  byId("project").onclick = guarded(openSettings);
}
