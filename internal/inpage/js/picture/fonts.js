// Which scripts the browser has no font for.

/** Without a font, two different characters are drawn as the same box, or as nothing. */
export function missing() {
  /** @param {string} text */
  const drawn = (text) => {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(40, 40).getContext("2d"));
    context.font = "30px sans-serif";
    context.fillText(text, 2, 32);
    return context.getImageData(0, 0, 40, 40).data.join();
  };
  const samples = { Latin: ["a", "k"], CJK: ["中", "語"], emoji: ["🍕", "🚀"] };
  return Object.entries(samples).flatMap(([name, [first, second]]) => (drawn(first) === drawn(second) ? [name] : []));
}
