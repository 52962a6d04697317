// Says how Storybook is getting on with the story that it shows.

/** The phases that follow a story's play function. Each version has only some of them. */
const ENDED_PHASES = ["completed", "afterEach", "finished", "errored", "aborted"];
/** Storybook's events for a story that could not be drawn or played. Each carries the error, or a list of them. */
const FAILURE_EVENTS = [
  "playFunctionThrewException",
  "unhandledErrorsWhilePlaying",
  "storyThrewException",
  "storyErrored",
];

const global = /** @type {any} */ (window);

/** Why the story failed, or "". */
function failure() {
  const channel = global.__STORYBOOK_ADDONS_CHANNEL__ ?? global.__STORYBOOK_PREVIEW__?.channel;
  for (const event of FAILURE_EVENTS) {
    const [error] = (channel?.last?.(event) ?? []).flat();
    if (error) return String(error.message ?? error.title ?? event);
  }
  if (document.body?.matches(".sb-show-errordisplay")) {
    return document.getElementById("error-message")?.textContent?.trim() || "Storybook shows an error";
  }
  if (document.body?.matches(".sb-show-nopreview")) return "Storybook has no such story";
  return global.__STORYBOOK_PREVIEW__?.currentRender?.phase === "errored" ? "it threw an exception" : "";
}

function hasEnded() {
  const preview = global.__STORYBOOK_PREVIEW__;
  if (!preview) return document.readyState === "complete";
  const { type, phase } = preview.currentRender ?? {};
  return type === "docs" || ENDED_PHASES.includes(phase);
}

export function state() {
  return { ended: hasEnded(), failure: failure() };
}
