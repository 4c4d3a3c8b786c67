// Forms of file, encodings, options and refusals.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  at,
  bare,
  chooseFile,
  download,
  openFile,
  paste,
  POEM,
  PROSE,
  reload,
  setOptions,
  settled,
  shown,
  shows,
  suite,
} from "./harness.js";

const test = suite();
const GBK = Buffer.from("ccecbdabd3eacdafd7d3cad5cae9c8ebcad2", "hex");
const BIG5 = Buffer.from("a4d1b14eab42b5a3a46ca6acaed1a44aabc7", "hex");

const tag = (input, ...options) =>
  execFileSync(process.env.JUDOU, ["tag", "--model", "fast", ...options], { input, stdio: "pipe" }).toString();

test("the options give the marks of judou tag", async (page) => {
  const text = `${PROSE}\n客問曰。山中何有。主人曰。嶺上多白雲。只可自怡悅。\n`;
  await openFile(page, "a.txt", text);
  assert.equal((await download(page)).text, tag(text));
  await setOptions(page, { existing: "pauses", quotes: "curly", never: "？" });
  await reload(page);
  assert.equal((await download(page)).text, tag(text, "--existing=pauses", "--quotes=curly", "--never=？"));
  await setOptions(page, { existing: "drop", marks: "breaks", words: "为业缘溪" });
  assert.match(await shown(page), /^[^，]*為業緣溪[^，]*$/u);
});

test("the model can be chosen", async (page) => {
  await paste(page, PROSE);
  await setOptions(page, { model: "best" });
  assert.equal(await shown(page), execFileSync(process.env.JUDOU, ["tag"], { input: PROSE }).toString().trim());
});

test("old circles are left alone, with a button for modern marks", async (page) => {
  await paste(page, POEM.replaceAll("，", "。"));
  assert.equal(await shown(page), POEM.replaceAll("，", "。"));
  await page.getByRole("button", { name: "Give them modern marks" }).click();
  await shows(page, POEM);
});

test("a TEI file shows one reading, and comes back with its markup", async (page) => {
  const body = `天將雨。童子收<lb n="1，2"/><choice><sic>晝</sic><corr>書</corr></choice>入室<note>一作堂</note>閉戶而坐。`;
  const tei = `<TEI><teiHeader><title>題</title></teiHeader><text><body><p>${body}</p></body></text></TEI>\r\n`;
  await openFile(page, "雨.xml", tei);
  assert.equal(bare(await shown(page)), "天將雨童子收書入室（一作堂）閉戶而坐");
  await at(page, "雨", ";");
  const { name, text } = await download(page);
  assert.match(text, /天將雨；童子.*n="1，2"/u);
  assert.deepEqual([name, bare(text)], ["雨.xml", bare(tei)]);
});

test("Markdown shows no link addresses, and 〈〉 stays 〈〉", async (page) => {
  await openFile(page, "a.md", "客至，共讀[〈學而〉](https://example.org/a)篇，至暮乃去。\n");
  assert.equal(await shown(page), "客至，共讀〈學而〉篇，至暮乃去。");
});

test("text that looks like HTML stays text", async (page) => {
  await openFile(page, "<img src=x>.json", JSON.stringify({ text: `${PROSE}< img src=x onerror=alert(1) >山有小口` }));
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await shown(page), /img src=x onerror/);
  assert.equal(await page.textContent("#name"), "<img src=x>.json");
});

test("an encoding belongs to one file, and is chosen by how the file reads", async (page) => {
  await chooseFile(page, "gbk.txt", GBK);
  await page.getByText("天将雨童子").click();
  await page.click("#apply");
  await shows(page, "天将雨");
  await page.click("#new");
  await chooseFile(page, "big5.txt", BIG5);
  await page.getByText("天將雨童子").click();
  await page.click("#apply");
  await settled(page);
  assert.equal(bare((await download(page)).text), "天將雨童子收書入室");
});

test("a wrong encoding is changed on the spot", async (page) => {
  await chooseFile(page, "gbk.txt", GBK);
  await page.getByText("Big5").click();
  await page.click("#apply");
  await settled(page);
  await page.click("#options");
  await page.getByText("GB18030").click();
  await page.click("#apply");
  await shows(page, "天将雨");
});

test(
  "a refusal is in the page's language, and names its control",
  async (page) => {
    await chooseFile(page, "a.csv", `號,詩句\n1,${POEM}\n`);
    assert.match(await page.locator("#trouble:not(:empty)").textContent(), /「CSV 或 JSON 欄位」.*詩句/u);
    await page.keyboard.insertText("詩句");
    await page.keyboard.press("Enter");
    await shows(page, POEM);
    await chooseFile(page, "b.txt", "Hello");
    await page.locator("#notices .error", { hasText: "沒有可標點" }).waitFor();
  },
  { locale: "zh-TW" },
);
