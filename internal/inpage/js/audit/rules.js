// The rules on boxes and lines. Each file in the folder of this name is loaded after this one, and adds its rule.

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./scene.js").Block} Block */
/** @typedef {import("./scene.js").Run} Run */
/** @typedef {import("./scene.js").Scene} Scene */

/**
 * How a defect is reported.
 * @typedef {object} Finding
 * @property {string} name
 * @property {string} kind
 * @property {"warning" | "error"} severity
 * @property {string} message `{it}` and `{other}` stand for the defect's two elements. Users store it, as the key.
 * @property {string} [detail] It follows the message, and is no part of the key.
 * @property {boolean} [overlaps] Defects of one misplaced box are one issue, whatever it lands on.
 * @property {boolean} [hidesText] The probe must show no text. Otherwise it must show some.
 * @property {boolean} [shared] All its defects are one issue.
 * @property {boolean} [pageOnly] It is no defect inside a frame.
 */

/**
 * @typedef {object} Defect
 * @property {Finding} finding
 * @property {Block} block
 * @property {Block} [other]
 * @property {Box} [probe] The place where the pixels must confirm it.
 * @property {boolean} [once] As its rule says.
 */

/**
 * @typedef {object} Rule
 * @property {number} order Of issues that are equally severe, those of a lower order come first.
 * @property {boolean} [sweepOnly] It runs only in a sweep of widths.
 * @property {boolean} [once] A sweep runs it at one width only.
 * @property {boolean} [ofViewport] It judges the page against the viewport, which no pane's scrolling changes.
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

/** What an unrolled pane holds lies over whatever follows the pane, which nobody will ever see. @param {Defect} defect */
function crossesPanes({ finding, block, other }) {
  return Boolean(finding.overlaps) && block.pane !== other?.pane;
}

/** @param {Rule} rule @param {Scene} scene @returns {Defect[]} */
function defectsOf(rule, scene) {
  let defects = rule.find(scene);
  if (scene.unrolled) defects = defects.filter((defect) => !crossesPanes(defect));
  return defects.slice(0, MAX_DEFECTS).map((defect) => ({ ...defect, once: rule.once }));
}

/** @param {Scene} scene @param {boolean} sweeping @param {boolean} whole */
export function findDefects(scene, sweeping, whole) {
  /** @param {Rule} rule */
  function applies(rule) {
    if (rule.sweepOnly && !sweeping) return false;
    if (rule.once && !whole) return false;
    return !(rule.ofViewport && scene.unrolled);
  }
  const defects = rules.filter(applies).flatMap((rule) => defectsOf(rule, scene));

  // Of two findings on one box, that which names its container says more, and holds at more widths.
  const outOfContainers = defects.filter(({ finding, other }) => other && finding.kind === "overflow");
  const reported = new Set(outOfContainers.map(({ block }) => block));
  return defects.filter(({ finding, block }) => !(finding.pageOnly && reported.has(block)));
}
