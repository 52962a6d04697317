import assert from "node:assert/strict";
import { test } from "node:test";
import { clipsAll } from "./clippath.js";

const size = { width: 200, height: 40 };

for (const clipPath of [
  "inset(50%)",
  "inset(0px 100% 0px 0px)",
  "inset(0px 0px 40px)",
  "inset(0px calc(100% + 1px) 0px 0px round 4px)",
  "circle(0px at 50% 50%)",
  "circle(0%)",
  "ellipse(50% 0px)",
  "polygon(0px 0px, 100% 0px, 100% 0px, 0px 0px)",
  "polygon(50% 50%, 50% 50%, 50% 50%)",
  "polygon(evenodd, 100% 0px, 120% 0px, 120% 100%) border-box",
]) {
  test(`${clipPath} leaves nothing`, () => assert.equal(clipsAll(clipPath, size), true));
}

for (const clipPath of [
  "none",
  "inset(0px)",
  "inset(0px 0px 39px round 50%)",
  "inset(0px calc(100% - 20px) 0px 0px)",
  "circle(at 0px 0px)",
  "circle(50% at 0px 0px)",
  "polygon(0px 0px, 100% 100%, 100% 0px, 0px 100%)",
  'url("#shape")',
]) {
  test(`${clipPath} leaves something`, () => assert.equal(clipsAll(clipPath, size), false));
}
