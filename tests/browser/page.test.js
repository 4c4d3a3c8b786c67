import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { bare, clickAfter, download, opened, openFile, paste, start } from "./harness.js";

const PROSE =
  "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之復前行欲窮其林";
// No model can be sure of its way through this.
const NONSENSE = [...PROSE].reverse().join("");

let site;
before(async () => (site = await start()));
after(() => site.stop());

test("paste a text, correct it, reload and download", () =>
  site.visit(async (page) => {
    await paste(page, PROSE);
    assert.ok((await page.locator("#leaf .ours").count()) > 3);
    await clickAfter(page, "武");
    await page.keyboard.press("!");
    await clickAfter(page, "業");
    await page.getByRole("button", { name: "No mark" }).click();

    await page.reload();
    await opened(page);
    assert.deepEqual(await page.locator("#leaf .pinned").allTextContents(), ["！", ""]);
    const { name, text } = await download(page);
    assert.equal(name, "judou.txt");
    assert.match(text, /武！陵.*業緣/u);
    assert.equal(bare(text), PROSE);
    assert.equal(text, await page.textContent("#leaf"));

    await page.click("#copy");
    await page.getByText("Copied.").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text);
  }));

test("undo and redo outlast a reload", () =>
  site.visit(async (page) => {
    await paste(page, PROSE);
    const untouched = (await download(page)).text;
    await clickAfter(page, "桃");
    await page.keyboard.press(";");
    await page.keyboard.press("?");
    await page.reload();
    await opened(page);
    await page.keyboard.press("u");
    assert.match((await download(page)).text, /桃；花/u);
    await page.keyboard.press("Control+z");
    assert.equal((await download(page)).text, untouched);
    await page.keyboard.press("y");
    assert.match((await download(page)).text, /桃；花/u);
  }));

test("one key goes to a doubtful gap, and one more settles it", () =>
  site.visit(async (page) => {
    await paste(page, NONSENSE.repeat(2));
    await page.keyboard.press("Space");
    assert.equal(await page.locator("#leaf .cursor.doubt").count(), 1);
    assert.match(await page.textContent("#advice"), /\d+%/);
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("#leaf .pinned").count(), 1);
    assert.equal(await page.locator("#leaf .pinned.doubt, #leaf .pinned.cursor").count(), 0);
  }));

test("a TEI file comes back with its markup, and its own marks can be changed", () =>
  site.visit(async (page) => {
    const tei = `<TEI><teiHeader/><text><body><p>天將雨。童子收<lb n="1，2"/>書入室<note>一作堂</note>閉戶而坐。</p></body></text></TEI>\r\n`;
    await openFile(page, "雨.xml", tei);
    assert.deepEqual(await page.locator("#leaf .given").allTextContents(), ["。", "。"]);
    await clickAfter(page, "雨");
    await page.keyboard.press(";");
    const { name, text } = await download(page);
    assert.equal(name, "雨.xml");
    assert.match(text, /天將雨；童子.*n="1，2"/u);
    assert.equal(bare(text), bare(tei));
  }));

test("text that looks like HTML stays text", () =>
  site.visit(async (page) => {
    await openFile(page, "<img src=x>.txt", `${PROSE}<img src=x onerror=alert(1)>山有小口<b>髣髴</b>若有光`);
    assert.equal(await page.locator("img, #leaf b").count(), 0);
    assert.match(await page.textContent("#leaf"), /img src=x onerror/);
    assert.equal(await page.textContent("#name"), "<img src=x>.txt");
  }));

test("a file that cannot be read gets a message naming the cause", () =>
  site.visit(async (page) => {
    const gb18030 = Buffer.from("ccecbdabd3eacdafd7d3cad5cae9c8ebcad2", "hex");
    await page.setInputFiles("#file", { name: "old.txt", mimeType: "text/plain", buffer: gb18030 });
    assert.match(await page.textContent("#notice.error"), /encoding/);
    await page.click("summary");
    await page.selectOption("[name=encoding]", "gb18030");
    await openFile(page, "old.txt", gb18030);
    assert.equal(bare(await page.textContent("#leaf")), "天将雨童子收书入室");
  }));

test("the page speaks Chinese, sets text vertically, and keeps earlier texts", () =>
  site.visit(
    async (page) => {
      await paste(page, PROSE);
      await page.getByRole("button", { name: "直排" }).click();
      await clickAfter(page, "武");
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("?");
      await page.getByRole("button", { name: "新文本" }).click();
      await page.locator("#shelf .open").click();
      await opened(page);
      assert.equal(await page.$eval("#leaf", (leaf) => getComputedStyle(leaf).writingMode), "vertical-rl");
      assert.match(await page.textContent("#leaf"), /陵？人/u);
    },
    { locale: "zh-TW" },
  ));

test("an edit in a book of 300,000 characters sends and draws little of it, and keeps its place", () =>
  site.visit(async (page) => {
    const book = `${PROSE.repeat(5)}\n`.repeat(600) + PROSE.repeat(2700) + NONSENSE;
    assert.ok(book.length > 300_000);
    await openFile(page, "book.txt", book);
    await page.keyboard.press("p");
    const [request] = await Promise.all([page.waitForRequest("**/revise"), page.keyboard.press("!")]);
    assert.ok(request.postData().length < 50_000);
    assert.ok((await page.locator("#leaf .char").count()) < 20_000);
    assert.equal(bare((await download(page)).text), book);
    await page.reload();
    await opened(page);
    await page.waitForFunction(() => {
      const [cursor, leaf] = [".cursor", "#leaf"].map((part) => document.querySelector(part).getBoundingClientRect());
      return cursor.top > leaf.top && cursor.bottom < leaf.bottom;
    });
  }));
