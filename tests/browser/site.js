// What serves the page to the tests: `judou serve`, or a plain file server for the static build.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";

const KINDS = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The static build must work wherever it is put. */
const FOLDER = "/some/path/";

export const isStatic = Boolean(process.env.SITE);

/** Resolves to its address and a way to stop it. */
export const serve = (port = 0, model = "fast") => (isStatic ? serveFiles(port) : serveJudou(port, model));

async function serveJudou(port, model) {
  const options = ["serve", "--port", port, "--model", model];
  const server = spawn(process.env.JUDOU, options, { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const lines = createInterface({ input: server.stdout });
  const [line = ""] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  const [address] = line.match(/http:\S+/) ?? assert.fail("judou serve did not start");
  return { address, stop: () => server.kill() && once(server, "exit") };
}

async function serveFiles(port) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const file =
      path.startsWith(FOLDER) && (await readFile(join(process.env.SITE, path.slice(FOLDER.length))).catch(() => false));
    response.writeHead(file ? 200 : 404, { "content-type": KINDS[extname(path)] ?? "application/octet-stream" });
    response.end(file || "");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${FOLDER}`,
    stop: () => server.close().closeAllConnections(),
  };
}
