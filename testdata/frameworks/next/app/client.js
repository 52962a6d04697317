"use client";

export { default as App } from "../src/App.jsx";
