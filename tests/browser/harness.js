// A served page, a Chromium, and the few moves that every test makes.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "./site.js";

export const PATIENCE_MS = 120_000;
export const PROSE =
  "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之復前行欲窮其林";
export const POEM = "白日依山盡，黃河入海流。欲窮千里目，更上一層樓。";

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM });

/** Returns a `test` whose steps get a page in a fresh profile. An error on it, or a request elsewhere, fails. */
export function suite() {
  let [server, browser] = [];
  before(async () => ([server, browser] = await Promise.all([serve(), launch()])));
  after(() => Promise.all([server.stop(), browser.close()]));
  const port = () => new URL(server.address).port;
  const site = { stop: () => server.stop(), restart: async () => (server = await serve(port())) };
  return (name, steps, { skip, ...options } = {}) =>
    test(name, { skip }, async () => {
      const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
      const troubles = [];
      context.on("weberror", (error) => troubles.push(error.error().stack));
      context.on("request", (request) => request.url().includes(`:${port()}/`) || troubles.push(request.url()));
      context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? PATIENCE_MS));
      const page = await context.newPage();
      try {
        await page.goto(server.address);
        await steps(page, site);
        for (const open of context.pages()) troubles.push(...(await open.getByText("Please report").allTextContents()));
      } finally {
        await context.close();
        assert.deepEqual(troubles, []);
      }
    });
}

/** Waits until a text is open and the model has nothing more to do. */
export const settled = (page) => page.locator("#leaf[aria-busy=false] .cell:not(:empty)").first().waitFor();

export async function paste(page, text) {
  await page.fill("#draft", text);
  await page.click("#punctuate");
  await settled(page);
}

export const chooseFile = (page, name, content) =>
  page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

export async function openFile(page, name, content) {
  await chooseFile(page, name, content);
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** Opens the same address in another tab. */
export async function secondTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  return other;
}

/** Where the middle of the first `character` is. */
export async function pointOf(page, character) {
  const cell = page.locator("#leaf .cell", { hasText: character }).first();
  await cell.scrollIntoViewIfNeeded();
  return cell.evaluate((node) => {
    const range = new Range();
    range.selectNode([...node.childNodes].find((child) => child instanceof Text));
    const { x, y, width, height } = range.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}

/** Selects the gap after the first `character`, and presses `keys` there. */
export async function at(page, character, ...keys) {
  await page.mouse.click(...(await pointOf(page, character)));
  await press(page, ...keys);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

/** Types `text` as an input method does, after showing `spelling`. */
export async function compose(page, spelling, text) {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Process", windowsVirtualKeyCode: 229 });
  await browser.send("Input.imeSetComposition", { text: spelling, selectionStart: 1, selectionEnd: 1 });
  await browser.send("Input.insertText", { text });
  await settled(page);
}

export async function setOptions(page, options) {
  await page.click("#options");
  for (const [name, value] of Object.entries(options)) {
    const control = page.locator(`#settings [name=${name}]`);
    await (["never", "words", "field"].includes(name) ? control.fill(value) : control.selectOption(value));
  }
  const drawn = await page.$("#leaf .sheet");
  await page.click("#apply");
  await drawn.waitForElementState("hidden");
  await settled(page);
}

/** The paragraphs that are drawn, a line each. */
export const shown = async (page) => (await page.locator("#leaf p").allTextContents()).join("\n");

/** Waits until the text that is drawn holds `words`. */
export const shows = (page, words) => page.locator("#leaf", { hasText: words }).waitFor();

export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const bytes = await readFile(await file.path());
  return { name: file.suggestedFilename(), bytes, text: bytes.toString() };
}

export const bare = (text) => text.replace(/[，。、；：？！「」『』“”‘’《》]/gu, "");
