// Prints the figures for docs/performance.md, and fails if a player is too large.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launch, openTab, play, RENDERERS, takeClock } from "./browser.js";
import { extract, PAGES, run, script, serve } from "./site.js";

/** A game for each edition of the player. */
const GAMES = {
  flat: "levels/game",
  "all-formats": "levels/editors/garden.tmx",
  perspective: "levels/windfall",
  full: `${PAGES}/garden-in-perspective`,
};
/** The most bytes that a player may be, gzipped, with its page and script. */
const LIMIT = 2_000_000;
/** Of the tape, this many ticks are timed, each with a frame. */
const TICKS = 600;

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1].toFixed(1);
/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(2);

/**
 * The median time from asking for a page to its first frame. Each tab has an empty cache.
 * @param {string} address
 */
async function timeFirstFrame(address) {
  const times = [];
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
    times.push(await page.evaluate(() => performance.getEntriesByName("drawn")[0].startTime));
    await page.browserContext().close();
  }
  return median(times);
}

cpSync(new URL("../../levels/editors", import.meta.url), GAMES.full, { recursive: true });
writeFileSync(`${GAMES.full}/game.toml`, 'levels = ["garden.tmx"]\ncamera.projection = "perspective"');
for (const [edition, game] of Object.entries(GAMES)) {
  run("gamma", "pack", game, "--web", "-o", `${PAGES}/${edition}`);
}

const [site, browser] = [await serve(), await launch()];
for (const edition of Object.keys(GAMES)) {
  const files = ["player.wasm", "player.js", "index.html"].map((it) =>
    readFileSync(`${PAGES}/${edition}/${it}`),
  );
  const gzipped = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  console.log(
    `${edition}: ${megabytes(Buffer.concat(files).length)} MB, and ${megabytes(gzipped)} gzipped,`,
    `which is ${Math.abs(LIMIT - gzipped)} bytes ${gzipped > LIMIT ? "OVER" : "under"} the limit;`,
    `the extracted module is ${megabytes(extract(files[0]).length)} MB;`,
    `the first frame at ${await timeFirstFrame(`${site}/${edition}/`)} ms`,
  );
  if (gzipped > LIMIT) process.exitCode = 1;
}

/** @type {Step[]} */
const steps = script("foxfire", GAMES.flat)
  .steps.slice(0, TICKS)
  .map((it) => ({ ...it, size: [1280, 720] }));
for (const renderer of RENDERERS) {
  const address = `${site}/flat/?renderer=${renderer}`;
  const first = await timeFirstFrame(address);
  const page = await openTab(browser, { after() {} }, takeClock);
  await page.goto(address);
  const times = (await play(page, steps, false)).map((frame) => frame.took);
  console.log(`${renderer}: the first frame at ${first} ms; a tick and a frame in ${median(times)} ms`);
  await page.browserContext().close();
}
await browser.close();
