// Takes the picture in docs/page.md: tests/browser/run PATH/TO/judou screenshot.js

import { at, launch, press, settled } from "./harness.js";
import { serve } from "./site.js";

const [server, browser] = await Promise.all([serve(0, "best"), launch()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 680 } });
await page.goto(server.address);
await page.click("#sample");
await settled(page);
await page.click("#direction");
for (const [character, key] of ["中,", "人x", "業.", "行,"]) await at(page, character, key);
await press(page, "Space");
await page.mouse.move(0, 0);
await page.screenshot({ path: "../../docs/page.png" });
await Promise.all([browser.close(), server.stop()]);
