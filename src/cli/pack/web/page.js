// Fetches the game and its player, and starts that. The player does all the rest.

const progress = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} name */
const sizeOf = (name) => Number(element(name).dataset.size);

/**
 * Fetches one of the page's files, and moves the progress bar as it comes.
 * @param {string} name
 * @param {string} type The media type, which not every host knows.
 * @returns {Promise<Response>}
 */
async function download(name, type) {
  const answer = await fetch(`${name}?${element(name).dataset.version}`).catch(() => null);
  if (!answer?.ok || !answer.body) {
    throw new Error(`${name} is missing (${answer?.status ?? "no answer"}).`);
  }
  let left = sizeOf(name);
  const counter = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, output) {
      left -= chunk.length;
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
    flush() {
      if (left !== 0) fail(`${name} is not the file that was packed with this page.`);
    },
  });
  return new Response(answer.body.pipeThrough(counter), { headers: { "Content-Type": type } });
}

/**
 * Runs `player.wasm`, which holds the player compressed, and compiles what comes out.
 * @param {Response} file
 */
async function extract(file) {
  let [start, length] = [0, 0];
  const page = { receive: (/** @type {number[]} */ ...place) => ([start, length] = place) };
  const { exports } = (await WebAssembly.instantiateStreaming(file, { page })).instance;
  const { main, memory } = /** @type {Extractor} */ (exports);
  main();
  if (length === 0) throw new Error("player.wasm is damaged.");
  return WebAssembly.compile(new Uint8Array(memory.buffer, start, length));
}

/**
 * Shows why the game cannot start, unless a cause is showing already.
 * @param {string} cause
 */
function fail(cause) {
  element("message").textContent ||= `The game cannot start: ${cause}`;
}

async function start() {
  if (location.protocol === "file:") {
    throw new Error("it must come from a web server.\nIn its folder, try: python3 -m http.server");
  }
  progress.max = sizeOf("player.wasm") + sizeOf("game.bin");
  const [script, module, game] = await Promise.all([
    import(`./player.js?${element("player.wasm").dataset.version}`).catch(() => {
      throw new Error("player.js is missing.");
    }),
    download("player.wasm", "application/wasm").then(extract),
    download("game.bin", "application/octet-stream").then((file) => file.arrayBuffer()),
  ]);
  Object.assign(window, { gammaGame: game });
  await script.default({ module_or_path: module });
}

element("fullscreen").hidden = !document.fullscreenEnabled;
// In a frame, keys come only while it has the focus.
window.addEventListener("pointerdown", () => window.focus());
window.focus();
start().catch((/** @type {Error} */ error) => fail(error.message));
