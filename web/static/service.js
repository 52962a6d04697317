// Calls to the service.
// The token stays in this origin's storage: a cookie would also go to every app on another port.
import { ask } from "./dialog.js";
import { make } from "./dom.js";

const TOKEN_KEY = "sightline.token";

/** The extension is not served by the service, so it sets the origin and the token itself. */
export const pairing = { origin: "", token: "" };

export class ServiceError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ServiceError && codes.includes(error.code);
}

function currentToken() {
  return pairing.token || localStorage.getItem(TOKEN_KEY) || "";
}

export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, "", location.pathname);
}

/**
 * All the requests that were refused wait for this one dialog.
 * @type {Promise<void> | null}
 */
let signingIn = null;

async function signIn() {
  const field = make("input", { type: "password", required: true, autocomplete: "off" });
  const wasRefused = localStorage.getItem(TOKEN_KEY) !== null;
  const body = [
    wasRefused && make("p", { className: "bad" }, "The service did not accept that token."),
    make("p", {}, "Open the link that “sightline workbench” prints, or paste what “sightline token” shows."),
    make("label", {}, "Token", field),
  ];
  if (await ask("Sign in", body, { yes: "Sign in", no: "" })) localStorage.setItem(TOKEN_KEY, field.value.trim());
  signingIn = null;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body
 * @param {string} token
 */
async function send(method, path, body, token) {
  // A header cannot hold every character that may be pasted, and fetch would fail as if the service were away.
  const printable = token.replace(/[^ -~]/g, "?");
  const headers = { Authorization: `Bearer ${printable}`, "Sightline-Client": "workbench" };
  try {
    return await fetch(pairing.origin + path, { method, headers, body: body && JSON.stringify(body) });
  } catch {
    throw new ServiceError("unreachable", "The service cannot be reached.");
  }
}

/** @param {Response} response */
async function errorOf(response) {
  try {
    const { error } = await response.json();
    return new ServiceError(error.code, error.message);
  } catch {
    // A proxy in front of the service has answered.
    return new ServiceError("unreachable", `The service answered ${response.status}.`);
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Response>}
 */
async function request(method, path, body) {
  const token = currentToken();
  const response = await send(method, path, body, token);
  if (response.ok) return response;

  const canSignIn = response.status === 401 && !pairing.token;
  if (!canSignIn) throw await errorOf(response);

  if (token === currentToken()) signingIn ??= signIn();
  await signingIn;
  return request(method, path, body);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>} The reply's JSON.
 */
export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.json();
}

/**
 * Runs an action in a session.
 * @param {string} session
 * @param {string} action
 * @param {object} [body]
 */
export function act(session, action, body = {}) {
  return call("POST", `/v1/sessions/${session}/${action}`, body);
}

/**
 * Gets a picture or a download. An <img> or a link could not send the token.
 * @param {string} path
 */
export async function fetchFile(path) {
  const response = await request("GET", path);
  return response.blob();
}

/**
 * A WebSocket can send no header, so the token goes as a subprotocol, in base64url.
 * @param {string} path
 */
export function openSocket(path) {
  const bytes = new TextEncoder().encode(currentToken());
  const base64 = btoa(String.fromCharCode(...bytes));
  const token = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const origin = (pairing.origin || location.origin).replace("http", "ws");
  return new WebSocket(origin + path, ["sightline", `token.${token}`]);
}
