import SlimSelect from "slim-select";
import "slim-select/styles";
import { expose, nativeSelect } from "./kit.jsx";

const city = new SlimSelect({ select: nativeSelect("city", "City") });
const stops = new SlimSelect({ select: nativeSelect("stops", "Stops", "multiple") });
expose("city", () => city.getSelected()[0]);
expose("stops", () => stops.getSelected());
