/** What the tests put on a page, before its own script runs. */
interface Window {
  /** The line that `replay` has logged for each tick. */
  digests: string[];
  /** The clock that `takeClock` gives the player, the frame that it has asked for, and the real clock. */
  clock: { now: number; frame?: FrameRequestCallback; real: () => number };
  /** Hears all that goes to the speakers. */
  listener?: AnalyserNode;
  decodings: Promise<AudioBuffer>[];
}

/** A tick of what `replay script` writes. */
interface Step {
  keys: [string, boolean][];
  time: number;
  size: [number, number] | null;
  digest: string;
}

/** What `player.wasm` exports. */
type Extractor = { main: () => void; memory: WebAssembly.Memory };
