import Sortable from "sortablejs";
import { CITIES, expose, root } from "./kit.jsx";

root.innerHTML = CITIES.map(
  (city) => `<div data-id="${city}" style="padding:12px;border:1px solid">${city}</div>`,
).join("");
const list = Sortable.create(root, { delay: 200, delayOnTouchOnly: true });
expose("order", () => list.toArray().slice(0, 3));
