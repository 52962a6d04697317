import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import { expose, nativeSelect } from "./kit.jsx";

const city = new Choices(nativeSelect("city", "City"));
const stops = new Choices(nativeSelect("stops", "Stops", "multiple"));
expose("city", () => city.getValue(true));
expose("stops", () => stops.getValue(true));
