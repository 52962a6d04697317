import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
import { expose, root } from "./kit.jsx";

root.contentEditable = "true";
const editor = createEditor();
editor.setRootElement(root);
registerRichText(editor);
editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode("Old text"))));
expose("text", () => editor.getEditorState().read(() => $getRoot().getTextContent()));
