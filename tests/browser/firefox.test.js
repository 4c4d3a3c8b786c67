// The main path in Firefox. Playwright drives only a build of its own, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { bare, PATIENCE_MS, PROSE } from "./harness.js";
import { serve } from "./site.js";

test("in Firefox: paste, correct, edit, find, reload and download", async (t) => {
  const server = await serve();
  t.after(server.stop);
  const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: PATIENCE_MS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const settled = () => page.waitForSelector("#leaf[aria-busy=false] .ours");

  await page.setViewport({ width: 1200, height: 700 });
  await page.goto(server.address);
  await page.$eval("#draft", (draft, text) => (draft.value = text), PROSE);
  await page.click("#punctuate");
  await settled();
  await page.click("#leaf ::-p-text(武)");
  await page.keyboard.type("!e");
  await page.keyboard.type("昌");
  await page.keyboard.press("Escape");
  await page.click("#direction");
  await page.keyboard.type("/");
  await page.keyboard.type("数百");
  await page.waitForSelector("#leaf .found + .found");
  await page.keyboard.press("Escape");
  await page.keyboard.type("?");

  await page.reload();
  await settled();
  // The file is caught on its way to the disk.
  await page.evaluate(() => (URL.createObjectURL = (blob) => (window.saved = blob)));
  await page.evaluate(() => (HTMLAnchorElement.prototype.click = () => {}));
  await page.click("#download");
  await page.waitForFunction(() => window.saved);
  const text = await page.evaluate(() => window.saved.text());
  assert.match(text, /武！昌.*數百？/u);
  assert.deepEqual([bare(text), errors], [PROSE.replace("武", "武昌"), []]);
  assert.equal(text, await page.$eval("#leaf", (leaf) => leaf.textContent));
});
