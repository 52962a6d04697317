// Keeps CSS transitions from starting while a picture is taken or the page is audited.
import { nextFrame } from "./dom.js";

const sheet = new CSSStyleSheet();
sheet.replaceSync("@layer { *, ::before, ::after { transition: none !important } }");

let holders = 0;

export function hold() {
  holders++;
  if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
}

export async function release() {
  await nextFrame();
  if (--holders > 0) return;
  holders = 0;
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
}
