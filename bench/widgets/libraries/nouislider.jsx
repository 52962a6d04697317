import { create } from "nouislider";
import "nouislider/dist/nouislider.css";
import { expose, root } from "./kit.jsx";

root.style.cssText = "width:400px;margin:40px";
const slider = create(root, {
  start: [10, 90],
  step: 1,
  range: { min: 0, max: 100 },
  handleAttributes: [{ "aria-label": "From" }, { "aria-label": "To" }],
});
expose("range", () => slider.get(true).map(Math.round));
