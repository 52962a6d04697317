// Runs axe-core, which Go has put into this world, on one document.
import { metrics } from "../pick/capture.js";
import { blockOf, buildScene } from "./scene.js";
import { about, buildOf, framesIn } from "./subjects.js";

/** @typedef {{element: Element, rule: string, severity: string, message: string}} Barrier */

const MAX_ELEMENTS_OF_A_RULE = 200;
const WCAG_LEVEL = /^wcag\d+a+$/;

/** @returns {typeof import("axe-core")} */
const axe = () => Reflect.get(globalThis, "axe");

export function hasAxe() {
  return typeof axe()?.run === "function";
}

/** @param {Barrier} barrier @param {import("./scene.js").Block} block */
function aboutBarrier({ rule, severity, message }, block) {
  const subject = about(block);
  // A page without landmarks is one cause, however many parts it has.
  const shared = rule === "region";
  // The ids of rows differ by a number at their end.
  const build = buildOf(block).replace(/\d+(?=,|$)/g, "");
  const group = shared ? rule : `${rule} ${build || subject.ref}`;
  return { ...subject, group, finding: { kind: "accessibility", severity, message, rule, shared } };
}

/** The answer to Go, for the barriers of one document. @param {Barrier[]} barriers */
export function sceneOfBarriers(barriers) {
  const scene = buildScene();
  const blocks = new Map(scene.blocks.map((block) => [block.element, block]));
  const defects = barriers.map((barrier) => {
    const pane = blocks.get(barrier.element)?.pane ?? null;
    return aboutBarrier(barrier, { ...blockOf(barrier.element), pane });
  });
  return { defects, frames: framesIn(scene), ...metrics() };
}

/**
 * A frame that forbids scripts fires no timers, not even this world's, and axe-core yields to one between its rules.
 * @template T
 * @param {() => Promise<T>} work
 */
async function withWorkingTimers(work) {
  if (!matchMedia("(scripting: none)").matches) return work();

  const original = globalThis.setTimeout;
  /** @param {() => void} callback @param {number} [delay] */
  function runAtOnce(callback, delay) {
    // A timer with a delay is a time limit, which may as well never come.
    if (!delay) Promise.resolve().then(callback);
    return 0;
  }
  Reflect.set(globalThis, "setTimeout", runAtOnce);
  try {
    return await work();
  } finally {
    Reflect.set(globalThis, "setTimeout", original);
  }
}

function runAxe() {
  // A frame or a story is a part of a page, and needs no title, language or landmarks of its own.
  const isPart = window !== top || document.getElementById("storybook-root") !== null;
  return axe().run(isPart ? (document.body ?? document) : document, {
    iframes: false,
    elementRef: true,
    selectors: false,
    preload: false,
    resultTypes: ["violations"],
    // The audit's own rule of contrast also judges text on pictures and gradients.
    rules: { "color-contrast": { enabled: false }, region: { enabled: !isPart } },
  });
}

export async function find() {
  // A document that was opened and never written has nothing to judge.
  if (!document.documentElement) return sceneOfBarriers([]);

  const { violations } = await withWorkingTimers(runAxe);
  /** @type {Barrier[]} */
  const barriers = [];
  for (const { id, help, tags, nodes } of violations) {
    const severity = tags.some((tag) => WCAG_LEVEL.test(tag)) ? "error" : "warning";
    for (const { element } of nodes.slice(0, MAX_ELEMENTS_OF_A_RULE)) {
      if (element) barriers.push({ element, rule: id, severity, message: `{it}: ${help}` });
    }
  }
  return sceneOfBarriers(barriers);
}
