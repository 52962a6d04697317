// Tells the messages of a WebSocket that change nothing from those that may.

const DEV_PROTOCOL = /^vite-/;
const DEV_PATH = /\/(_next\/webpack-hmr|__webpack_hmr|rsbuild-hmr|ng-cli-ws|sockjs-node|livereload|browser-sync)\b/;
/** Engine.IO's ping, pong and upgrade, and Socket.IO's joining of a namespace. An event begins with 42. */
const SOCKET_IO_HOUSEKEEPING = /^(2|3|2probe|5|40.*)$/s;

const GRAPHQL_PROTOCOL = /^graphql-(transport-)?ws$/;
const GRAPHQL_HOUSEKEEPING = ["connection_init", "connection_terminate", "ping", "pong", "complete", "stop"];

/** @param {string} text */
function isGraphQLRead(text) {
  let message;
  try {
    message = JSON.parse(text);
  } catch {
    return false;
  }
  if (GRAPHQL_HOUSEKEEPING.includes(message?.type)) return true;

  // A mutation cannot be written without that word.
  const query = message?.payload?.query;
  return typeof query === "string" && !/\bmutation\b/.test(query);
}

/**
 * @param {{url: string, protocol: string}} socket
 * @param {unknown} data
 */
export function isHarmlessMessage({ url, protocol }, data) {
  const [address] = url.split("?");
  if (DEV_PROTOCOL.test(protocol) || DEV_PATH.test(address)) return true;
  if (typeof data !== "string") return false;
  if (GRAPHQL_PROTOCOL.test(protocol)) return isGraphQLRead(data);
  if (/^p[io]ng$/i.test(data)) return true;
  return url.includes("EIO=") && SOCKET_IO_HOUSEKEEPING.test(data);
}
