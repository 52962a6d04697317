// Calls to the service. The token stays in this origin's storage: a cookie would also go to every app on another port.
import { ask, make } from "./dom.js";

const TOKEN = "sightline.token";

/** The extension gives the service's origin and the token itself. */
export const given = { origin: "", token: "" };

const tokenNow = () => given.token || localStorage.getItem(TOKEN);

export class ServiceError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, "", location.pathname);
}

/** @type {Promise<void> | null} */
let signingIn = null;

async function signIn() {
  const field = make("input", { type: "password", required: true, autocomplete: "off" });
  const help = make("p", {}, "Open the link that “sightline workbench” prints, or paste what “sightline token” shows.");
  const refused =
    localStorage.getItem(TOKEN) !== null && make("p", { className: "bad" }, "The service did not accept that token.");
  if (await ask("Sign in", [refused, help, make("label", {}, "Token", field)], { yes: "Sign in", no: "" }))
    localStorage.setItem(TOKEN, field.value.trim());
  signingIn = null;
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<Response>} */
export async function request(method, path, body) {
  const token = tokenNow();
  // A header cannot hold every character that may be pasted, and fetch would fail as if the service were away.
  const headers = { Authorization: `Bearer ${token?.replace(/[^ -~]/g, "?")}`, "Sightline-Client": "workbench" };
  const response = await fetch(given.origin + path, { method, headers, body: body && JSON.stringify(body) }).catch(
    () => {
      throw new ServiceError("unreachable", "The service cannot be reached.");
    },
  );
  if (response.ok) return response;
  if (response.status === 401 && !given.token) {
    if (token === localStorage.getItem(TOKEN)) signingIn ??= signIn();
    await signingIn;
    return request(method, path, body);
  }
  const { error } = await response
    .json()
    .catch(() => ({ error: { code: "unreachable", message: `The service answered ${response.status}.` } }));
  throw new ServiceError(error.code, error.message);
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function call(method, path, body) {
  return (await request(method, path, body)).json();
}

/** @param {string} session @param {string} action @param {object} [body] */
export function act(session, action, body = {}) {
  return call("POST", `/v1/sessions/${session}/${action}`, body);
}

/** An <img> cannot send the token, so pictures are fetched. @param {HTMLImageElement} image @param {string} path */
export async function loadPicture(image, path) {
  showBlob(image, await (await request("GET", path)).blob());
  await image.decode();
}

/** @param {HTMLImageElement} image @param {Blob} blob */
export function showBlob(image, blob) {
  const old = image.src;
  image.src = URL.createObjectURL(blob);
  if (old) URL.revokeObjectURL(old);
}

/** @param {string} path */
export function openSocket(path) {
  const bytes = new TextEncoder().encode(tokenNow() ?? "");
  const token = btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  return new WebSocket((given.origin || location.origin).replace("http", "ws") + path, ["sightline", `token.${token}`]);
}

/** @param {Blob} blob @returns {Promise<string>} */
export function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.readAsDataURL(blob);
  });
}
