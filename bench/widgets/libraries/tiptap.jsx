import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import { expose, root } from "./kit.jsx";

const editor = new Editor({ element: root, extensions: [StarterKit], content: "<p>Old text</p>" });
expose("text", () => editor.getText());
