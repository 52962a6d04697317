// Reads the vnodes of Vue 3 and Vue 2.
import { addComponent } from "./component.js";
import { addHandler, addProps, addSite, keep, MAX_SITES, MAX_WALK } from "./findings.js";

/** @typedef {import("./findings.js").Findings} Findings */

const MAX_DEPTH = 200;

/** Only a development build puts vnodes on elements. @param {any} holder */
function isInDevelopment(holder) {
  return Boolean(holder.__vnode || holder.firstElementChild?.__vnode);
}

/** @param {any} element @param {Findings} found */
export function readVue(element, found) {
  let holder = element;
  while (holder && !holder.__vnode && !holder.__vue_app__) holder = holder.parentElement;
  // A mount point gets its vnodes only when the app has taken over the server's markup.
  if (!holder?.__vnode && !holder?._vnode) return false;

  found.framework = "vue";
  // A built app beside one in development is a library's widget, which must not be matched with the project's files.
  const apps = [holder, ...document.querySelectorAll("[data-v-app]")];
  found.production = !apps.some(isInDevelopment);

  let own = element.__vnode;
  for (let i = 0; own?.component && i < MAX_WALK; i++) own = own.component.subTree;
  found.foreign = !own && !found.production;
  addProps(found, own?.props);

  // For slot content, ctx is the component that wrote it, and the parent is only the one that shows it.
  const writer = (own ?? holder.__vnode)?.ctx ?? holder.__vueParentComponent;
  found.file ||= fileOf(writer?.type);
  found.component = componentName(writer?.type);
  if (writer) {
    const state = { ...writer.data, ...writer.devtoolsRawSetupState };
    addComponent(found, found.component, writer.props, state);
  }

  let vnode = own ?? writer?.vnode;
  for (let i = 0; vnode && i < MAX_SITES; i++) {
    addPlaceOf(found, vnode, vnode !== own);
    const owner = vnode.ctx ?? vnode.component?.parent;
    vnode = owner?.vnode;
  }
  return true;
}

/** @param {Findings} found @param {any} vnode @param {boolean} isCall */
function addPlaceOf(found, vnode, isCall) {
  const made = vnode.__sightline_made;
  const site = {
    via: "vue",
    stacks: made ? [keep(found, made)] : [],
    component: componentName(vnode.ctx?.type),
    call: isCall,
  };
  if (!isCall) {
    addSite(found, site);
    return;
  }

  // Where no map leads from a stack to the tag, it is looked for by its name.
  addSite(found, {
    ...site,
    file: fileOf(vnode.ctx?.type),
    names: [componentName(vnode.type)],
    values: plainValues(vnode.props),
  });
}

/**
 * Vue 2 marks only the root element of each component.
 * @param {any} element @param {Findings} found
 */
export function readVue2(element, found) {
  let holder = element;
  while (holder && !holder.__vue__) holder = holder.parentElement;
  if (!holder) return false;
  found.framework = "vue";

  let instance = holder.__vue__;
  for (let i = 0; instance._vnode?.componentInstance && i < MAX_WALK; i++) instance = instance._vnode.componentInstance;
  const own = vnodeOf(element, instance._vnode, 0);
  const writer = own?.context ?? instance;

  found.production = instance._renderProxy === instance; // only a development build renders through a Proxy
  found.foreign = !own;
  found.file ||= fileOf(writer.$options);
  found.component = componentName(writer.$options);
  addComponent(found, found.component, writer.$props, writer.$data);

  const listeners = own?.data?.on ?? {};
  for (const event in listeners) addHandler(found, event, listeners[event].fns);

  let use = writer.$vnode;
  for (let i = 0; use?.context && i < MAX_SITES; i++) {
    addVue2Use(found, use);
    use = use.context.$vnode;
  }
  return true;
}

/** @param {Findings} found @param {any} use The vnode of a component's tag. */
function addVue2Use(found, use) {
  const { tag, propsData } = use.componentOptions;
  addSite(found, {
    via: "vue",
    call: true,
    file: fileOf(use.context.$options),
    component: componentName(use.context.$options),
    names: [tag ?? "", componentName(use.componentInstance?.$options)],
    values: plainValues({ ...propsData, ...use.data?.attrs, class: use.data?.staticClass }),
  });
}

/** @param {any} element @param {any} vnode @param {number} depth @returns {any} */
function vnodeOf(element, vnode, depth) {
  if (!vnode?.elm?.contains?.(element) || depth > MAX_DEPTH) return null;
  if (vnode.componentInstance) return vnodeOf(element, vnode.componentInstance._vnode, depth + 1);
  if (vnode.elm === element) return vnode;

  for (const child of vnode.children ?? []) {
    const match = vnodeOf(element, child, depth + 1);
    if (match) return match;
  }
}

/** @param {any} options @returns {string} */
function componentName(options) {
  return options?.name || options?.__name || /([^/]+)\.vue$/.exec(options?.__file ?? "")?.[1] || "";
}

/** @param {any} props */
function plainValues(props) {
  const values = Object.values(props ?? {}).filter((value) => typeof value === "string" && value.length <= 200);
  return values.slice(0, 12);
}

/**
 * A published library keeps only a file's last name, which an app's own file may share.
 * @param {any} options @returns {string}
 */
function fileOf(options) {
  return /[/\\]/.test(options?.__file ?? "") ? options.__file : "";
}
