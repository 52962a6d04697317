// Reads what frameworks leave on an element. It runs in the page's own world, so Go trusts none of it.

/**
 * One place that made the element, or a component around it. The element's own comes first.
 * @typedef {object} Site
 * @property {string} via
 * @property {number[]} [stacks] Indexes of Errors, to be tried in order.
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column] From 1.
 * @property {string} [component] The component whose source holds this place.
 * @property {{tag: string, line: number}[]} [peers] Elements from the same file, by which a shift of all its lines shows.
 * @property {number} [up] For a component that has a host element, how many ancestors above that is.
 * @property {boolean} [call] Whether a component's tag stands there, not the element's.
 */

const MOST_SITES = 20;
const LONGEST_WALK = 5000;

/** @param {any} element */
export function hints(element) {
  /** Errors and functions, which Go asks V8 about. @type {any} */
  const result = { __proto__: null };
  let kept = 0;
  const found = {
    framework: "",
    production: false,
    component: "",
    file: "",
    /** @type {Site[]} */
    sites: [],
    /** @type {{event: string, place: number}[]} */
    handlers: [],
  };
  /** @param {unknown} object */
  const keep = (object) => {
    result[kept] = object;
    return kept++;
  };
  /** @param {Site} site */
  const addSite = (site) => {
    found.sites[found.sites.length] = site;
  };
  /** @param {string} event @param {any} handler */
  const addHandler = (event, handler) => {
    const callback = Array.isArray(handler) ? handler[0] : handler;
    if (typeof callback === "function" && found.handlers.length < 12)
      found.handlers[found.handlers.length] = { event, place: keep(callback) };
  };
  /** @param {any} props */
  const addProps = (props) => {
    for (const name in props ?? {})
      if (/^on[A-Z]/.test(name)) addHandler(name.slice(2).toLowerCase().replace("doubleclick", "dblclick"), props[name]);
  };
  /** @param {any} node @param {string} prefix */
  const expando = (node, prefix) => {
    for (const key of Object.keys(node)) if (key.startsWith(prefix)) return node[key];
  };
  /** @param {any} type @returns {string} */
  const nameOf = (type) =>
    type?.displayName || type?.name || type?.__name || (type?.render || type?.type ? nameOf(type.render ?? type.type) : "");

  function plugins() {
    const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? element[name];
    const inspector = attribute("data-v-inspector") ?? element.__vnode?.props?.__v_inspector;
    for (const [text, base] of [
      [attribute("data-insp-path"), 0],
      [inspector, 0],
      [attribute("data-locatorjs"), 1],
      [attribute("data-source-loc"), 0],
    ]) {
      const parts = /^(?:(.*?):)?(\d+):(\d+)(?::[\w.$-]+)?$/.exec(typeof text === "string" ? text : "");
      if (parts)
        addSite({
          via: "attribute",
          file: parts[1] ?? attribute("data-source-file"),
          line: Number(parts[2]),
          column: Number(parts[3]) + base,
        });
    }
    const file = attribute("data-source-file");
    if (file && attribute("data-source-line")) addSite({ via: "attribute", file, line: Number(attribute("data-source-line")) });
    found.file = file ?? "";
  }

  function react() {
    const attached = expando(element, "__reactFiber$");
    if (!attached) return false;
    const current = currentFibers(attached);
    const fiber = current.get(attached) ?? attached;
    found.framework = "react";
    found.production = !("_debugOwner" in fiber);
    addProps(fiber.memoizedProps);
    const made = /** @type {any} */ (window)[Symbol.for("sightline.made")];
    for (let at = fiber; at && !found.production && found.sites.length < MOST_SITES; at = at._debugOwner ?? at.owner) {
      at = current.get(at) ?? at;
      const owner = at._debugOwner ?? at.owner;
      const stacks = [];
      const errors = (at.memoizedProps && made?.get(at.memoizedProps)) || [at._debugStack ?? at.debugStack];
      for (let i = 0; i < errors.length; i++) if (errors[i]) stacks[stacks.length] = keep(errors[i]);
      const source = stacks.length === 0 ? at._debugSource : undefined;
      const component = nameOf(owner?.type) || owner?.name;
      addSite({
        via: "react",
        stacks,
        component,
        call: at !== fiber,
        file: source?.fileName,
        line: source?.lineNumber,
        column: source?.columnNumber,
      });
    }
    return true;
  }

  function vue() {
    let holder = element;
    while (holder && !holder.__vnode && !holder.__vue_app__) holder = holder.parentElement;
    if (!holder) return false;
    found.framework = "vue";
    found.production = !holder.__vnode && !holder.firstElementChild?.__vnode;
    let own = element.__vnode;
    for (let i = 0; own?.component && i < LONGEST_WALK; i++) own = own.component.subTree;
    addProps(own?.props);
    /** @param {any} instance */
    const component = (instance) =>
      nameOf({ name: instance?.type.name ?? instance?.type.__name }) || /([^/]+)\.vue$/.exec(instance?.type.__file ?? "")?.[1];
    // For slot content, ctx is the component that wrote it, and the parent is only the one that shows it.
    const writer = (own ?? holder.__vnode)?.ctx ?? holder.__vueParentComponent;
    found.file ||= writer?.type.__file ?? "";
    found.component = component(writer) ?? "";
    for (let at = own ?? writer?.vnode, i = 0; at && i < MOST_SITES; at = (at.ctx ?? at.component?.parent)?.vnode, i++) {
      const stacks = at.__sightline_made ? [keep(at.__sightline_made)] : [];
      if (own || stacks.length > 0) addSite({ via: "vue", stacks, component: component(at.ctx), call: at !== own });
    }
    return true;
  }

  function svelte() {
    const meta = element.__svelte_meta;
    if (!meta) return false;
    found.framework = "svelte";
    // Svelte 4 counts lines from 0, and marks its records with a character offset.
    const base = "char" in meta.loc ? 1 : 0;
    /** @param {string} file */
    const component = (file) => /([^/]+)\.svelte$/.exec(file)?.[1];
    const all = [element, ...document.querySelectorAll("body *")].slice(0, LONGEST_WALK);
    /** @param {string} file */
    const peers = (file) => {
      const byLine = new Map();
      for (const { localName: tag, __svelte_meta: other } of all)
        if (other?.loc?.file === file && byLine.size < 20) byLine.set(other.loc.line, { tag, line: other.loc.line + base });
      return [...byLine.values()];
    };
    addSite({
      via: "svelte",
      peers: peers(meta.loc.file),
      file: meta.loc.file,
      line: meta.loc.line + base,
      column: meta.loc.column + 1,
      component: component(meta.loc.file),
    });
    found.file ||= meta.loc.file;
    for (let at = meta.parent, i = 0; at && i < LONGEST_WALK && found.sites.length < MOST_SITES; at = at.parent, i++) {
      if (at.type === "component")
        addSite({
          via: "svelte",
          peers: peers(at.file),
          file: at.file,
          line: at.line,
          column: at.column + 1,
          component: component(at.file),
          call: true,
        });
    }
    return true;
  }

  function preact() {
    let root = element;
    while (root && !root.__k) root = root.parentElement;
    /** @param {any} vnode @returns {any} */
    const search = (vnode) => {
      if (typeof vnode?.type === "string" && vnode.__e === element) return vnode;
      if (typeof vnode?.type === "string" && !vnode.__e?.contains(element)) return null;
      for (const child of vnode?.__k ?? []) {
        const match = search(child);
        if (match) return match;
      }
    };
    const own = root && search(root.__k);
    if (!own) return false;
    found.framework = "preact";
    found.production = !preactSource(own) && !root.__k.__k?.[0]?.__source;
    addProps(own.props);
    for (let at = own, i = 0; at && i < 200 && found.sites.length < MOST_SITES; at = at.__, i++) {
      const source = (at === own || typeof at.type === "function") && preactSource(at);
      if (!source) continue;
      let owner = at.__;
      for (let j = 0; j < 200 && owner && (typeof owner.type !== "function" || !owner.__source); j++) owner = owner.__;
      const { fileName: file, lineNumber: line, columnNumber: column } = source;
      addSite({ via: "preact", file, line, column, component: nameOf((at.__o ?? owner)?.type), call: at !== own });
    }
    return true;
  }

  function angular() {
    if (!element.closest("[ng-version]")) return false;
    const { ng } = /** @type {any} */ (window);
    found.framework = "angular";
    found.production = !ng?.getOwningComponent;
    if (found.production) return true;
    /** @param {any} component */
    const about = (component) => component?.constructor.ɵcmp?.debugInfo;
    let owner = ng.getOwningComponent(element);
    found.component = about(owner ?? ng.getComponent(element))?.className ?? "";
    found.file ||= about(owner ?? ng.getComponent(element))?.filePath ?? "";
    for (let at = element.parentElement, up = 1; at && owner && found.sites.length < MOST_SITES; at = at.parentElement, up++) {
      if (ng.getComponent(at) !== owner) continue;
      owner = ng.getOwningComponent(at);
      if (about(owner)?.filePath)
        addSite({ via: "angular", up, file: about(owner).filePath, component: about(owner).className, call: true });
    }
    for (const { name, callback, type } of ng.getListeners(element)) if (type === "dom") addHandler(name, callback);
    return true;
  }

  function delegated() {
    for (const key of Object.keys(element)) {
      const event = /^(?:\$\$|__)([a-z]+)$/.exec(key)?.[1];
      if (event) addHandler(event, element[key]);
    }
    for (const symbol of Object.getOwnPropertySymbols(element)) {
      if (symbol.description === "events") for (const event in element[symbol]) addHandler(event, element[symbol][event]);
    }
    const events = /** @type {any} */ (window).jQuery?._data?.(element, "events");
    for (const event in events ?? {}) addHandler(event, events[event][0]?.handler);
  }

  /** These leave nothing on an element, but announce themselves to the page. */
  function announced() {
    if ("Solid$$" in window || "_$DX_DELEGATE" in document) {
      found.framework = "solid";
      found.production = !("Solid$$" in window);
    } else if ("__svelte" in window && ![...document.querySelectorAll("body *")].some((other) => "__svelte_meta" in other)) {
      found.framework = "svelte";
      found.production = true;
    }
  }

  for (const read of [plugins, () => react() || svelte() || vue() || angular() || preact() || announced(), delegated]) {
    try {
      read();
    } catch {
      // A framework's internals differ from what is expected, and the other readers may still know.
    }
  }
  result.json = encode(found);
  return result;
}

/**
 * React keeps two copies of a fiber, and an element or an owner may point at the outdated one. Only the way down from the root tells.
 * @param {any} fiber
 * @returns {Map<any, any>} The current copy of the fiber and of each ancestor, under both copies.
 */
function currentFibers(fiber) {
  const path = [];
  for (let at = fiber; at && path.length < LONGEST_WALK; at = at.return) path[path.length] = at;
  const current = new Map();
  let budget = 100 * LONGEST_WALK;
  let at = path[path.length - 1].stateNode?.current;
  for (let i = path.length - 2; at && i >= 0; i--) {
    at = at.child;
    while (at && at !== path[i] && at !== path[i].alternate) at = budget-- > 0 && at.sibling;
    if (at) current.set(at, at).set(at.alternate, at);
  }
  return current;
}

/** Preact copies a vnode that is rendered again, without its source. The original is still in an ancestor's props. @param {any} vnode */
function preactSource(vnode) {
  let budget = LONGEST_WALK;
  /** @param {any} value @returns {any} */
  const search = (value) => {
    if (budget-- < 0 || !value || typeof value !== "object") return;
    if (value.props === vnode.props && value.__source) return value.__source;
    for (const inner of Array.isArray(value) ? value : "__k" in value ? Object.values(value.props ?? {}) : []) {
      const source = search(inner);
      if (source) return source;
    }
  };
  let source = vnode.__source;
  for (let at = vnode.__; at && !source && budget > 0; at = at.__) source = search(at);
  return source;
}

/** JSON, without the page's JSON object, which the page may have replaced. @param {any} value @returns {string} */
function encode(value) {
  if (typeof value === "number") return value - value === 0 ? `${value}` : "0";
  if (typeof value === "boolean") return `${value}`;
  if (typeof value === "string")
    return `"${value.slice(0, 1000).replace(/[^ !#-[\]-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
  if (typeof value !== "object" || value === null) return "null";
  const isList = Array.isArray(value);
  let members = "";
  for (const key of Object.keys(value)) members += `${members ? "," : ""}${isList ? "" : `"${key}":`}${encode(value[key])}`;
  return isList ? `[${members}]` : `{${members}}`;
}
