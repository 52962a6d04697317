import $ from "./jquery.jsx";
import { CITIES, expose, root } from "./kit.jsx";
import "jstree";
import "jstree/dist/themes/default/style.css";

const data = [{ text: "Europe", children: CITIES.map((text) => ({ id: text, text })) }];
const tree = $(root).jstree({ core: { data } });
expose("chosen", () => tree.jstree("get_selected"));
