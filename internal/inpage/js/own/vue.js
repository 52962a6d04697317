// Reads the vnodes of Vue 3 and Vue 2.
import { addComponent } from "./component.js";
import { addHandler, addProps, addSite, keep } from "./findings.js";

const MAX_WALK = 5000;
const MAX_SITES = 20;

/** Only a development build puts vnodes on elements. @param {any} holder */
const isInDevelopment = (holder) => Boolean(holder.__vnode || holder.firstElementChild?.__vnode);

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readVue(element, found) {
  let holder = element;
  while (holder && !holder.__vnode && !holder.__vue_app__) holder = holder.parentElement;
  // A mount point gets its vnodes only when the app has taken over the server's markup.
  if (!holder || (!holder.__vnode && !holder._vnode)) return false;
  found.framework = "vue";
  // A built app beside one in development is a library's widget, which must not be matched with the project's files.
  found.production = !isInDevelopment(holder) && ![...document.querySelectorAll("[data-v-app]")].some(isInDevelopment);
  let own = element.__vnode;
  for (let i = 0; own?.component && i < MAX_WALK; i++) own = own.component.subTree;
  addProps(found, own?.props);
  // For slot content, ctx is the component that wrote it, and the parent is only the one that shows it.
  const writer = (own ?? holder.__vnode)?.ctx ?? holder.__vueParentComponent;
  found.file ||= fileOf(writer?.type);
  found.component = componentName(writer?.type);
  if (writer) addComponent(found, found.component, writer.props, { ...writer.data, ...writer.devtoolsRawSetupState });
  found.foreign = !own && !found.production;
  for (let at = own ?? writer?.vnode, i = 0; at && i < MAX_SITES; at = (at.ctx ?? at.component?.parent)?.vnode, i++) {
    const stacks = at.__sightline_made ? [keep(found, at.__sightline_made)] : [];
    // Where no map leads from a stack to the tag, it is looked for by its name.
    const use =
      at === own ? {} : { file: fileOf(at.ctx?.type), names: [componentName(at.type)], values: plainValues(at.props) };
    addSite(found, { via: "vue", stacks, component: componentName(at.ctx?.type), call: at !== own, ...use });
  }
  return true;
}

/** Vue 2 marks only the root element of each component. @param {any} element @param {import("./findings.js").Findings} found */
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
  for (const event in own?.data?.on ?? {}) addHandler(found, event, own.data.on[event].fns);
  for (let at = writer.$vnode, i = 0; at?.context && i < MAX_SITES; at = at.context.$vnode, i++) {
    const { tag, propsData } = at.componentOptions;
    addSite(found, {
      via: "vue",
      call: true,
      file: fileOf(at.context.$options),
      component: componentName(at.context.$options),
      names: [tag ?? "", componentName(at.componentInstance?.$options)],
      values: plainValues({ ...propsData, ...at.data?.attrs, class: at.data?.staticClass }),
    });
  }
  return true;
}

/** @param {any} element @param {any} vnode @param {number} depth @returns {any} */
function vnodeOf(element, vnode, depth) {
  if (!vnode?.elm?.contains?.(element) || depth > 200) return null;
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

/** A published library keeps only a file's last name, which an app's own file may share. @param {any} options @returns {string} */
function fileOf(options) {
  return /[/\\]/.test(options?.__file ?? "") ? options.__file : "";
}
