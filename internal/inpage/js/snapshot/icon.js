// A hint for a control that shows only an icon, from the names that icon sets use.

const PREFIXED =
  /^(?:fa|bi|mdi|ti|ph|pi|ri|bx|la|lucide|feather|octicon|codicon|glyphicon|anticon|el-icon|tabler-icon|icon-tabler|icon|ico|i-\w+)[-:]([a-z][\w-]*)$/i;
const STYLES =
  /^(solid|regular|light|thin|duotone|brands|fill|bold|fw|xs|sm|md|lg|xl|spin|pulse|button|btn|only|icon|left|right|size-.*)$/;

const TEST_ID = /^(\w+)Icon$/;
const SPRITE = /#(?:icon-)?([\w-]+)$/;
const FILE_NAME = /([a-z][\w-]*)\.(?:svg|png|gif|webp)(?:$|\?)/i;

/** @param {Element} element */
function iconOf(element) {
  const declared = ["data-icon", "data-lucide", "icon"].map((name) => element.getAttribute(name)).find(Boolean);
  if (declared) return declared.replace(/^.*:/, "");
  const tested = TEST_ID.exec(element.getAttribute("data-testid") ?? "");
  if (tested) return tested[1].toLowerCase();

  if (element instanceof SVGUseElement) return SPRITE.exec(element.href.baseVal)?.[1];
  if (element.localName === "img") return FILE_NAME.exec(element.getAttribute("src")?.slice(-200) ?? "")?.[1];
  if (element.localName.endsWith("-icon")) return element.getAttribute("name") ?? undefined;

  const named = [...element.classList].map((name) => PREFIXED.exec(name)?.[1]);
  return named.find((name) => name && !STYLES.test(name));
}

/** @param {Element} control */
export function iconHint(control) {
  const inner = [...control.querySelectorAll("*")];
  if (inner.length > 20) return undefined;
  return [...inner, control].map(iconOf).find(Boolean)?.slice(0, 40);
}
