import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.css";
import { CITIES, expose, MANY, root } from "./kit.jsx";

const table = new TabulatorFull(root, {
  height: 400,
  data: MANY.map((name, index) => ({ name, city: index === 1 ? "Lisbon" : "Oslo" })),
  columns: [
    { title: "Name", field: "name", editor: "input", width: 200 },
    { title: "City", field: "city", editor: "list", editorParams: { values: CITIES }, width: 200 },
  ],
});
expose("name", () => table.getData()[2].name);
expose("city", () => table.getData()[1].city);
