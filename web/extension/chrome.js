/**
 * The browser's interface for extensions.
 * @type {any}
 */
export const chrome = Reflect.get(globalThis, "chrome");
