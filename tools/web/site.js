// Packs games, and serves them as a plain static host would.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** The folder that is served. */
export const PAGES = String(process.env.GAMMA_PAGES);
rmSync(PAGES, { recursive: true, force: true });

/** A host need not know the type of WebAssembly. */
const TYPES = new Map([
  [".html", "text/html"],
  [".js", "text/javascript"],
]);

/**
 * Runs one of the workspace's programs in the repository's root, and throws if it fails.
 * @param {"gamma" | "replay"} program
 * @param {string[]} words
 */
export function run(program, ...words) {
  const cwd = new URL("../..", import.meta.url);
  execFileSync(join(String(process.env.GAMMA_PROGRAMS), program), words, {
    cwd,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/**
 * Plays a game's playthrough on this machine. It gives the steps, and the folder with their pictures.
 * @param {string} name
 * @param {string} game
 * @returns {{ steps: Step[], pictures: string }}
 */
export function script(name, game) {
  const pictures = join(PAGES, "native", name);
  run("replay", "script", game, `${game}/tests/playthrough.tape`, pictures);
  return { steps: JSON.parse(readFileSync(join(pictures, "script.json"), "utf8")), pictures };
}

/**
 * The player that a `player.wasm` holds compressed.
 * @param {Buffer<ArrayBuffer>} file
 */
export function extract(file) {
  let [start, length] = [0, 0];
  const page = { receive: (/** @type {number[]} */ ...place) => ([start, length] = place) };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(file), { page });
  const { main, memory } = /** @type {Extractor} */ (exports);
  main();
  return Buffer.from(memory.buffer, start, length);
}

/** Serves `PAGES` on loopback until the process ends, and gives the origin. */
export async function serve() {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "file:").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(PAGES, path)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES.get(extname(path)) ?? "text/plain" });
    response.end(body);
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}
