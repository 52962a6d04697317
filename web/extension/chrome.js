/** The browser's interface for extensions. @type {any} */
export const chrome = /** @type {any} */ (globalThis).chrome;
