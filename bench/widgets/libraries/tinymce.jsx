import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/themes/silver";
import "tinymce/skins/ui/oxide/skin.css";
import { expose, root } from "./kit.jsx";

root.innerHTML = "<textarea>Old text</textarea>";
tinymce.init({ selector: "textarea", license_key: "gpl", skin: false, content_css: false, promotion: false });
expose("text", () => tinymce.activeEditor?.getContent({ format: "text" }));
