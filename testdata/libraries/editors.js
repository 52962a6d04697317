import "quill/dist/quill.core.css";
import { basicSetup, EditorView } from "codemirror";
import IMask from "imask";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView as ProseView } from "prosemirror-view";
import Quill from "quill";

const place = (tag = "div") => document.getElementById("app").appendChild(document.createElement(tag));
const quill = new Quill(place());
quill.setText("old quill\nsecond line");
quill.root.ariaLabel = "Quill";
const doc = "old code\n".repeat(400);
const code = new EditorView({
  parent: place(),
  doc,
  extensions: [
    basicSetup,
    EditorView.theme({ "&": { height: "150px" } }),
    EditorView.contentAttributes.of({ "aria-label": "Code" }),
  ],
});
const state = EditorState.create({
  doc: schema.node("doc", null, schema.node("paragraph", null, schema.text("old prose"))),
  plugins: [keymap(baseKeymap)],
});
const prose = new ProseView(place(), { state, attributes: { "aria-label": "Prose", style: "white-space: pre-wrap" } });
const phone = IMask(Object.assign(place("input"), { ariaLabel: "Phone" }), { mask: "(000) 000-0000" });
window.held = () => [
  quill.getText().trim(),
  code.state.doc.toString(),
  prose.state.doc.textContent,
  phone.unmaskedValue,
];
