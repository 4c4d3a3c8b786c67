// Deciding about stops and pairs.

import assert from "node:assert/strict";
import {
  at,
  bare,
  compose,
  download,
  paste,
  POEM,
  press,
  PROSE,
  reload,
  setOptions,
  settled,
  shown,
  suite,
} from "./harness.js";

const test = suite();
const doubts = (page) => page.locator("#leaf .doubt").count();
const SPEECH = "客問曰：山中何有？主人曰：嶺上多白雲。遂相與大笑。";

test("paste a text, correct it, reload, download and copy", async (page) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), PROSE);
  await page.locator("#draft").press("ControlOrMeta+v");
  await settled(page);
  assert.ok((await page.locator("#leaf .ours").count()) > 3);
  await at(page, "武", "!");
  await at(page, "業");
  await page.getByRole("button", { name: "No mark" }).click();
  await settled(page);
  const before = await shown(page);

  await reload(page);
  assert.deepEqual(await page.locator("#leaf .pinned").allTextContents(), ["！", ""]);
  const { name, text } = await download(page);
  assert.match(text, /武！陵.*業緣/u);
  assert.deepEqual([name, bare(text), text, await shown(page)], ["judou.txt", PROSE, before, before]);
  await page.click("#copy");
  await page.getByText("Copied.").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text);
});

test("undo and redo outlast a reload", async (page) => {
  await paste(page, PROSE);
  const untouched = await shown(page);
  await at(page, "桃", ";", "?");
  await reload(page);
  await press(page, "u");
  assert.match(await shown(page), /桃；花/u);
  await press(page, "Control+z");
  assert.equal(await shown(page), untouched);
  await reload(page);
  await press(page, "y");
  assert.match(await shown(page), /桃；花/u);
});

test("taking the suggestion mends a missing, an extra and a moved stop", async (page) => {
  for (const faulty of [POEM.replace("，", ""), POEM.replace("海", "海，"), POEM.replace("目，", "，目")]) {
    await paste(page, faulty);
    await press(page, "Space", "s");
    assert.equal(await shown(page), POEM);
    await page.click("#new");
  }
});

test("a close reading shades more of an edition's stops", async (page) => {
  await paste(
    page,
    "晉太元中，武陵人捕魚，為業緣溪行，忘路之遠近。忽逢桃花，林夾岸數百步，中無，雜樹，芳草鮮美，落英繽紛。漁人，甚異之，復前，行欲窮其林。",
  );
  const usual = await doubts(page);
  await setOptions(page, { close: "close" });
  assert.ok((await doubts(page)) > usual);
});

test("no mark changes without being shaded", async (page) => {
  await paste(page, PROSE);
  const gaps = () =>
    page.$$eval("#leaf .cell", (cells) =>
      cells.map((cell) => [cell.textContent, !cell.querySelector(".doubt, .pinned")]),
    );
  const first = await gaps();
  let changes = 0;
  for (const character of "元魚溪遠草") {
    await at(page, character, ".");
    for (const [index, [text, isPlain]] of (await gaps()).entries()) {
      if (text !== first[index][0]) assert.ok(!isPlain && ++changes, text);
    }
  }
  assert.ok(changes > 5, "the model marks again around the pins");
});

test("a pair is set, moved and removed as a pair", async (page) => {
  await paste(page, "晚年好讀山海經與穆天子傳，手不釋卷。");
  await setOptions(page, { marks: "stops" });
  await at(page, "讀", "<");
  assert.match(await shown(page), /讀《[^《]+》/u);
  await at(page, "經", ">");
  assert.match(await shown(page), /^晚年好讀《山海經》與穆天子傳，/u);
  await at(page, "海", ">");
  assert.match(await shown(page), /讀《山海》經/u);
  await at(page, "讀", "<");
  assert.doesNotMatch(await shown(page), /[《》]/u);
});

test("typing the partner that is there already keeps the pair", async (page) => {
  await paste(page, "晚年好讀論語手不釋卷");
  await at(page, "讀", "<");
  await at(page, "語", ">");
  assert.match(await shown(page), /^晚年好讀《論語》[^《》]*$/u);
});

test("an unpaired or mismatched mark is a doubt, which the suggestion mends", async (page) => {
  await paste(page, "客問曰：「山中何有？\n\n主人曰：「嶺上多白雲。”\n\n遂相與》大笑而去。");
  for (const advice of ["no partner", "does not match", "no partner"]) {
    do await press(page, "Space");
    while (!(await page.textContent("#advice")).includes(advice));
    await press(page, "s");
  }
  assert.equal(await shown(page), "客問曰：「山中何有？」\n主人曰：「嶺上多白雲。」\n遂相與大笑而去。");
});

test("a quotation that runs over paragraphs is no doubt", async (page) => {
  await paste(page, `詩曰：「${POEM}\n\n「${POEM}」`);
  assert.equal(await page.locator("#leaf .doubt", { hasText: /[「」]/u }).count(), 0);
});

test("x takes the stop, and only then the pair", async (page) => {
  await paste(page, "晚年好讀《論語》，手不釋卷。");
  await at(page, "語", "x");
  assert.equal(await shown(page), "晚年好讀《論語》手不釋卷。");
  await press(page, "x");
  assert.equal(await shown(page), "晚年好讀論語手不釋卷。");
});

test("』」 and 」。 are made with the buttons", async (page) => {
  await paste(page, SPEECH);
  const click = (value) => page.click(`#palette [value="${value}"]`);
  for (const [character, ...marks] of ["曰「", "雲」", "上『", "雲』"]) {
    await at(page, character);
    for (const mark of marks) await click(mark);
  }
  assert.equal(await shown(page), "客問曰：「山中何有？主人曰：嶺上『多白雲。』」遂相與大笑。");
  await click("turn");
  assert.match((await download(page)).text, /白雲』」。遂/u);
});

test("a quotation that is put around another makes that one inner", async (page) => {
  await paste(page, "客曰：吾聞主人云：「嶺上多白雲。」信乎？遂相與大笑。");
  await at(page, "曰", "[");
  await at(page, "乎", "]");
  assert.equal(await shown(page), "客曰：「吾聞主人云：『嶺上多白雲。』信乎？」遂相與大笑。");
});

test("marks are taken from an input method, and characters are not", async (page) => {
  await paste(page, SPEECH);
  for (const [character, mark] of ["客、", "曰“", "有”", "上‘", "雲』"]) {
    await at(page, character);
    await compose(page, mark, mark);
  }
  const marked = "客、問曰：「山中何有？」主人曰：嶺上『多白雲。』遂相與大笑。";
  assert.equal(await shown(page), marked);
  await compose(page, "x", "想");
  await page.getByText("only while you edit").waitFor();
  assert.equal(await shown(page), marked);
});

test("keys with Ctrl, Meta or Alt are left to the browser", async (page) => {
  await paste(page, POEM);
  await at(page, "盡", "Control+.", "Meta+[", "Alt+x");
  assert.deepEqual([await shown(page), await page.locator("#leaf .pinned").count()], [POEM, 0]);
});
