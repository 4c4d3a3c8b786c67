// A worker that runs the network in onnxruntime-web, and answers with its characters a second.

import { InferenceSession, Tensor, env } from "./node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";

const ARRAYS = { int64: BigInt64Array, int32: Int32Array, float32: Float32Array };
let session;

/** @param {{threads: number, batch: number, seconds: number}} trial */
async function time({ threads, batch, seconds }) {
  env.wasm.numThreads = threads;
  session ??= await InferenceSession.create("/network.onnx");
  // Zeros favour the peer: it looks up one embedding, which stays in cache.
  const zeros = ({ name, type, shape: [, ...sizes] }) => {
    const values = new ARRAYS[type](sizes.reduce((product, size) => product * size, batch));
    return [name, new Tensor(type, values, [batch, ...sizes])];
  };
  const inputs = Object.fromEntries(session.inputMetadata.map(zeros));
  const began = performance.now();
  let characters = 0;
  while (performance.now() - began < seconds * 1000) {
    await session.run(inputs);
    characters += batch * session.inputMetadata[0].shape[1];
  }
  return (characters * 1000) / (performance.now() - began);
}

self.onmessage = ({ data }) => time(data).then((speed) => self.postMessage(speed), reportError);
