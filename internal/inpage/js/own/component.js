// Reads the props and state of the component that made an element, as short texts.
import { nameOf } from "./findings.js";

const MAX_VALUES = 16;
const MAX_LENGTH = 160;
const MAX_ITEMS = 3;
const MAX_FIELDS = 6;
const MAX_HOOKS = 200;
const SECRET = /passw|pwd|secret|token|api.?key|auth|credential|cookie|session|cvc|cvv|card.?num|^(pin|otp)$/i;

/** @param {any} value @param {number} depth How many levels to open. @returns {string} */
function show(value, depth) {
  if (value?.__v_isRef) return show(value.value, depth);
  if (typeof value === "function") return "function";
  if (typeof value === "string") return `"${value.slice(0, MAX_LENGTH)}"`;
  if (typeof value !== "object" || value === null || value instanceof Date) return String(value);
  if (value instanceof Node || value.$$typeof || value.__v_isVNode) return "element";
  return Array.isArray(value) ? showList(value, depth) : showObject(value, depth);
}

/** @param {any[]} list @param {number} depth */
function showList(list, depth) {
  if (depth === 0) return `[${list.length} items]`;

  const shown = list.slice(0, MAX_ITEMS).map((item) => show(item, depth - 1));
  if (list.length > MAX_ITEMS) shown.push(`… ${list.length} in all`);
  return `[${shown.join(", ")}]`;
}

/** @param {any} object @param {number} depth */
function showObject(object, depth) {
  if (depth === 0) return "{…}";

  const names = Object.keys(object);
  const shown = names.slice(0, MAX_FIELDS).map((name) => `${name}: ${showField(name, object[name], depth - 1)}`);
  if (names.length > MAX_FIELDS) shown.push("…");
  return `{${shown.join(", ")}}`;
}

/** @param {string} name @param {any} value @param {number} depth */
function showField(name, value, depth) {
  const mayBeSecret = SECRET.test(name) && value && typeof value !== "boolean";
  return mayBeSecret ? "(hidden)" : show(value, depth);
}

/** @param {[string, any]} entry */
function isData([name, value]) {
  const isInternal = /^[_$]|^children$/.test(name);
  if (isInternal || value === undefined || typeof value === "function") return false;
  const isComponent = value?.render || value?.setup || value?.__file;
  return !isComponent;
}

/** @param {any} values @returns {[string, string][]} */
function listOf(values) {
  return Object.entries(values ?? {})
    .filter(isData)
    .slice(0, MAX_VALUES)
    .map(([name, value]) => [name, showField(name, value, 2).slice(0, MAX_LENGTH)]);
}

/** Hooks have no names, so state is numbered in their order. @param {any} fiber */
function reactState(fiber) {
  if (fiber.stateNode?.isReactComponent) return fiber.memoizedState;

  /** @type {Record<string, unknown>} */
  const state = {};
  let number = 0;
  let hook = fiber.memoizedState;
  for (let i = 0; hook && i < MAX_HOOKS; i++) {
    const holdsState = hook.queue?.dispatch;
    if (holdsState) {
      number++;
      state[number] = hook.memoizedState;
    }
    hook = hook.next;
  }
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
