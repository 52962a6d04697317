// Runs axe-core, which Go has put into this world, on one document.
import { takeSecrets } from "../dom/field.js";
import { counter, resume } from "../dom/refs.js";
import { metrics } from "../pick/capture.js";
import { about, buildOf, framesIn } from "./audit.js";
import { blockOf, buildScene } from "./scene.js";

const MOST_OF_A_RULE = 200;

/** @returns {typeof import("axe-core")} */
const axe = () => Reflect.get(globalThis, "axe");

export function hasAxe() {
  return typeof axe()?.run === "function";
}

/** @param {Element} element @param {string} rule @param {string} severity @param {string} message */
export function barrier(element, rule, severity, message) {
  const block = blockOf(element);
  // A page without landmarks is one cause, however many parts it has.
  const shared = rule === "region";
  const finding = { kind: "accessibility", severity, message, rule, shared };
  const subject = about(block);
  // The ids of rows differ by a number at their end.
  const build = buildOf(block).replace(/\d+(?=,|$)/g, "");
  return { finding, ...subject, group: shared ? rule : `${rule} ${build || subject.ref}` };
}

/** @param {{next: number[]}} request */
export async function find({ next }) {
  // A frame or a story is a part of a page, and needs no title, language or landmarks of its own.
  const isPart = window !== top || document.getElementById("storybook-root") !== null;
  const { violations } = await axe().run(isPart ? (document.body ?? document) : document, {
    iframes: false,
    elementRef: true,
    selectors: false,
    preload: false,
    resultTypes: ["violations"],
    // The audit's own rule of contrast also judges text on pictures and gradients.
    rules: { "color-contrast": { enabled: false }, region: { enabled: !isPart } },
  });
  resume(next);
  const defects = violations.flatMap(({ id, help, tags, nodes }) => {
    const severity = tags.some((tag) => /^wcag\d+a+$/.test(tag)) ? "error" : "warning";
    return nodes
      .slice(0, MOST_OF_A_RULE)
      .flatMap(({ element }) => (element ? [barrier(element, id, severity, `{it}: ${help}`)] : []));
  });
  return { defects, frames: framesIn(buildScene()), ...metrics(), next: counter.next, secrets: takeSecrets() };
}
