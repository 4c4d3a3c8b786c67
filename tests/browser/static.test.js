// What only the static build has: models to download, two engines, and visits without a network.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { bare, launch, paste, PATIENCE_MS, POEM, settled, shown } from "./harness.js";
import { isStatic, serve } from "./site.js";

describe("the static build", { skip: !isStatic }, () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  /** A page that has not been anywhere yet, and the names of the files that it asks for. */
  async function visitor(t, options) {
    const [server, context] = await Promise.all([serve(), browser.newContext(options)]);
    t.after(() => Promise.all([server.stop(), context.close()]));
    context.setDefaultTimeout(PATIENCE_MS);
    const asked = [];
    context.on("request", (request) => asked.push(`${request.method()} ${request.url().split("/").pop()}`));
    return { server, context, asked, page: await context.newPage() };
  }

  async function punctuates(page) {
    await paste(page, bare(POEM));
    assert.equal(await shown(page), POEM);
  }

  test("it fetches best only when asked, sends nothing, and has both models offline", async (t) => {
    const { server, context, asked, page } = await visitor(t);
    await page.goto(server.address);
    await punctuates(page);
    assert.ok(!asked.some((request) => request.includes("best-")));
    await page.click("#useBest");
    await page.locator("#useBest").waitFor({ state: "hidden" });
    await settled(page);
    assert.ok(asked.some((request) => request.includes("best-")));
    assert.ok(asked.every((request) => request.startsWith("GET ")));

    await page.evaluate(() => navigator.serviceWorker.ready);
    const text = new URL(page.url()).hash;
    await Promise.all([page.close(), server.stop()]);
    const later = await context.newPage();
    await later.goto(`${server.address}index.html?from=bookmark${text}`);
    await settled(later);
    assert.deepEqual([await shown(later), await later.isHidden("#useBest")], [POEM, true]);
  });

  test("it shows progress, refuses a spoilt download, and fetches it again", async (t) => {
    const { server, context, page } = await visitor(t, { serviceWorkers: "block" });
    const lastPart = new Promise((resolve) => context.route("**/fast-*-1.bin", resolve, { times: 1 }));
    await page.goto(server.address);
    await page.waitForFunction(() => document.querySelector("#progress").position > 0.3);
    await (await lastPart).fulfill({ body: "<h1>Sign in to this network</h1>" });
    await page.locator("#notices", { hasText: "could not be" }).waitFor();
    await punctuates(page);
    assert.ok(await page.isHidden("#progress"));
  });

  test("a browser without relaxed SIMD, storage or service workers gets the same marks", async (t) => {
    const { server, context, asked, page } = await visitor(t, { serviceWorkers: "block" });
    await context.route("**/engine-relaxed.wasm", (route) => route.fulfill({ body: "\0asm, but newer" }));
    await context.addInitScript(() => [delete window.caches, delete Navigator.prototype.serviceWorker]);
    await page.goto(server.address);
    await punctuates(page);
    assert.ok(asked.includes("GET engine.wasm"));
  });
});
