// One copy of the engine, off the page's thread. Its first message brings the model; lanes.js sends them.

import { instantiate } from "./instance.js";

/** @typedef {{module: WebAssembly.Module, files: Blob[]}} Start */
/** @typedef {{name: string, body: Uint8Array}} Call */

/** @type {Awaited<ReturnType<typeof instantiate>>} */
let engine;

const read = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());

/** @param {Start | Call} message */
async function answer(message) {
  if ("name" in message) return engine([message.name, message.body]);
  engine = await instantiate(message.module);
  return engine(await Promise.all(message.files.map(read)));
}

self.onmessage = ({ data }) =>
  answer(data).then((reply) => self.postMessage(reply, { transfer: [reply.bytes.buffer] }), reportError);
