// The rules on boxes and lines. Each file in the folder of this name is loaded after this one, and adds its rule.

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./scene.js").Block} Block */
/** @typedef {ReturnType<typeof import("./scene.js").buildScene>} Scene */

/**
 * How a defect is reported.
 * @typedef {object} Finding
 * @property {string} name
 * @property {string} kind
 * @property {"warning" | "error"} severity
 * @property {string} message `{it}` and `{other}` stand for the defect's two elements.
 * @property {boolean} [overlaps] Defects of one misplaced box are one issue, whatever it lands on.
 * @property {boolean} [hidesText] The probe must show no text. Otherwise it must show some.
 * @property {boolean} [shared] All its defects are one issue.
 * @property {boolean} [pageOnly] It is no defect inside a frame.
 */

/** `probe` is the place where the pixels must confirm it. @typedef {{finding: Finding, block: Block, other?: Block, probe?: Box}} Defect */

/**
 * @typedef {object} Rule
 * @property {number} order Of issues that are equally severe, those of a lower order come first.
 * @property {boolean} [sweepOnly] It runs only in a sweep of widths.
 * @property {boolean} [once] A sweep runs it at one width only.
 * @property {(scene: Scene) => Defect[]} find
 */

/** Of each rule, so that one which finds much does not crowd out the others. */
const MAX_DEFECTS = 200;

/** @type {Rule[]} */
const rules = [];

/** @param {Rule} rule */
export function addRule(rule) {
  rules.push(rule);
  rules.sort((a, b) => a.order - b.order);
}

/** @param {Scene} scene @param {boolean} sweeping @param {boolean} whole */
export function findDefects(scene, sweeping, whole) {
  const all = rules
    .filter((rule) => (sweeping || !rule.sweepOnly) && (whole || !rule.once))
    .flatMap((rule) =>
      rule
        .find(scene)
        .slice(0, MAX_DEFECTS)
        .map((defect) => ({ ...defect, once: rule.once })),
    );
  // Of two findings on one box, that which names its container says more, and holds at more widths.
  const contained = new Set(
    all.filter(({ finding, other }) => other && finding.kind === "overflow").map(({ block }) => block),
  );
  return all.filter(({ finding, block }) => !(finding.pageOnly && contained.has(block)));
}
