import assert from "node:assert/strict";
import { test } from "node:test";
import { describe, search } from "./lookup.js";
import { digestOf, newOutline, pageOf, placesIn, textDigest } from "./outline.js";

/** @typedef {import("./outline.js").Outline} Outline */

/** The element that a case is about, in each page that has it. @type {WeakSet<Outline>} */
const marked = new WeakSet();

/**
 * @param {string} selector A tag, with a class, an id and a closing star as a mark if it has them.
 * @param {(string | Outline)[]} content
 */
function h(selector, ...content) {
  const [, tag, classes = "", hook = "", mark] = /^(\w+)(?:\.([\w -]+))?(?:#([\w-]+))?(\*)?$/.exec(selector) ?? [];
  const role = { button: "button", tr: "row", h2: "heading" }[tag] ?? "";
  const node = newOutline(/** @type {Element} */ ({}), tag, classes, role);
  node.hook = hook;
  node.content = content;
  if (mark) marked.add(node);
  return node;
}

/**
 * Describes the marked element of one page, and looks for it in another. Finding an unmarked one is "wrong".
 * @param {Outline[]} before
 * @param {Outline[]} after
 */
function answerFor(before, after) {
  const page = pageOf(h("body", ...before));
  const subject = placesIn(page.root).find((place) => marked.has(place.node));
  assert.ok(subject);
  const stored = JSON.stringify(describe(page, subject));
  const result = search(pageOf(h("body", ...after)), JSON.parse(stored));
  return result.place && !marked.has(result.place.node) ? "wrong" : result.answer;
}

/** Each makes a list of records, whose cells are parted by "|". A star marks the one whose button is meant. */
const LISTS = {
  /** @param {string[]} records */
  table: (records) => [h("table", ...records.map((record) => h("tr", ...parts(record, "td"))))],
  /** @param {string[]} records */
  cards: (records) => [h("div", ...records.map((record) => h("div.box", ...parts(record, "p"))))],
};

/**
 * @param {string} record
 * @param {string} tag
 */
function parts(record, tag) {
  const cells = record.replace("*", "").split("|");
  const button = h(record.includes("*") ? "button*" : "button", "Delete");
  return [...cells.map((text) => h(tag, text)), h(tag, h("button", "Edit"), button)];
}

for (const [name, before, after, want] of [
  ["sorted", "Oak,Elm*,Fir", "Elm*,Fir,Oak", "found"],
  ["one before it removed", "Oak,Elm*,Fir", "Elm*,Fir", "found"],
  ["removed", "Oak,Elm*,Fir", "Oak,Fir", "gone"],
  ["another page", "Oak*,Elm", "Fir,Yew", "gone"],
  ["replaced in place", "Oak,Elm*,Fir", "Oak,Yew,Fir", "unsure"],
  ["removed from numbered rows", "1|Oak*,2|Elm,3|Fir", "1|Elm,2|Fir,3|Yew", "gone"],
  ["last of a numbered page replaced", "1|Oak,2|Elm*", "1|Oak,2|Fir", "unsure"],
  ["renumbered", "1|Oak,2|Elm*", "1|Elm*", "found"],
  ["status changed", "Order 7|Open*,Order 8|Paid", "Order 7|Paid*,Order 8|Paid", "found"],
  ["status taken by the next", "Order 7|Open*,Order 8|Paid", "Order 8|Open", "gone"],
  ["renamed", "Oak|tall,Elm|wide*,Fir|thin", "Oak|tall,Elms|wide*,Fir|thin", "found"],
  ["last replaced by one that is alike", "Oak|Open,Elm|Paid*", "Oak|Open,Fir|Paid", "unsure"],
  ["told only by two cells", "Ann|Lee*,Ann|Fox,Bob|Lee", "Bob|Lee,Ann|Fox,Ann|Lee*", "found"],
  ["told only by two cells, and removed", "Ann|Lee*,Ann|Fox,Bob|Lee", "Ann|Fox,Bob|Lee", "gone"],
  ["one of two copies", "Oak,Oak*", "Oak,Oak*", "found"],
  ["one of two copies removed", "Oak*,Oak", "Oak", "unsure"],
]) {
  for (const [kind, list] of Object.entries(LISTS)) {
    test(`a button in ${kind}: ${name}`, () => {
      assert.equal(answerFor(list(before.split(",")), list(after.split(","))), want);
    });
  }
}

/** @param {Outline[]} middle */
const section = (...middle) => [h("main", h("h2", "Plans"), ...middle, h("a", "Help"))];
/** @param {string[]} items */
const list = (...items) => [
  h("ul", ...items.map((item) => h(item.endsWith("*") ? "li*" : "li", item.replace("*", "")))),
];
const buy = () => section(h("button.buy*", "Buy now"));

/** @type {[string, Outline[], Outline[], string][]} */
const EDITS = [
  ["class", buy(), section(h("button.order*", "Buy now")), "found"],
  ["tag", buy(), section(h("a.buy*", "Buy now")), "found"],
  ["text", buy(), section(h("button.buy*", "Order")), "found"],
  ["class and text", buy(), section(h("button.order*", "Order")), "found"],
  ["tag and class", buy(), section(h("a.order*", "Buy now")), "found"],
  ["wrapped", buy(), section(h("div", h("button.buy*", "Buy now"))), "found"],
  ["text, after a new sibling", buy(), section(h("p", "New"), h("button.buy*", "Order")), "found"],
  ["all but its id", section(h("p#intro*", "Hello")), [h("div.lead#intro*", "Welcome")], "found"],
  ["removed", buy(), section(), "gone"],
  ["an item's text", list("Fast", "Smal*", "Safe"), list("Fast", "Small*", "Safe"), "found"],
  ["an item removed", list("Fast", "Small*", "Safe"), list("Fast", "Safe"), "gone"],
  ["an item removed, and one added", list("Fast", "Small*", "Safe"), list("Fast", "Safe", "New"), "gone"],
];
for (const [name, before, after, want] of EDITS) {
  test(`an edit: ${name}`, () => assert.equal(answerFor(before, after), want));
}

test("a search never moves to another record, however a list is shuffled and cut", () => {
  let seed = 1;
  const random = (/** @type {number} */ below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const numbered = (/** @type {string[]} */ names) =>
    names.map((name, index) => `${index + 1}|${name}|${["Open", "Paid", "Late"][random(3)]}`);

  for (let round = 0; round < 500; round++) {
    const names = ["Oak", "Elm", "Fir", "Yew", "Ash"].slice(0, 2 + random(4));
    names[random(names.length)] += "*";
    /** @type {string[]} */
    const later = [];
    for (const name of names) if (random(4) > 0) later.splice(random(later.length + 1), 0, name);
    for (const make of Object.values(LISTS)) {
      assert.notEqual(answerFor(make(numbered(names)), make(numbered(later))), "wrong", `${names} > ${later}`);
    }
  }
});

test("a text has one digest, however elements divide it", () => {
  assert.equal(textDigest(h("p", "Or", h("b", "der ", h("i", "1")), "2")), digestOf("Order 12"));
  assert.notEqual(digestOf("Order 21"), digestOf("Order 12"));
});
