// Long books, directions, phones and colours.

import assert from "node:assert/strict";
import {
  at,
  bare,
  download,
  openFile,
  paste,
  POEM,
  pointOf,
  press,
  PROSE,
  reload,
  shown,
  shows,
  suite,
} from "./harness.js";

const test = suite();
const BOOK = `${POEM}\n${`${PROSE.repeat(3)}\n`.repeat(100)}天將雨童子收書入室閉戶而坐\n${`${PROSE.repeat(3)}\n`.repeat(30)}`;

/** Waits until the first element that `locator` finds is on the leaf's screen. */
async function isInView(page, locator) {
  await page.waitForFunction(
    (node) => {
      const [box, frame] = [node, node.closest("#leaf")].map((part) => part.getBoundingClientRect());
      return box.bottom > frame.top && box.top < frame.bottom && box.right > frame.left && box.left < frame.right;
    },
    await locator.first().elementHandle(),
  );
}

test("a book is drawn only in part, and keeps its place", async (page) => {
  await openFile(page, "book.txt", BOOK);
  await page.keyboard.press("/");
  await page.fill("#phrase", "童子收書");
  await shows(page, "童子收書");
  await press(page, "Escape", "!");
  assert.ok((await page.locator("#leaf .cell").count()) < BOOK.length / 3);
  const { text } = await download(page);
  assert.ok(text.includes("收書！") && bare(text) === bare(BOOK));
  await reload(page);
  await isInView(page, page.locator("#leaf .cursor"));

  // A key that changes a mark brings its gap back into view.
  await page.$eval("#leaf", (leaf) => leaf.scrollTo(0, 0));
  await isInView(page, page.getByText("白"));
  await press(page, "?");
  await isInView(page, page.locator("#leaf .cursor", { hasText: "？" }));

  // Turning the text keeps what is on the screen, and not the cursor.
  await page.$eval("#leaf", (leaf) => leaf.scrollTo(0, 0));
  await at(page, "白");
  await page.$eval("#leaf", (leaf) => leaf.scrollTo(0, leaf.scrollHeight * 0.76));
  await page.locator("#leaf .cell", { hasText: "童" }).evaluate((cell) => cell.scrollIntoView());
  for (const mode of ["vertical-rl", "horizontal-tb"]) {
    await page.click("#direction");
    assert.equal(await page.$eval("#leaf", (leaf) => getComputedStyle(leaf).writingMode), mode);
    await isInView(page, page.locator("#leaf .cell", { hasText: "童" }));
  }
});

test("a paragraph of 1,300 characters is drawn as one", async (page) => {
  await paste(page, PROSE.repeat(25));
  assert.equal(await page.locator("#leaf p").count(), 1);
});

test(
  "the page speaks Chinese, and the arrows follow vertical text",
  async (page) => {
    await paste(page, PROSE);
    await page.getByRole("button", { name: "直排" }).click();
    await at(page, "武", "ArrowDown", "?");
    assert.match(await shown(page), /陵？人/u);
  },
  { locale: "zh-TW" },
);

for (const [width, height] of [
  [375, 667],
  [740, 360],
]) {
  test(
    `everything works by touch on a screen of ${width} by ${height}`,
    async (page) => {
      await paste(page, PROSE);
      const tap = (value) => page.locator(`#palette [value="${value}"]:visible`).tap();
      await page.touchscreen.tap(...(await pointOf(page, "武")));
      await tap("！");
      await page.touchscreen.tap(...(await pointOf(page, "捕")));
      for (const action of ["edit", "erase", "done"]) await tap(action);
      assert.match(await shown(page), /武！陵人.?魚/u);

      const sizes = await page
        .locator("button:visible")
        .evaluateAll((all) => all.map((one) => one.getBoundingClientRect()));
      assert.ok(
        sizes.every((box) => Math.min(box.width, box.height) >= 44 && box.right <= width && box.bottom <= height),
      );
      assert.ok(
        (await page.locator(".legend").isVisible()) && (await page.locator("#leaf").boundingBox()).height > 300,
      );
      await page.tap("#menu");
      assert.match((await download(page)).text, /武！/u);
    },
    { viewport: { width, height }, hasTouch: true, isMobile: true },
  );
}

for (const colorScheme of ["light", "dark"]) {
  test(
    `a shaded mark has a contrast of 4.5 in the ${colorScheme} scheme`,
    async (page) => {
      await paste(page, POEM);
      const colours = await page.$eval(".legend .doubt", (node) =>
        ["color", "backgroundColor"].map((part) => getComputedStyle(node)[part]),
      );
      const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4;
      const luminance = (colour) =>
        colour.match(/\d+/g).reduce((sum, value, at) => sum + linear(value) * [0.2126, 0.7152, 0.0722][at], 0.05);
      const [ink, shade] = colours.map(luminance);
      assert.ok(Math.max(ink / shade, shade / ink) >= 4.5);
    },
    { colorScheme },
  );
}
