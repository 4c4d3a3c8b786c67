// Takes the picture in docs/proofreading.md: tests/browser/run PATH/TO/judou screenshot.js

import { clickAfter, opened, start } from "./harness.js";

const site = await start();
await site.visit(
  async (page) => {
    await page.click("#sample");
    await opened(page);
    await page.click("#direction");
    for (const [character, key] of [
      ["中", ","],
      ["人", "x"],
      ["業", "."],
      ["行", ","],
    ]) {
      await clickAfter(page, character);
      await Promise.all([page.waitForResponse("**/revise"), page.keyboard.press(key)]);
    }
    await page.keyboard.press("Space");
    await page.mouse.move(0, 0);
    await page.screenshot({ path: "../../docs/page.png" });
  },
  { viewport: { width: 1100, height: 640 } },
);
await site.stop();
