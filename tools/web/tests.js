// The tests share one browser, and one build of the player.

import { after } from "node:test";
import { launch } from "./browser.js";
import { testPage } from "./page-tests.js";
import { testReplays } from "./replay-tests.js";
import { PAGES, run, script, serve } from "./site.js";

run("replay", "pack", "levels/game", "--web", "--debug", "-o", `${PAGES}/games/foxfire`);
run("replay", "pack", "levels/moonwell", "--web", "--debug", "-o", `${PAGES}/games/moonwell`);
const scripts = {
  foxfire: script("foxfire", "levels/game"),
  moonwell: script("moonwell", "levels/moonwell"),
};

const [site, otherSite, browser] = [await serve(), await serve(), await launch()];
after(() => browser.close());
testReplays(browser, site, scripts);
testPage(browser, site, otherSite, scripts.foxfire.steps);
