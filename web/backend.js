// The engine behind `judou serve`. The static build puts one in WebAssembly in this file's place.

import { Refusal } from "./refusal.js";

/** @import {Backend, Connect} from "./protocol.js" */

/** @type {Connect} */
export async function connect() {
  /** @type {{lanes: number, models: string[], home?: string}} */
  const { lanes, models, home } = JSON.parse(new TextDecoder().decode(await ask("page/about")));
  /** @type {Backend} */
  const backend = {
    lanes,
    models,
    model: models[0],
    home,
    call: (name, body) => ask(`page/${name}${backend.model && `?model=${backend.model}`}`, { method: "POST", body }),
    async useModel(name) {
      backend.model = name;
    },
  };
  return backend;
}

/**
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function ask(path, request) {
  const unreachable = () => Promise.reject(new Refusal("offline"));
  const response = await fetch(path, request).catch(unreachable);
  if (response.ok) return new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (response.status === 413) throw new Refusal("tooLargeToSend");
  // What is not JSON comes from a proxy that has lost the server.
  const { code, values, error } = await response.json().catch(unreachable);
  throw code ? new Refusal(code, values) : new Refusal("internal", [error]);
}
