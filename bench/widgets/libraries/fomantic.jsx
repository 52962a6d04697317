import $ from "./jquery.jsx";
import { expose, nativeSelect } from "./kit.jsx";
import "fomantic-ui-css/components/transition.js";
import "fomantic-ui-css/components/dropdown.js";
import "fomantic-ui-css/components/transition.css";
import "fomantic-ui-css/components/dropdown.css";

const city = $(nativeSelect("city", "City", 'class="ui dropdown"')).dropdown();
const stops = $(nativeSelect("stops", "Stops", 'multiple class="ui search dropdown"')).dropdown();
expose("city", () => city.dropdown("get value"));
expose("stops", () => stops.dropdown("get values"));
