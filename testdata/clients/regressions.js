// Mistakes that a change of CSS makes in a real page. Each takes an element of the page, and is planted alone.
// biome-ignore lint/correctness/noUnusedVariables: the test calls it after evaluating this file
function regressions() {
  const box = (element) => element.getBoundingClientRect();
  const force = (element, css) => {
    element.style.cssText += `transition:none;${css}`.replaceAll(";", " !important;");
    return element;
  };
  const words = (element) =>
    [...element.childNodes].map((node) => (node.nodeType === 3 ? node.data.trim() : "")).join("");
  const onTop = (element) => {
    element.scrollIntoView({ block: "center", behavior: "instant" });
    const { x, y, width, height } = box(element);
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    scrollTo({ top: 0, behavior: "instant" });
    return element.contains(hit);
  };
  const shown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && box(element).width > 8;
  /** The middle one of those that fit, so that no part of the page is favoured. */
  const pick = (selector, fits = () => true) => {
    const all = [...document.querySelectorAll(selector)].filter(
      (element) => shown(element) && fits(element) && onTop(element),
    );
    return all[all.length >> 1];
  };
  const on = (element, css) => element && force(element, typeof css === "function" ? css(element) : css);
  const paragraph = () => pick("p", (element) => words(element).length > 60);
  const button = () => pick(".btn,button", (element) => words(element).length > 5);
  const heading = () => pick("h1,h2,h3,h4,h5", (element) => words(element).length > 7);
  const field = () => pick("input[type=text],input[type=email],input[type=search]");
  const behind = (element) => {
    const own = element ? getComputedStyle(element).backgroundColor : "#fff";
    return own === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : own;
  };
  const filled = (element) => element && Object.assign(element, { value: "Ada Lovelace" });
  return {
    "faded text": () => on(heading(), "opacity:.2;"),
    "label in its button's colour": () => on(button(), (element) => `color:${behind(element)};`),
    "button too narrow": () =>
      on(button(), (element) => `width:${box(element).width * 0.45}px;min-width:0;white-space:nowrap;overflow:hidden;`),
    "text of a fixed height": () => on(paragraph(), "max-width:240px;height:2em;overflow:hidden;"),
    "lines too close": () => on(paragraph(), "max-width:240px;line-height:.5;"),
    "text that does not wrap": () =>
      on(
        pick("p", (element) => words(element).length > 60 && box(element).height > 40),
        "white-space:nowrap;",
      ),
    "block too wide": () => on(paragraph()?.parentElement, "min-width:1700px;"),
    "text pulled onto its heading": () =>
      on(
        pick(":is(h1,h2,h3,h4,h5) + p"),
        (element) => `position:relative;top:${box(element.previousElementSibling).y - box(element).y + 4}px;`,
      ),
    "picture stretched": () =>
      on(
        pick("img", (image) => image.naturalWidth > 0 && !image.src.endsWith(".svg")),
        (image) => `width:${box(image).width}px;height:${box(image).height * 0.6}px;`,
      ),
    "picture lost": () => {
      const image = pick("img", (element) => element.naturalWidth > 0);
      return image && Object.assign(image, { src: "/renamed.png" });
    },
    "icon font lost": () => {
      const icon = pick("i", (element) => /\p{Co}/u.test(getComputedStyle(element, "::before").content));
      if (icon)
        document.head.insertAdjacentHTML("beforeend", "<style>i::before{font-family:Renamed!important}</style>");
      return icon && document.body;
    },
    "value in its field's colour": () => on(filled(field()), (element) => `color:${behind(element)};`),
    "field too flat": () => on(filled(field()), "height:9px;min-height:0;padding-block:0;"),
    "bar over the first heading": () => {
      const [bar, first] = [pick("nav"), [...document.querySelectorAll("h1,h2")].find(shown)];
      if (!bar || !first || box(first).bottom > innerHeight / 3) return undefined;
      return force(
        bar,
        `position:fixed;inset:0 0 auto;margin:0;z-index:2000;height:${box(first).bottom}px;background:#fff;`,
      );
    },
    "backdrop left behind": () =>
      force(
        document.body.appendChild(document.createElement("div")),
        "position:fixed;inset:0;z-index:5000;opacity:0;background:#000;",
      ),
    "value missing": () => {
      const element = heading();
      element?.replaceChildren("Hello, undefined");
      return element;
    },
  };
}
