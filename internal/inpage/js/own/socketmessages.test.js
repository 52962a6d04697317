import assert from "node:assert/strict";
import { test } from "node:test";
import { isHarmlessMessage } from "./socketmessages.js";

const plain = { url: "ws://app.test/live", protocol: "" };
const graphQL = { url: "ws://app.test/graphql", protocol: "graphql-transport-ws" };
const socketIO = { url: "ws://app.test/socket.io/?EIO=4", protocol: "" };

/** @param {string} query */
const subscribe = (query) => JSON.stringify({ id: "1", type: "subscribe", payload: { query } });

test("a dev server's messages, keep-alives and GraphQL reads pass", () => {
  assert.ok(isHarmlessMessage({ url: "ws://app.test/", protocol: "vite-hmr" }, "{}"));
  assert.ok(isHarmlessMessage({ url: "ws://app.test/_next/webpack-hmr?id=1", protocol: "" }, "{}"));
  assert.ok(isHarmlessMessage(plain, "ping"));
  assert.ok(isHarmlessMessage(socketIO, "40"));
  assert.ok(isHarmlessMessage(graphQL, '{"type": "connection_init"}'));
  assert.ok(isHarmlessMessage(graphQL, subscribe("subscription { orders }")));
});

test("any other message is withheld", () => {
  assert.ok(!isHarmlessMessage(plain, "3"));
  assert.ok(!isHarmlessMessage(plain, new Uint8Array(1)));
  assert.ok(!isHarmlessMessage({ url: "ws://app.test/live?from=/livereload", protocol: "" }, "buy"));
  assert.ok(!isHarmlessMessage(socketIO, '42["order"]'));
  assert.ok(!isHarmlessMessage(graphQL, subscribe("mutation { pay }")));
  assert.ok(!isHarmlessMessage(graphQL, "null"));
});
