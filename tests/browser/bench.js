// Times the page on a book, with the default model: tests/browser/run PATH/TO/judou bench.js /PATH/TO/BOOK

import { launch, settled } from "./harness.js";
import { serve } from "./site.js";

const DECISIONS = 20;

/** Runs in the page. Each `timeUntil…` resolves to the milliseconds from the user's act to the frame that shows it. */
function installClocks() {
  let start;
  for (const type of ["change", "keydown"]) addEventListener(type, ({ timeStamp }) => (start = timeStamp), true);
  const painted = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))));
  const until = (isSo) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => isSo() && resolve(observer.disconnect()));
      observer.observe(document.getElementById("leaf"), { childList: true, subtree: true });
    }).then(painted);
  window.timeUntilMarks = () => until(() => document.querySelector("#leaf .ours"));
  window.timeUntilPin = () => until(() => document.querySelector("#leaf .cursor.pinned"));
  window.timeUntilReread = async () => {
    const { Revision } = await import("./text/revision.js");
    const { finish } = Revision.prototype;
    await new Promise((resolve) => {
      Revision.prototype.finish = function (proof) {
        finish.call(this, proof);
        if (proof) resolve((Revision.prototype.finish = finish));
      };
    });
    return painted();
  };
}

/** Starts the clocks, does `act`, and resolves to their times. */
async function time(page, clocks, act) {
  await page.evaluate((clocks) => void (window.times = Promise.all(clocks.map((name) => window[name]()))), clocks);
  await act();
  return (await page.evaluate(() => window.times)).map(Math.round);
}

async function decide(page, when) {
  const times = [];
  while (times.length < DECISIONS) {
    await page.keyboard.press("Space");
    await page.locator("#leaf .cursor.doubt:not(.pinned)").first().waitFor();
    times.push(await time(page, ["timeUntilPin", "timeUntilReread"], () => page.keyboard.press(",")));
  }
  const tally = await page.textContent("#tally");
  for (const [column, what] of ["its pin is drawn", "its neighbourhood is marked again"].entries()) {
    const sorted = times.map((pair) => pair[column]).sort((a, b) => a - b);
    console.log(`a decision ${when}, until ${what}: median ${sorted[DECISIONS / 2]} ms, most ${sorted.at(-1)} ms`);
  }
  console.log(`  then: ${tally}`);
}

const [server, browser] = await Promise.all([serve(0, "best"), launch()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
page.setDefaultTimeout(0);
await page.addInitScript(installClocks);
await page.goto(server.address, { waitUntil: "networkidle" });
const [first] = await time(page, ["timeUntilMarks"], () => page.setInputFiles("#file", process.argv[2]));
console.log(`the first screen, with its marks: ${first} ms`);
await decide(page, "while the rest is being marked");
await settled(page);
await decide(page, "afterwards");
await Promise.all([browser.close(), server.stop()]);
