// Prints the figures for docs/performance.md.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launch, openTab, play, RENDERERS, takeClock } from "./browser.js";
import { PAGES, run, script, serve } from "./site.js";

/** A game for each edition of the player. */
const GAMES = {
  flat: "levels/game",
  "all-formats": "levels/editors/garden.tmx",
  perspective: "levels/windfall",
};
/** Of the tape, this many ticks are timed, each with a frame. */
const TICKS = 600;

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1].toFixed(1);

for (const [edition, game] of Object.entries(GAMES)) {
  run("gamma", "pack", game, "--web", "-o", `${PAGES}/${edition}`);
  const files = ["index.html", "player.js", "player.wasm"].map((it) =>
    readFileSync(`${PAGES}/${edition}/${it}`),
  );
  const megabytes = (/** @type {Buffer[]} */ all) => (Buffer.concat(all).length / 1e6).toFixed(2);
  console.log(
    `${edition}: ${megabytes(files)} MB, and ${megabytes(files.map((it) => gzipSync(it)))} gzipped`,
  );
}

/** @type {Step[]} */
const steps = script("foxfire", GAMES.flat)
  .steps.slice(0, TICKS)
  .map((it) => ({ ...it, size: [1280, 720] }));
const [site, browser] = [await serve(), await launch()];
for (const renderer of [...RENDERERS, "unchosen"]) {
  const query = renderer === "unchosen" ? "" : `?renderer=${renderer}`;
  const [firsts, address] = [/** @type {number[]} */ ([]), `${site}/flat/${query}`];
  // Each tab has an empty cache.
  for (let pass = 0; pass < 5; pass++) {
    const page = await openTab(browser, { after() {} }, () => {
      const observer = new MutationObserver(
        () => document.querySelector("canvas") && performance.mark("drawn"),
      );
      observer.observe(document, { childList: true, subtree: true });
    });
    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(address);
    await page.waitForSelector("canvas");
    firsts.push(await page.evaluate(() => performance.getEntriesByName("drawn")[0].startTime));
    await page.browserContext().close();
  }
  const page = await openTab(browser, { after() {} }, takeClock);
  await page.goto(address);
  const times = (await play(page, steps, false)).map((frame) => frame.took);
  console.log(
    `${renderer}: the first frame at ${median(firsts)} ms; a tick and a frame in ${median(times)} ms`,
  );
  await page.browserContext().close();
}
await browser.close();
