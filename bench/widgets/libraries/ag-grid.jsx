import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { CITIES, expose, MANY, root } from "./kit.jsx";

ModuleRegistry.registerModules([AllCommunityModule]);
root.style.height = "400px";
const grid = createGrid(root, {
  rowData: MANY.map((name, index) => ({ name, city: index === 1 ? "Lisbon" : "Oslo" })),
  columnDefs: [
    { field: "name", editable: true, pinned: "left" },
    { field: "city", editable: true, cellEditor: "agSelectCellEditor", cellEditorParams: { values: CITIES } },
  ],
  singleClickEdit: true,
});

expose("name", () => grid.getDisplayedRowAtIndex(2)?.data.name);
expose("city", () => grid.getDisplayedRowAtIndex(1)?.data.city);
expose("sort", () => grid.getColumnState()[1].sort);
