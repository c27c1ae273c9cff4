// Starts a browser, and plays a game in it by a script.

import puppeteer from "puppeteer-core";

/** @typedef {import("puppeteer-core").Page} Page */

const executablePath = String(process.env.BROWSER);
export const IS_FIREFOX = executablePath.includes("firefox");
/** Firefox has no WebGPU on Linux. */
export const RENDERERS = IS_FIREFOX ? ["headless", "webgl2"] : ["headless", "webgl2", "webgpu"];
/** In milliseconds. An unoptimised player on a busy machine is slow. */
export const PATIENCE = 300_000;

/** WebGL2 and WebGPU are drawn in software, so that no GPU is needed. */
const CHROMIUM_FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-unsafe-swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--autoplay-policy=document-user-activation-required",
  // Chromium's sandbox does not start as root, nor on GitHub's machines.
  ...(process.getuid?.() === 0 || process.env.CI ? ["--no-sandbox"] : []),
];

export function launch() {
  return puppeteer.launch({
    executablePath,
    browser: IS_FIREFOX ? "firefox" : "chrome",
    args: IS_FIREFOX ? [] : CHROMIUM_FLAGS,
    // Firefox has WebGL only with a display.
    headless: !IS_FIREFOX,
    extraPrefsFirefox: { "webgl.force-enabled": true },
    defaultViewport: { width: 320, height: 180 },
    timeout: PATIENCE,
    protocolTimeout: PATIENCE,
  });
}

/** Runs on a page: keeps the lines that `replay` logs. */
export function keepDigests() {
  window.digests = [];
  console.debug = (line) => window.digests.push(line);
}

/** Runs on a page: the player's time passes, and its frames are drawn, only when `play` says. */
export function takeClock() {
  window.clock = { now: 0, real: performance.now.bind(performance) };
  performance.now = () => window.clock.now;
  window.requestAnimationFrame = (frame) => {
    window.clock.frame = frame;
    return 0;
  };
}

/**
 * Plays steps on a page that has `takeClock`. For each step with a size, it gives the tick, how many
 * milliseconds that and its frame took, and if asked the picture as a data URL.
 * @param {Page} page
 * @param {Step[]} steps
 * @param {boolean} wantsPictures
 */
export async function play(page, steps, wantsPictures) {
  const hasBegun = () => window.clock.frame || document.getElementById("message")?.textContent;
  await page.waitForFunction(hasBegun, { polling: 50 });
  return page.evaluate(
    async (steps, wantsPictures) => {
      const { clock } = window;
      const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
      const frames = [];
      for (const [index, { keys, time, size }] of steps.entries()) {
        for (const [code, isDown] of keys) {
          dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code }));
        }
        clock.now = time;
        if (!size) {
          // Any event brings the game up to the present.
          dispatchEvent(new KeyboardEvent("keyup"));
          continue;
        }
        Object.assign(screen.style, { width: `${size[0]}px`, height: `${size[1]}px` });
        const start = clock.real();
        clock.frame?.(time);
        const took = clock.real() - start;
        const canvas = document.querySelector("canvas");
        if (!canvas) throw new Error(document.getElementById("message")?.textContent);
        frames.push({ tick: index + 1, took, picture: wantsPictures ? canvas.toDataURL() : "" });
        // A GPU gives its memory back only between tasks.
        await new Promise((resolve) => setTimeout(resolve));
      }
      return frames;
    },
    steps,
    wantsPictures,
  );
}

/**
 * Opens a tab with storage of its own, until the end of a test. Each page in it first runs `preludes`.
 * @param {import("puppeteer-core").Browser} browser
 * @param {{ after: (end: () => Promise<void>) => void }} test
 * @param {(() => void)[]} preludes
 */
export async function openTab(browser, test, ...preludes) {
  const context = await browser.createBrowserContext();
  test.after(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  for (const prelude of preludes) await page.evaluateOnNewDocument(prelude);
  return page;
}
