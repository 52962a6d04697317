import { NgIf } from "@angular/common";
import { Component, signal } from "@angular/core";
import { MatButton } from "@angular/material/button";
import { MatSlideToggle } from "@angular/material/slide-toggle";
import { Card } from "./card";

@Component({ selector: "app-root", imports: [Card, MatButton, MatSlideToggle, NgIf], templateUrl: "./app.html", styleUrl: "./app.scss" })
export class App {
  orders = [
    { id: 1, name: "Tea", paid: true },
    { id: 2, name: "Café", paid: false },
  ];
  open = signal(false);
  toggle() {
    console.error("the order failed"); // logs: error
    this.open.update((open) => !open);
  }
}
