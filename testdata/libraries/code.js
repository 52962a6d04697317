// Code editors and a terminal. held() gives what each really holds.
import "@xterm/xterm/css/xterm.css";
import "codemirror5/lib/codemirror.css";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/mode/javascript/javascript.js";
import { Terminal } from "@xterm/xterm";
import ace from "ace-builds";
import { basicSetup, EditorView } from "codemirror";
import CodeMirror from "codemirror5";
import * as monaco from "monaco-editor/editor/editor.api.js";

const first = "first line\n  second line";

function box(id) {
  const made = Object.assign(document.createElement("div"), {
    id,
    style: "height: 100px; width: 600px; overflow: hidden",
  });
  document.getElementById("app").append(made);
  return made;
}

const context = monaco.editor.create(box("context"), { value: first });
const textarea = monaco.editor.create(box("textarea"), { value: first, editContext: false });
const six = new EditorView({
  doc: first,
  extensions: [basicSetup, EditorView.theme({ "&": { height: "100px" } })],
  parent: box("six"),
});
const five = CodeMirror(box("five"), { value: first, autoCloseBrackets: true });
five.setSize(600, 100);
const aceEditor = ace.edit(box("ace"), { value: first });
const terminal = new Terminal({ rows: 4 });
terminal.open(box("terminal"));
window.sent = "";
terminal.onData((keys) => {
  window.sent += keys;
  terminal.write(keys.replace("\r", "\r\nran\r\n"));
});

window.held = () => ({
  context: context.getValue(),
  textarea: textarea.getValue(),
  six: six.state.doc.toString(),
  five: five.getValue(),
  ace: aceEditor.getValue(),
});
