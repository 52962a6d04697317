// Injects visible faults into a real page, each on an element of its own, and returns their kinds by id.
// biome-ignore lint/correctness/noUnusedVariables: the test calls it after evaluating this file
function injectFaults() {
  const taken = [];
  const roomy = (element) => {
    const box = element.getBoundingClientRect();
    const onTop =
      element.contains(document.elementFromPoint(box.x + 8, box.y + box.height / 2)) || box.y > innerHeight - 30;
    const apart = taken.every((other) => Math.abs(other.y - box.y) > 45 || other.right < box.x || box.right < other.x);
    const ownText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim().length > 9);
    return (
      ownText &&
      box.width > 70 &&
      box.y < 5000 &&
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      onTop &&
      apart
    );
  };
  const force = (element, css) => {
    element.style.cssText += css.replaceAll(";", " !important;");
  };
  const over = (element, content, css) => {
    force(element, "position:relative;display:block;");
    element.insertAdjacentHTML(
      "beforeend",
      `<span style="position:absolute;left:0;top:0;width:100%;${css}">${content}</span>`,
    );
  };
  const faults = [
    ["contrast", (element) => force(element, "color:#c3c9c5;background:#fff;")],
    ["clipped", (element) => force(element, "display:block;width:44px;padding:0;white-space:nowrap;overflow:hidden;")],
    [
      "overflow",
      (element) => force(element, "display:block;width:40px;padding:0;white-space:nowrap;background:#fc8;color:#000;"),
    ],
    ["overlap", (element) => over(element, "", "height:100%;background:#a33")],
    ["error_text", (element) => element.replaceChildren("Total: undefined")],
    [
      "broken_image",
      (element) => element.insertAdjacentHTML("beforeend", '<img src="/gone.png" width="60" height="30" alt="Gone">'),
    ],
    [
      "overlap",
      (element) =>
        over(
          element,
          "Other words, printed on top of the words that were here before them",
          "white-space:nowrap;overflow:hidden;text-overflow:ellipsis",
        ),
    ],
    ["typo", (element) => element.replaceChildren("You will recieve it")],
    ["contrast", (element) => force(element, "color:#fffffe;background:linear-gradient(#ddd,#f4f4f4);")],
    [
      "overflow",
      (element) => force(element, "display:block;width:1700px;max-width:none;flex:none;background:#8cf;color:#000;"),
    ],
  ];
  const candidates = [...document.querySelectorAll("p,h1,h2,h3,h4,h5,h6,a,div,td,li,span,button")];
  const chosen = faults.map(() => {
    const element = candidates.find(
      (candidate) => roomy(candidate) && !candidate.closest("pre,code,nav,#accordionSidebar"),
    );
    if (element) taken.push(element.getBoundingClientRect());
    return element;
  });
  const injected = {};
  for (const [index, [kind, inject]] of faults.entries()) {
    if (!chosen[index]) continue;
    chosen[index].id = `fault-${index}`;
    inject(chosen[index]);
    injected[chosen[index].id] = kind;
  }
  return injected;
}
