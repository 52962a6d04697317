// Reads the props and state of the component that made an element, as short texts.
import { nameOf } from "./findings.js";

const MAX_VALUES = 16;
const MAX_LENGTH = 160;
const SECRET = /passw|pwd|secret|token|api.?key|auth|credential|cookie|session|cvc|cvv|card.?num|^(pin|otp)$/i;

/** @param {any} value @param {number} depth @returns {string} */
function show(value, depth) {
  if (value?.__v_isRef) return show(value.value, depth);
  if (typeof value === "function") return "function";
  if (typeof value === "string") return `"${value.slice(0, MAX_LENGTH)}"`;
  if (typeof value !== "object" || value === null || value instanceof Date) return String(value);
  if (value instanceof Node || value.$$typeof || value.__v_isVNode) return "element";
  const isList = Array.isArray(value);
  if (depth === 0) return isList ? `[${value.length} items]` : "{…}";
  const keys = isList ? Object.keys(value.slice(0, 4)) : Object.keys(value).slice(0, 7);
  const shown = keys
    .slice(0, isList ? 3 : 6)
    .map((key) =>
      isList
        ? show(/** @type {any} */ (value)[key], depth - 1)
        : `${key}: ${field(key, /** @type {any} */ (value)[key], depth - 1)}`,
    );
  if (keys.length > shown.length) shown.push(isList ? `… ${value.length} in all` : "…");
  return isList ? `[${shown.join(", ")}]` : `{${shown.join(", ")}}`;
}

/** @param {string} name @param {any} value @param {number} depth */
const field = (name, value, depth) =>
  SECRET.test(name) && value && typeof value !== "boolean" ? "(hidden)" : show(value, depth);

/** @param {any} values @returns {[string, string][]} */
function listOf(values) {
  const isData = (/** @type {[string, any]} */ [name, value]) =>
    !/^[_$]|^children$/.test(name) &&
    value !== undefined &&
    typeof value !== "function" &&
    !value?.render &&
    !value?.setup &&
    !value?.__file;
  return Object.entries(values ?? {})
    .filter(isData)
    .slice(0, MAX_VALUES)
    .map(([name, value]) => [name, field(name, value, 2).slice(0, MAX_LENGTH)]);
}

/** Hooks have no names, so state is numbered in their order. @param {any} fiber */
function reactState(fiber) {
  if (fiber.stateNode?.isReactComponent) return fiber.memoizedState;
  /** @type {Record<string, unknown>} */
  const state = {};
  for (let hook = fiber.memoizedState, n = 1, seen = 0; hook && seen < 200; hook = hook.next, seen++)
    if (hook.queue?.dispatch) state[n++] = hook.memoizedState;
  return state;
}

/** @param {import("./findings.js").Findings} found @param {any} fiber The current copy of a component's fiber. */
export function addReactComponent(found, fiber) {
  if (fiber?.memoizedProps) addComponent(found, nameOf(fiber.type), fiber.memoizedProps, reactState(fiber));
}

/** @param {import("./findings.js").Findings} found @param {string} name @param {any} props @param {any} state */
export function addComponent(found, name, props, state) {
  try {
    found.instance = { name, props: listOf(props), state: listOf(state) };
  } catch {
    // A getter of the page threw, and the element's place matters more.
  }
}
