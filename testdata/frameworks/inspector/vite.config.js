import vue from "@vitejs/plugin-vue";
import { codeInspectorPlugin } from "code-inspector-plugin";

export default { plugins: [codeInspectorPlugin({ bundler: "vite", server: "close" }), vue()] };
