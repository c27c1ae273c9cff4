// What a player does with the page: real keys and fingers, in real time.

import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { IS_FIREFOX, keepDigests, openTab, play, takeClock } from "./browser.js";
import { PAGES } from "./site.js";

/** @typedef {import("puppeteer-core").Page | import("puppeteer-core").Frame} Game */

/** Foxfire's title takes no press in its first ticks. */
const TITLE_TICKS = 45;

/**
 * Waits for so many more ticks, and gives the level and the character's place then.
 * @param {Game} game
 * @param {number} count
 */
async function ticks(game, count) {
  await game.waitForSelector("canvas");
  const end = count + (await game.evaluate(() => window.digests.length));
  await game.waitForFunction((end) => window.digests.length >= end, { polling: 20 }, end);
  const [level, x] = await game.evaluate(() => String(window.digests.at(-1)).split(" ").map(Number));
  return { level, x };
}

/**
 * Leaves the title by `jump`, and asserts that the character stands still until `holdRight`.
 * @param {Game} game
 * @param {() => Promise<unknown>} jump
 * @param {() => Promise<unknown>} holdRight
 */
async function assertWalks(game, jump, holdRight) {
  await ticks(game, TITLE_TICKS);
  await jump();
  const { x } = await ticks(game, 30);
  assert.equal((await ticks(game, 5)).x, x);
  await holdRight();
  assert.ok((await ticks(game, 30)).x > x + 1);
}

/** Runs on a page: hears what goes to the speakers, and keeps each decoding. */
function listen() {
  const { connect } = AudioNode.prototype;
  const { decodeAudioData } = BaseAudioContext.prototype;
  window.decodings = [];
  BaseAudioContext.prototype.decodeAudioData = function (file) {
    return window.decodings[window.decodings.push(decodeAudioData.call(this, file)) - 1];
  };
  Object.assign(AudioNode.prototype, {
    /** @this {AudioNode} @param {AudioNode} output */
    connect(output) {
      window.listener ??= this.context.createAnalyser();
      if (output === this.context.destination) Reflect.apply(connect, this, [window.listener]);
      return Reflect.apply(connect, this, [output]);
    },
  });
}

/** Runs on a page: puts Foxfire's saves where they would be if it had no id. */
function moveSavesToName() {
  for (const [key, text] of Object.entries(localStorage)) {
    localStorage.removeItem(key);
    localStorage.setItem(key.replace("gamma/foxfire", "gamma/games/foxfire/Foxfire"), text);
  }
}

/** Runs on a page that has `listen`. */
function isHeard() {
  const samples = new Float32Array(2048);
  window.listener?.getFloatTimeDomainData(samples);
  return samples.some((sample) => Math.abs(sample) > 0.01);
}

/**
 * @param {import("puppeteer-core").Browser} browser
 * @param {string} site
 * @param {string} otherSite It has the same files.
 * @param {Step[]} steps Of Foxfire.
 */
export function testPage(browser, site, otherSite, steps) {
  const foxfire = `${site}/games/foxfire/`;

  test("in another site's frame, keys play it and scroll nothing, and it is heard", async (context) => {
    const parent = `<body style="height: 9000px; margin: 0"><iframe src="${foxfire}"></iframe>`;
    writeFileSync(join(PAGES, "parent.html"), parent);
    const page = await openTab(browser, context, keepDigests, listen);
    await page.goto(`${otherSite}/parent.html`);
    const game = page.frames()[1];
    await (await game.waitForSelector("canvas"))?.click();
    const { keyboard } = page;
    await assertWalks(
      game,
      () => keyboard.press(" "),
      () => keyboard.down("ArrowRight"),
    );
    await keyboard.press("ArrowDown");
    await ticks(game, 20);
    assert.equal(await page.evaluate(() => scrollY), 0);

    await game.waitForFunction(isHeard, { polling: 20 });
    assert.ok((await game.evaluate(async () => (await Promise.all(window.decodings)).length)) > 10);
    const fetched = await game.evaluate(() => performance.getEntriesByType("resource").map((it) => it.name));
    const files = ["game.bin", "player.js", "player.wasm"].map((name) => foxfire + name);
    assert.deepEqual(fetched.map((address) => address.split("?")[0]).sort(), files);
  });

  const skip = IS_FIREFOX && "Firefox cannot be made a phone";
  test("on a phone it has every pixel, and two fingers play it", { skip }, async (context) => {
    const page = await openTab(browser, context, keepDigests);
    await page.setViewport({
      width: 380,
      height: 180,
      deviceScaleFactor: 1.5,
      isMobile: true,
      hasTouch: true,
    });
    await page.goto(foxfire);
    /** @param {string} selector */
    const touch = async (selector) => {
      const control = await page.waitForSelector(selector, { visible: true });
      const box = await control?.boundingBox();
      assert.ok(box);
      return page.touchscreen.touchStart(box.x + box.width / 2, box.y + box.height / 2);
    };
    await assertWalks(
      page,
      () => touch("#buttons ::-p-text(Jump)"),
      () => touch("#pad :nth-child(6)"),
    );
    assert.deepEqual(await page.$eval("canvas", (it) => [it.width, it.height]), [570, 270]);
    await page.keyboard.press("KeyA");
    await page.waitForSelector("#pad", { hidden: true });
  });

  test("a gamepad plays it, and the button fills the screen", async (context) => {
    const page = await openTab(browser, context, keepDigests);
    await page.goto(foxfire);
    const pad = await page.evaluateHandle(() => {
      const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
      const pad = { id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
      Object.assign(navigator, { getGamepads: () => [pad] });
      return pad;
    });
    await assertWalks(
      page,
      () => pad.evaluate((it) => Object.assign(it.buttons[0], { pressed: true, value: 1 })),
      () => pad.evaluate((it) => it.axes.fill(1, 0, 1)),
    );
    await page.click("#fullscreen");
    await page.waitForFunction(() => document.fullscreenElement);
  });

  const arrival = steps.findIndex((step) => step.digest.startsWith("1 "));
  const toSecondLevel = steps.slice(0, arrival + 1).map((step) => ({ ...step, size: null }));

  test("progress outlasts a reload, and the game's gaining an id", async (context) => {
    const page = await openTab(browser, context, keepDigests, takeClock);
    await page.goto(foxfire);
    await play(page, toSecondLevel, false);
    for (const prelude of [() => {}, moveSavesToName]) {
      await page.evaluateOnNewDocument(prelude);
      await page.reload();
      await play(page, [{ ...toSecondLevel[0], keys: [["Enter", true]] }], false);
      assert.match(await page.evaluate(() => String(window.digests.at(-1))), /^1 /);
    }
  });

  test("Quit keeps the page open if the save fails", async (context) => {
    const page = await openTab(browser, context, keepDigests, takeClock, () => {
      Storage.prototype.setItem = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    });
    await page.goto(foxfire);
    await play(page, toSecondLevel, false);
    const isLeaving = await page.evaluate(() => {
      let isLeaving = false;
      addEventListener("beforeunload", () => {
        isLeaving = true;
      });
      for (const code of ["Escape", "ArrowUp", "Enter"]) {
        dispatchEvent(new KeyboardEvent("keydown", { code }));
      }
      return isLeaving;
    });
    assert.ok(!isLeaving);
  });

  test("it pauses when hidden", async (context) => {
    const page = await openTab(browser, context, keepDigests, takeClock);
    await page.goto(foxfire);
    await play(page, steps.slice(0, 100), false);
    const before = await page.evaluate(() => window.digests.length);
    await (await page.browserContext().newPage()).bringToFront();
    await page.waitForFunction(() => document.hidden, { polling: 20 });
    await page.bringToFront();
    await play(page, steps.slice(100, 110), false);
    assert.equal(await page.evaluate(() => window.digests.length), before);
  });

  test("the CPU takes over from a lost context", async (context) => {
    const page = await openTab(browser, context, keepDigests);
    await page.goto(`${foxfire}?renderer=webgl2`);
    const canvas = await page.waitForSelector("canvas");
    await canvas?.evaluate((it) =>
      it.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext(),
    );
    await page.waitForSelector("canvas[data-renderer=headless]");
    await ticks(page, 2);
  });

  test("without storage it says so, and plays", async (context) => {
    const page = await openTab(browser, context, keepDigests, () => {
      console.log = console.debug;
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      });
    });
    await page.goto(foxfire);
    await ticks(page, 2);
    assert.match(await page.evaluate(() => window.digests[0]), /will not be saved/);
  });

  test("a file that is missing, cut short or damaged is named", async (context) => {
    const page = await openTab(browser, context);
    const damage = (/** @type {string} */ path) => writeFileSync(path, readFileSync(path).fill(85, 1e6, 2e6));
    const faults = /** @type {const} */ ([
      ["player.js", rmSync, "is missing"],
      ["player.wasm", rmSync, "is missing (404)"],
      ["player.wasm", damage, "is damaged"],
      ["game.bin", truncateSync, "is not the file"],
    ]);
    for (const [name, spoil, words] of faults) {
      cpSync(join(PAGES, "games/foxfire"), join(PAGES, name), { recursive: true });
      spoil(join(PAGES, name, name));
      await page.goto(`${site}/${name}/`);
      const message = await page.waitForSelector("#message", { visible: true });
      const text = String(await message?.evaluate((it) => it.textContent));
      assert.ok(text.includes(`${name} ${words}`), text);
    }
  });
}
