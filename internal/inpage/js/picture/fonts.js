// Which scripts the browser has no font for.

/** Two different characters of each script. */
const SAMPLES = { Latin: ["a", "k"], CJK: ["中", "語"], emoji: ["🍕", "🚀"] };
const SIDE = 40;

/** @param {string} character */
function pixelsOf(character) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(SIDE, SIDE).getContext("2d"));
  context.font = "30px sans-serif";
  context.fillText(character, 2, 32);
  return context.getImageData(0, 0, SIDE, SIDE).data.join();
}

/** Without a font, two different characters are drawn as the same box, or as nothing. */
export function missing() {
  const scripts = [];
  for (const [script, [first, second]] of Object.entries(SAMPLES)) {
    if (pixelsOf(first) === pixelsOf(second)) scripts.push(script);
  }
  return scripts;
}
