// Each move is one thing that a person does, written once as Sightline's steps and once as Playwright's calls.
// Playwright gets the calls that its manual gives for the job, and is told what a script's author would know,
// such as whether a list must be searched.

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{steps: object[], play: (page: Page) => Promise<unknown>}} Move */

/**
 * Reads a target as Sightline does: role "name", text=words, or a selector.
 * @param {Page} page @param {string} target
 */
function locate(page, target) {
  const named = /^(\w+) "(.*)"$/.exec(target);
  if (named) return page.getByRole(/** @type {"button"} */ (named[1]), { name: named[2] });
  if (target.startsWith("text=")) return page.getByText(target.slice("text=".length), { exact: true });
  return page.locator(target);
}

/**
 * @param {string} target @param {string[]} labels
 * @param {{search?: boolean, opener?: string}} [hints] opener is what Playwright clicks, if not the target.
 * @returns {Move}
 */
export function select(target, labels, { search = false, opener = target } = {}) {
  async function play(/** @type {Page} */ page) {
    for (const [index, label] of labels.entries()) {
      const option = page.getByText(label, { exact: true }).filter({ visible: true }).last();
      if (index > 0) await page.waitForTimeout(400); // some lists close after a choice, and some do not
      if (index === 0 || !(await option.isVisible())) await locate(page, opener).click();
      if (search) await page.keyboard.type(label);
      await option.click();
    }
  }
  return { steps: [{ action: "select", target, value: labels }], play };
}

/** @param {string} target @param {string} text @returns {Move} */
export function type(target, text) {
  return { steps: [{ action: "type", target, text }], play: (page) => locate(page, target).fill(text) };
}

/** @param {string} frame @param {string} text @returns {Move} */
export function typeInFrame(frame, text) {
  return { ...type(frame, text), play: (page) => page.frameLocator(frame).locator("body").fill(text) };
}

/** A field made of parts. @param {string} target @param {string} text @param {string} keys @returns {Move} */
export function typeInParts(target, text, keys) {
  async function play(/** @type {Page} */ page) {
    await locate(page, target).getByRole("spinbutton").first().click();
    await page.keyboard.type(keys);
  }
  return { ...type(target, text), play };
}

/** @param {string} target @param {number} from @param {number} to @returns {Move} */
export function slide(target, from, to) {
  async function play(/** @type {Page} */ page) {
    await locate(page, target).focus();
    for (let step = 0; step < Math.abs(to - from); step++)
      await page.keyboard.press(to > from ? "ArrowRight" : "ArrowLeft");
  }
  return { ...type(target, String(to)), play };
}

/** @param {string} target @param {number} [count] @returns {Move} */
export function click(target, count = 1) {
  return {
    steps: [{ action: "click", target, count }],
    play: (page) => locate(page, target).click({ clickCount: count }),
  };
}

/** @param {string} key @returns {Move} */
export function press(key) {
  return { steps: [{ action: "press", key }], play: (page) => page.keyboard.press(key) };
}

/** @param {string} target @param {string} to @returns {Move} */
export function drag(target, to) {
  const play = (/** @type {Page} */ page) => locate(page, target).dragTo(locate(page, to), { steps: 10 });
  return { steps: [{ action: "drag", target, to }], play };
}
