// The tasks. Each names a value of its page's state, what that must be afterwards, and the moves that get there.
import { click, drag, press, select, slide, type, typeInFrame, typeInParts } from "./moves.js";

/** @typedef {{read: string, want: unknown, moves: import("./moves.js").Move[], device?: string}} Task */

/** @param {string} read @param {unknown} want @param {...import("./moves.js").Move} moves @returns {Task} */
function task(read, want, ...moves) {
  return { read, want, moves };
}

/** @param {Task} base @returns {Task} */
function onPhone(base) {
  return { ...base, device: "Pixel 7" };
}

const CITY = 'combobox "City"';
const STOPS = 'combobox "Stops"';
const SEARCH = 'combobox "Search"';
const LEVEL = 'slider "Level"';
const TWO = ["Bern", "Paris"];

/** @param {string} city @param {string} stops */
function dressedSelects(city, stops) {
  return [task("city", "bern", select(city, ["Bern"])), task("stops", ["bern", "paris"], select(stops, TWO))];
}

/** @param {string} target */
function editor(target) {
  return ["Dear Ada, see you at 5", "1. not a list, and *not* bold"].map((text) =>
    task("text", text, type(target, text)),
  );
}

const reorder = task("order", ["Rome", "Bern", "Oslo"], drag("text=Oslo", "text=Bern"));

/** @type {Record<string, Task[]>} */
export const TUNED = {
  antd: [
    ...dressedSelects(CITY, STOPS),
    task("item", "item 120", select('combobox "Item"', ["Item 120"])),
    task("search", "item 300", select(SEARCH, ["Item 300"], { search: true })),
    task("place", "Bern", select('combobox "Place"', ["Bern"])),
    task("due", "2027-04-11", click('textbox "Due"'), type('textbox "Due"', "2027-04-11"), press("Enter")),
    task("level", 30, slide(LEVEL, 0, 30)),
  ],
  mui: [
    task("city", "Bern", select(CITY, ["Bern"])),
    task("stops", TWO, select(STOPS, TWO)),
    task("search", "Item 300", select(SEARCH, ["Item 300"], { search: true })),
    task("due", "2027-04-11", typeInParts('group "Due"', "2027-04-11", "04112027")),
    task("time", "13:45", typeInParts('group "Time"', "13:45", "0145P")),
    task("level", 30, type(LEVEL, "30")),
  ],
  "ag-grid": [
    task("name", "Ada", click("text=Item 3"), type('textbox "Input Editor"', "Ada"), press("Enter")),
    task("city", "Bern", click("text=Lisbon"), select(".ag-cell [role=combobox]", ["Bern"])),
    task("sort", "asc", click('columnheader "City"')),
  ],
  "react-select": [...dressedSelects(CITY, STOPS), task("plain", "bern", select("#plain", ["Bern"]))],
  choices: dressedSelects("#city-row .choices", "#stops-row .choices"),
  "tom-select": dressedSelects(CITY, STOPS),
  select2: dressedSelects("#city-row [role=combobox]", "#stops-row [role=combobox]"),
  fomantic: dressedSelects("#city-row .ui.dropdown", "#stops-row .ui.dropdown"),
  radix: [task("city", "Bern", select(CITY, ["Bern"])), task("price", 1234, slide('slider "Price"', 0, 1234))],
  "headless-ui": [
    task("city", "Bern", select('button "City"', ["Bern"])),
    task("stops", TWO, select('button "Stops"', TWO)),
  ],
  "react-aria": [
    task("due", "2027-04-11", typeInParts('group "Due"', "4/11/2027", "04112027")),
    task("city", "Bern", select(CITY, ["Bern"], { search: true })),
  ],
  flatpickr: [
    task("due", "2027-04-11", click('textbox "Due"'), flatpickrMonth("April"), click("[aria-label='April 11, 2027']")),
  ],
  quill: editor(".ql-editor"),
  tiptap: editor(".tiptap"),
  tinymce: [task("text", "Dear Ada", typeInFrame("iframe", "Dear Ada"))],
  nouislider: [task("range", [25, 60], slide('slider "From"', 10, 25), slide('slider "To"', 90, 60))],
  sortable: [reorder, onPhone(reorder)],
  "dnd-kit": [
    task("column", "done", drag("text=Card", "text=Done")),
    onPhone(task("column", "done", drag("text=Card", "text=Done"))),
  ],
  fullcalendar: [
    task("opened", "review", click("text=Review")),
    task("start", "2027-04-15", drag("text=Review", "[data-date='2027-04-15']")),
  ],
  jstree: [task("chosen", ["Bern"], click("text=Europe", 2), click("text=Bern"))],
};

/** No change to Sightline was made with these in view. @type {Record<string, Task[]>} */
export const SET_ASIDE = {
  mantine: [
    task("city", "Bern", select("#city", ["Bern"])),
    task("stops", TWO, select("#stops", TWO, { opener: ".mantine-MultiSelect-input" })),
    task("search", "Item 300", select("#search", ["Item 300"], { search: true })),
    task("level", 30, slide(LEVEL, 0, 30)),
  ],
  "slim-select": dressedSelects("#city-row .ss-main", "#stops-row .ss-main"),
  lexical: editor("main"),
  pangea: [reorder, onPhone(reorder)],
  tabulator: [
    task("name", "Ada", click("text=Item 3"), type(".tabulator-cell input", "Ada"), press("Enter")),
    task("city", "Bern", click("text=Lisbon"), select(".tabulator-cell input", ["Bern"])),
  ],
};

/** @param {string} month @returns {import("./moves.js").Move} */
function flatpickrMonth(month) {
  const play = (/** @type {import("playwright-core").Page} */ page) => page.getByLabel("Month").selectOption(month);
  return { ...select('combobox "Month"', [month]), play };
}
