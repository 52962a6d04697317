// The live connection to the session in view.
import { openSocket } from "../service.js";

/** @type {WebSocket | null} */
let socket = null;

/** @param {object} message */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** @param {string} path */
export function isConnectedTo(path) {
  return socket !== null && socket.readyState <= WebSocket.OPEN && socket.url.endsWith(path);
}

export function disconnect() {
  socket?.close();
  socket = null;
}

/**
 * @param {string} path
 * @param {(data: string | Blob) => void} receive
 */
export function connectTo(path, receive) {
  const opened = openSocket(path);
  opened.addEventListener("message", ({ data }) => {
    if (socket === opened) receive(data);
  });
  socket = opened;
}
