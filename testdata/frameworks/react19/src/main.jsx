import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import App from "./App.jsx";
import { Settings } from "./Settings.tsx";
import "./app.css";
import "./tailwind.css";
import "./theme.scss";

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <App />
    <Settings />
  </StrictMode>,
);
