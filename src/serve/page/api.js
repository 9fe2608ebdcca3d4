// Requests to this server, with its token once the user has given one.

import { byId } from "./dom.js";

let token = "";

/** @returns {Promise<boolean>} Whether the user gave one. */
function askForToken() {
  const dialog = byId("login", HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const done = () => {
      token = byId("token", HTMLInputElement).value.trim();
      resolve(dialog.returnValue === "given");
    };
    dialog.addEventListener("close", done, { once: true });
  });
}

/**
 * A GET, or with a body a POST. It throws the server's own words for a problem.
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<Response>}
 */
export async function request(path, body) {
  /** @type {Record<string, string>} */
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, body === undefined ? { headers } : { method: "POST", headers, body });
  if (response.status === 401 && (await askForToken())) return request(path, body);
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}
