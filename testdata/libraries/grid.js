import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const app = document.getElementById("app");
app.style.height = "500px";
window.rows = Array.from({ length: 300 }, (_, i) => ({ item: `Item ${i}`, price: 1000 - i }));
createGrid(app, { rowData: window.rows, columnDefs: [{ field: "item", editable: true }, { field: "price" }] });
