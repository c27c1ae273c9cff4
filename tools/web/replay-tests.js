// A browser plays the very same game as this machine, and draws the same pictures.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { keepDigests, openTab, play, RENDERERS, takeClock } from "./browser.js";
import { PAGES, run } from "./site.js";

/**
 * @param {import("puppeteer-core").Browser} browser
 * @param {string} site
 * @param {Record<string, ReturnType<typeof import("./site.js").script>>} scripts By the game's folder.
 */
export function testReplays(browser, site, scripts) {
  for (const [game, { steps, pictures }] of Object.entries(scripts)) {
    // Moonwell asks nothing more of a renderer than Foxfire does.
    for (const renderer of game === "moonwell" ? ["headless"] : RENDERERS) {
      test(`${game} has the native hashes and pictures with ${renderer}`, async (context) => {
        const page = await openTab(browser, context, keepDigests, takeClock);
        await page.goto(`${site}/games/${game}/?renderer=${renderer}`);
        const frames = await play(page, steps, true);
        assert.equal(await page.$eval("canvas", (canvas) => canvas.dataset.renderer), renderer);

        const digests = await page.evaluate((ticks) => window.digests.slice(-ticks), steps.length);
        for (const [index, step] of steps.entries()) {
          assert.equal(digests[index], step.digest, `tick ${index + 1} differs`);
        }
        const folder = join(PAGES, renderer, game);
        mkdirSync(folder, { recursive: true });
        for (const { tick, picture } of frames) {
          writeFileSync(join(folder, `${tick}.png`), picture.split(",")[1], "base64");
        }
        const onGpu = game === "windfall" ? "meshes" : "flat";
        run("replay", "compare", pictures, folder, renderer === "headless" ? "exact" : onGpu);
      });
    }
  }
}
