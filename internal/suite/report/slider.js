// Lays each changed screenshot over its baseline. The pictures are copied here, so that the page holds each only once.
for (const slider of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".slider"))) {
  const range = /** @type {HTMLInputElement} */ (slider.querySelector("input"));
  const [expected, actual] = slider.previousElementSibling?.querySelectorAll("img") ?? [];
  if (!expected || !actual) continue;
  range.before(actual.cloneNode(), expected.cloneNode());
  range.addEventListener("input", () => slider.style.setProperty("--split", `${range.value}%`));
  slider.hidden = false;
}
