// Wraps the functions that Go declares with snapshot.Func, so that none of them can lose a ref or a secret.
import { takeSecrets } from "./field.js";
import { counter, resume } from "./refs.js";

/** @typedef {import("./refs.js").Lease} Lease */

/**
 * Gives a module whose functions take a lease of refs first, and answer with what Go's Observer must know.
 * @param {Record<string, Function>} module
 */
export function wrap(module) {
  /** @type {Record<string, Function>} */
  const wrapped = {};
  for (const [name, inner] of Object.entries(module)) {
    wrapped[name] = async (/** @type {Lease} */ lease, /** @type {unknown[]} */ ...args) => {
      resume(lease);
      const result = await inner(...args);
      return { result: result ?? undefined, next: counter.next, secrets: takeSecrets() };
    };
  }
  return wrapped;
}
