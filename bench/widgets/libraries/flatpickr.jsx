import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import { expose, root } from "./kit.jsx";

root.innerHTML = `<input aria-label="Due">`;
const picker = flatpickr("input", { defaultDate: "2027-01-05" });
expose("due", () => picker.formatDate(picker.selectedDates[0], "Y-m-d"));
