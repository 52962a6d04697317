// Lays each changed screenshot beside its baseline. The pictures are copied here, so that the page holds each only once.

/** @param {HTMLElement} slider */
async function startSlider(slider) {
  const [expected, actual] = slider.previousElementSibling?.querySelectorAll("img") ?? [];
  const stack = /** @type {HTMLElement} */ (slider.querySelector(".stack"));
  const range = /** @type {HTMLInputElement} */ (slider.querySelector("input"));
  await Promise.all([expected.decode(), actual.decode()]);

  // Pictures of different widths shrink by the same factor, so that what has not moved lines up.
  const widest = Math.max(expected.naturalWidth, actual.naturalWidth);
  stack.style.width = `${widest}px`;
  for (const [layer, picture] of Object.entries({ expected, actual })) {
    const copy = /** @type {HTMLImageElement} */ (picture.cloneNode());
    copy.style.width = `${(100 * picture.naturalWidth) / widest}%`;
    stack.querySelector(`.${layer}`)?.append(copy);
  }

  range.addEventListener("input", () => stack.style.setProperty("--split", `${range.value}%`));
  slider.hidden = false;
}

for (const slider of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".slider"))) startSlider(slider);
