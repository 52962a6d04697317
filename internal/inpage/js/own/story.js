// Says whether Storybook is done with the story that it shows.

/** The phases that follow a story's play function. Each version has only some of them. */
const ENDED = ["completed", "afterEach", "finished", "errored", "aborted"];

export function isShown() {
  const preview = /** @type {any} */ (window).__STORYBOOK_PREVIEW__;
  if (!preview) return document.readyState === "complete";
  const { type, phase } = preview.currentRender ?? {};
  return type === "docs" || ENDED.includes(phase) || document.body.matches(".sb-show-errordisplay,.sb-show-nopreview");
}
