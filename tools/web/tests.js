// The tests share one browser, and one build of the player.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { after, test } from "node:test";
import { launch } from "./browser.js";
import { testPage } from "./page-tests.js";
import { testReplays } from "./replay-tests.js";
import { extract, PAGES, run, script, serve } from "./site.js";

const scripts = Object.fromEntries(
  Object.entries({ foxfire: "levels/game", moonwell: "levels/moonwell", windfall: "levels/windfall" }).map(
    ([name, game]) => {
      run("replay", "pack", game, "--web", "--debug", "-o", `${PAGES}/games/${name}`);
      return [name, script(name, game)];
    },
  ),
);

const [site, otherSite, browser] = [await serve(), await serve(), await launch()];
after(() => browser.close());
test("the player does not name its builder's home folder", () => {
  const file = readFileSync(`${PAGES}/games/foxfire/player.wasm`);
  for (const module of [file, extract(file)]) {
    assert(module.includes("/registry/src/") && !module.includes(`${homedir()}/`));
  }
});
testReplays(browser, site, scripts);
testPage(browser, site, otherSite, scripts.foxfire.steps);
