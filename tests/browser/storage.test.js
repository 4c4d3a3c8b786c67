// No decision is lost: not between tabs, nor on a delete, a dead server or an upgrade.

import assert from "node:assert/strict";
import {
  at,
  chooseFile,
  download,
  openFile,
  paste,
  POEM,
  press,
  PROSE,
  reload,
  secondTab,
  settled,
  shown,
  shows,
  suite,
} from "./harness.js";
import { isStatic } from "./site.js";

const test = suite();
const served = { skip: isStatic && "needs judou serve" };

/** Holds back the next answer to `open` until the returned function is called. */
async function delayOpen(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/page/open*", (route) => released.then(() => route.continue()), { times: 1 });
  return release;
}

test("two tabs see and keep each other's decisions", async (page) => {
  await paste(page, PROSE);
  const other = await secondTab(page);
  await settled(other);
  await at(page, "武", "!");
  await at(other, "桃", "?");
  await Promise.all([shows(page, "桃？"), shows(other, "武！")]);
  await reload(page);
  assert.match(await shown(page), /武！.*桃？/u);
});

test(
  "a decision made while another tab is loading is kept",
  async (page) => {
    await paste(page, PROSE);
    const other = await page.context().newPage();
    const release = await delayOpen(other);
    await Promise.all([other.waitForRequest("**/page/open*"), other.goto(page.url())]);
    await at(page, "武", "!");
    release();
    await settled(other);
    await at(other, "桃", "?");
    await reload(other);
    assert.match(await shown(other), /武！.*桃？/u);
  },
  served,
);

test("a text that another tab deletes is said to be, and is stored again", async (page) => {
  await paste(page, PROSE);
  await at(page, "武", "!");
  const other = await secondTab(page);
  await other.click("#home");
  other.once("dialog", (dialog) => dialog.accept());
  await other.click("#texts .remove");
  await page.getByText("deleted in another tab").waitFor();
  await at(page, "桃", "?");
  await other.locator("#texts .open").waitFor();
  await reload(page);
  assert.match(await shown(page), /武！.*桃？/u);
});

test(
  "a dead server loses nothing, and the page goes on when it is back",
  async (page, site) => {
    await paste(page, PROSE);
    await at(page, "武");
    await site.stop();
    await page.keyboard.press("!");
    await Promise.all([shows(page, "武！"), page.getByText("does not answer").waitFor()]);
    await page.click("#new");
    await page.click("#texts .open");
    await page.getByText("does not answer").waitFor();
    await site.restart();
    await page.click("#texts .open");
    await settled(page);
    assert.match((await download(page)).text, /武！/u);
    assert.equal(await page.getByText("does not answer").count(), 0);
  },
  served,
);

test("a browser that stores nothing says so, and the work can be downloaded", async (page) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.reload();
  await paste(page, PROSE);
  await at(page, "武", "!");
  await page.getByText("cannot store your work").waitFor();
  assert.match((await download(page)).text, /武！/u);
});

test("opening a corrected file again offers to resume", async (page) => {
  await openFile(page, "桃.txt", PROSE);
  await at(page, "武", "!");
  await page.click("#new");
  await page.locator("#texts li", { hasText: /1 pinned · .*20\d\d/ }).waitFor();
  await chooseFile(page, "桃.txt", PROSE);
  await page.getByRole("button", { name: "Resume" }).click();
  await shows(page, "武！");
  await page.click("#new");
  await page.fill("#draft", POEM);
  await page.dblclick("#punctuate");
  await settled(page);
  await page.click("#new");
  await page.locator("#texts li", { hasText: "白日" }).first().waitFor();
  assert.equal(await page.locator("#texts li").count(), 2);
});

test("several files are all stored, and leave the paste box its size", async (page) => {
  const { height } = await page.locator("#draft").boundingBox();
  const file = (_, number) => ({ name: `${number}.txt`, mimeType: "text/plain", buffer: Buffer.from(POEM) });
  await page.setInputFiles("#file", Array.from({ length: 14 }, file));
  await page.getByText("The others (13)").waitFor();
  await settled(page);
  await page.click("#new");
  await page.locator("#texts li").nth(13).waitFor();
  assert.equal((await page.locator("#draft").boundingBox()).height, height);
});

test(
  "a slow text does not replace one that was opened after it",
  async (page) => {
    const release = await delayOpen(page);
    await Promise.all([page.waitForRequest("**/page/open*"), chooseFile(page, "slow.txt", PROSE)]);
    await openFile(page, "quick.txt", POEM);
    const other = await secondTab(page);
    await other.click("#home");
    release();
    await other.getByText("slow.txt").waitFor();
    assert.deepEqual([await page.textContent("#name"), await shown(page)], ["quick.txt", POEM]);
  },
  served,
);

/** Stores a text with two steps and an undone one, as judou 0.1 did. */
async function storeInFirstFormat(page, address) {
  await page.goto(`${address}icon.svg`);
  await page.evaluate(async (source) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    await result(indexedDB.deleteDatabase("judou"));
    const opening = indexedDB.open("judou");
    opening.onupgradeneeded = () => opening.result.createObjectStore("texts", { keyPath: "id" });
    const database = await result(opening);
    const text = { id: "old", title: "舊", name: "", options: { lines: "auto" }, bytes: new Blob([source]), added: 1 };
    await result(database.transaction("texts", "readwrite").objectStore("texts").put(text));
    database.close();
    const steps = {
      done: [
        [["12", "！"]],
        [
          ["<0", "「"],
          ["30", "。」"],
        ],
      ],
      undone: [[["63", "？"]]],
    };
    localStorage.setItem("judou:steps:old", JSON.stringify(steps));
  }, PROSE);
  await page.goto(`${address}#old`);
  await settled(page);
}

test("texts and decisions of judou 0.1 still open", async (page) => {
  await storeInFirstFormat(page, page.url());
  await reload(page);
  assert.match(await shown(page), /^「晉.*武！陵.*業。」緣.*桃花/u);
  await press(page, "y");
  assert.match(await shown(page), /桃？花/u);
});

test(
  "localhost hands its texts to 127.0.0.1, and then leads there",
  async (page) => {
    const { origin } = new URL(page.url());
    await storeInFirstFormat(page, page.url().replace("127.0.0.1", "localhost"));
    await page.getByRole("button", { name: "Move them there" }).click();
    await page.waitForURL(`${origin}/#old`);
    await shows(page, "武！");
    await page.goto(origin.replace("127.0.0.1", "localhost"));
    await page.waitForURL(`${origin}/`);
    await page.getByText("3 pinned").waitFor();
  },
  served,
);
