// Times the static build's engine, from text to punctuated text, against onnxruntime-web's forward
// pass alone, in one Chromium. docs/browser.md has the commands.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string", default: "fast" },
    cores: { type: "string", default: "2" },
    onnx: { type: "string" },
    out: { type: "string" },
    "plain-simd": { type: "boolean" },
  },
});
const [site, textFile] = positionals;
if (!textFile) {
  console.error("usage: bench.js SITE TEXT [--model NAME] [--cores N] [--onnx FILE] [--out FILE] [--plain-simd]");
  process.exit(2);
}

/** @param {string} path */
function locate(path) {
  if (path === "/network.onnx") return options.onnx ?? "";
  if (path.startsWith("/bench/")) return join(import.meta.dirname, path.slice("/bench".length));
  return join(site, options["plain-simd"] ? path.replace("engine-relaxed", "engine") : path);
}

// The peer's threads need these headers. judou's workers do not.
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
const server = createServer(async (request, response) => {
  const path = new URL(request.url ?? "", "http://localhost").pathname;
  const type = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" }[path.split(".").pop()];
  const body = path === "/" ? "<!doctype html>" : await readFile(locate(path)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { ...ISOLATED, "content-type": type ?? "text/html" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ serviceWorkers: "block" });
await page.goto(`http://127.0.0.1:${server.address().port}/`);
/** @type {(name: string, ...values: unknown[]) => Promise<any>} */
const inPage = (...call) =>
  page.evaluate(async ([name, ...values]) => (await import("/bench/contenders.js"))[name](...values), call);

const cores = Number(options.cores);
const ours = await inPage("judou", options.model, await readFile(textFile, "utf8"), cores);
console.log(`Chromium ${browser.version()}, ${options.model}, ${cores} cores; characters a second`);
console.log(`judou: ${Math.round(ours.speed)}; ready ${Math.round(ours.startup)} ms after the page`);
if (options.out) await writeFile(options.out, ours.text);
if (options.onnx) {
  const { speed, setting } = await inPage("onnxRuntime", cores);
  console.log(`onnxruntime-web: ${Math.round(speed)} (${setting}); judou is ${(ours.speed / speed).toFixed(2)}×`);
}
await browser.close();
server.close();
