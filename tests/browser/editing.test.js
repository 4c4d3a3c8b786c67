// Changing characters and paragraphs, and finding phrases.

import assert from "node:assert/strict";
import { at, bare, compose, download, openFile, paste, POEM, press, PROSE, reload, shown, suite } from "./harness.js";

const test = suite();

test("a character is replaced in place, and the decisions around it stay", async (page) => {
  await paste(page, POEM.replace("盡", "近"));
  await at(page, "日", "\\");
  await at(page, "近", "!", "e", "ArrowLeft", "Backspace");
  await compose(page, "jin", "盡");
  const mended = POEM.replace("日", "日、").replace("，", "！");
  await reload(page);
  assert.deepEqual([await shown(page), (await download(page)).text], [mended, mended]);
  assert.deepEqual(await page.locator("#leaf .pinned").allTextContents(), ["、", "！"]);
  await press(page, "u", "u");
  assert.equal(await shown(page), mended.replace("盡", "近"));
});

test("paragraphs are split, added and joined", async (page) => {
  await openFile(page, "a.txt", "客問曰：「山中何有？」主人笑而不答。\n童子收書入室，閉戶而坐。\n");
  await at(page, "有", "e", "Enter");
  await at(page, "答", "ArrowRight", "Delete");
  await at(page, "坐", "Enter");
  await compose(page, "tian", "天將雨，客乃去。");
  const edited = "客問曰：「山中何有？」\n主人笑而不答。童子收書入室，閉戶而坐。\n天將雨，客乃去。";
  await reload(page);
  assert.deepEqual([await shown(page), (await download(page)).text], [edited, `${edited}\n`]);
});

test("a heading can be mended and marked", async (page) => {
  await openFile(page, "a.md", `# 登鸛鵲樓詩\n\n${POEM}\n`);
  await at(page, "登", "<");
  await at(page, "樓", ">");
  await at(page, "鵲", "e", "Backspace");
  await compose(page, "que", "雀");
  assert.equal((await download(page)).text, `# 登《鸛雀樓》詩\n\n${POEM}\n`);
});

test("what is typed is never markup, and stays inside its element", async (page) => {
  await openFile(page, "a.xml", "<text><p>天將雨。<persName>權軫</persName>收書入室。</p></text>");
  await at(page, "軫", "e", "Backspace");
  await compose(page, "lt", "<&");
  assert.match((await download(page)).text, /<persName>權＜＆<\/persName>/u);
});

test("any edits come back from the file as they are shown, and can all be undone", async (page) => {
  await openFile(page, "a.txt", `${POEM}\n客問曰：「山中何有？」對以《白雲》。\n${PROSE.slice(0, 20)}`);
  const first = await shown(page);
  const keys = ["Backspace", "Backspace", "Delete", "Enter", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowDown"];
  const typed = ["之", "者也", "，", "曰：「善。」", "《"];
  let seed = 7;
  const draw = (count) => (seed = (seed * 48271) % 2147483647) % count;
  await at(page, "河", "e");
  for (let round = 0; round < 4; round++) {
    for (let step = 0; step < 30; step++) {
      await (draw(4)
        ? page.keyboard.press(keys[draw(keys.length)])
        : page.keyboard.insertText(typed[draw(typed.length)]));
    }
    const { text } = await download(page);
    assert.equal(text, await shown(page));
  }
  const last = await shown(page);
  await reload(page);
  assert.equal(await shown(page), last);
  while (await page.isEnabled("#marking [value=undo]")) await page.keyboard.press("u");
  await press(page);
  assert.equal(await shown(page), first);
});

test("a phrase is found across marks and notes, in either script", async (page) => {
  await paste(page, `${PROSE.replace("為業", "為業(一作生)")}\n${POEM}`);
  for (const [phrase, found] of [
    ["捕鱼为业缘溪行", "捕魚為業緣溪行"],
    ["依山，盡黄河", "依山盡黃河"],
    ["一作生", "一作生"],
  ]) {
    await page.keyboard.press("ControlOrMeta+f");
    await page.fill("#phrase", phrase);
    await page.locator("#leaf .found", { hasText: found[0] }).waitFor();
    assert.equal(bare((await page.locator("#leaf .found").allTextContents()).join("")), found);
  }
  await page.fill("#phrase", "欲穷");
  await page.getByText("1 / 2").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("2 / 2").waitFor();
  await press(page, "Escape", "!");
  assert.match(await shown(page), /欲窮！千里/u);
});
