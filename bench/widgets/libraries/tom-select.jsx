import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";
import { expose, nativeSelect } from "./kit.jsx";

const city = new TomSelect(nativeSelect("city", "City"), {});
const stops = new TomSelect(nativeSelect("stops", "Stops", "multiple"), {});
expose("city", () => city.getValue());
expose("stops", () => stops.getValue());
