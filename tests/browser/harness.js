// A running `judou serve`, a Chromium, and the few moves that every test makes.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export async function start() {
  const server = spawn(process.env.JUDOU, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  const lines = createInterface({ input: server.stdout });
  const [line = ""] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  const [address] = line.match(/http:\S+/) ?? assert.fail("judou serve did not start");
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  return {
    /** Runs `steps` in a fresh profile. An error on the page or a request to another site fails. */
    async visit(steps, options) {
      const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
      const troubles = [];
      context.on("weberror", (error) => troubles.push(error.error().message));
      context.on("request", (request) => request.url().includes(address) || troubles.push(request.url()));
      context.setDefaultTimeout(120_000);
      const page = await context.newPage();
      await page.goto(address);
      await steps(page);
      await context.close();
      assert.deepEqual(troubles, []);
    },
    async stop() {
      await browser.close();
      server.kill();
    },
  };
}

export const opened = (page) => page.locator("#leaf .char").first().waitFor();

export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.locator("#draft").press("ControlOrMeta+v");
  await opened(page);
}

export async function openFile(page, name, content) {
  await page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  await opened(page);
}

/** Selects the gap after the first `character`. */
export const clickAfter = (page, character) => page.locator("#leaf .char", { hasText: character }).first().click();

export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

export const bare = (text) => text.replace(/[，。、；：？！「」『』“”‘’《》]/gu, "");
