import select2 from "select2";
import "select2/dist/css/select2.css";
import $ from "./jquery.jsx";
import { expose, nativeSelect } from "./kit.jsx";

select2(window, $);
const city = $(nativeSelect("city", "City")).select2();
const stops = $(nativeSelect("stops", "Stops", "multiple")).select2();
expose("city", () => city.val());
expose("stops", () => stops.val());
