import Quill from "quill";
import "quill/dist/quill.snow.css";
import { expose, root } from "./kit.jsx";

root.innerHTML = "<p>Old text</p>";
const editor = new Quill(root, { theme: "snow" });
expose("text", () => editor.getText().trim());
