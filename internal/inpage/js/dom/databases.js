// IndexedDB, for saved logins, in the form that Playwright's storage state gives it.

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed */
/** @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} SavedRecord */
/** @typedef {Keyed & {name: string, multiEntry: boolean, unique: boolean}} SavedIndex */
/** @typedef {Keyed & {name: string, autoIncrement: boolean, records: SavedRecord[], indexes: SavedIndex[]}} SavedStore */
/** @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase */

/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
/** @type {Record<string, unknown>} */
const SPECIAL = {
  undefined: undefined,
  null: null,
  NaN: Number.NaN,
  Infinity: Infinity,
  "-Infinity": -Infinity,
  "-0": -0,
};

/** @param {IDBRequest} request @returns {Promise<any>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

/** The state of one encoding. `plain` stays true while JSON alone would do. @typedef {{ids: Map<object, number>, plain: boolean, lost: Set<string>}} Encoding */

/**
 * Encodes an array or a plain object. One that has been met before is given by its number.
 * @param {any} container
 * @param {Encoding} encoding
 */
function encodeContainer(container, encoding) {
  if (encoding.ids.has(container)) {
    encoding.plain = false;
    return { ref: encoding.ids.get(container) };
  }
  const id = encoding.ids.size + 1;
  encoding.ids.set(container, id);
  if (Array.isArray(container)) return { a: Array.from(container, (item) => encode(item, encoding)), id };
  return { o: Object.entries(container).map(([key, item]) => ({ k: key, v: encode(item, encoding) })), id };
}

/** Encodes a value of a type that JSON lacks, or gives null if the format lacks it too. @param {any} value */
function encodeBuiltIn(value) {
  if (typeof value === "bigint") return { bi: String(value) };
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };

  const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (!kind) return null;
  const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return { ta: { b: toBase64(bytes), k: kind } };
}

/**
 * @param {any} value
 * @param {Encoding} encoding
 * @returns {any}
 */
function encode(value, encoding) {
  const special = Object.keys(SPECIAL).find((name) => Object.is(SPECIAL[name], value));
  if (special !== undefined) {
    encoding.plain &&= value === null;
    return { v: special };
  }
  if (/^(string|number|boolean)$/.test(typeof value)) return value;
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)
    return encodeContainer(value, encoding);

  encoding.plain = false;
  const encoded = encodeBuiltIn(value);
  if (!encoded) encoding.lost.add(value.constructor.name);
  return encoded ?? { v: "undefined" };
}

/** @param {any} saved @param {Map<number, any>} known @returns {any} */
function decode(saved, known = new Map()) {
  if (typeof saved !== "object" || saved === null) return saved;
  if ("ref" in saved) return known.get(saved.ref);
  if ("v" in saved) return SPECIAL[saved.v];
  if ("bi" in saved) return BigInt(saved.bi);
  if ("d" in saved) return new Date(saved.d);
  if ("r" in saved) return new RegExp(saved.r.p, saved.r.f);
  if ("ab" in saved) return fromBase64(saved.ab.b);
  if ("ta" in saved) return new TYPED_ARRAYS[saved.ta.k](fromBase64(saved.ta.b));
  /** @type {any} */
  const container = saved.a ? [] : {};
  known.set(saved.id, container);
  for (const item of saved.a ?? []) container.push(decode(item, known));
  for (const { k, v } of saved.o ?? [])
    Object.defineProperty(container, k, { value: decode(v, known), enumerable: true, configurable: true });
  return container;
}

/** @param {"key" | "value"} name @param {unknown} value @param {Set<string>} lost */
function field(name, value, lost) {
  const encoding = { ids: new Map(), plain: true, lost };
  const encoded = encode(value, encoding);
  return encoding.plain && value !== null ? { [name]: value } : { [`${name}Encoded`]: encoded };
}

/** @param {IDBObjectStore | IDBIndex} keyed @returns {Keyed} */
function keyPathOf({ keyPath }) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/** @param {IDBObjectStore} store @param {Set<string>} lost @returns {Promise<SavedStore>} */
async function readStore(store, lost) {
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({ name: index.name, ...keyPathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
  /** @type {unknown[][]} */
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = values.map((value, i) => ({
    ...(store.keyPath === null ? field("key", keys[i], lost) : {}),
    ...field("value", value, lost),
  }));
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathOf(store), records, indexes };
}

/** The origin's databases, and the types of the values that cannot be saved, such as a CryptoKey. */
export async function read() {
  /** @type {SavedDatabase[]} */
  const databases = [];
  /** @type {Set<string>} */
  const lost = new Set();
  for (const { name = "" } of await indexedDB.databases()) {
    /** @type {IDBDatabase} */
    const database = await resultOf(indexedDB.open(name));
    const stores = [];
    for (const store of database.objectStoreNames)
      stores.push(await readStore(database.transaction(store).objectStore(store), lost));
    databases.push({ name, version: database.version, stores });
    database.close();
  }
  return { databases: databases.length > 0 ? databases : undefined, lost: [...lost] };
}

/**
 * @param {IDBDatabase} database
 * @param {SavedStore} saved
 */
function writeStore(database, saved) {
  const keyPath = saved.keyPathArray ?? saved.keyPath;
  const store = database.createObjectStore(saved.name, { autoIncrement: saved.autoIncrement, keyPath });
  for (const index of saved.indexes ?? []) {
    store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
  }
  for (const record of saved.records) {
    store.put(record.value ?? decode(record.valueEncoded), record.key ?? decode(record.keyEncoded));
  }
}

/** @param {SavedDatabase[]} databases */
export async function write(databases) {
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const saved of stores) writeStore(opening.result, saved);
    };
    const database = await resultOf(opening);
    database.close();
  }
}
