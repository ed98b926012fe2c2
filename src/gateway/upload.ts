import type { Bytes, Chunks } from "../http/message.ts";
import { untilHangUp } from "./hang-up.ts";

const CHECK_MS = 1000;
/** Well within the time that others wait for room. */
const SILENT_CHECKS = 5;

export class StalledUpload extends Error {}
/** The fault is on the client's side, though its signal need not say so. */
export class BrokenUpload extends Error {}

/**
 * A body that has room set aside for it. Where nothing comes for seconds while others wait for that room, it is
 * cancelled, and its reader gets a `StalledUpload`. With room to spare it may pause as long as it likes.
 */
export class Upload implements Chunks {
  readonly #source: Chunks;
  readonly #signal: AbortSignal;
  readonly #isInTheWay: () => boolean;

  constructor(source: Chunks, signal: AbortSignal, isInTheWay: () => boolean) {
    this.#source = source;
    this.#signal = signal;
    this.#isInTheWay = isInTheWay;
  }

  read(): Promise<Uint8Array | undefined> {
    return this.#watch(() => this.#source.read());
  }

  fill(target: Bytes): Promise<Bytes> {
    return this.#watch(async (onProgress) => this.#source.fill?.(target, onProgress) ?? target.subarray(0, 0));
  }

  cancel(): Promise<void> {
    return this.#source.cancel();
  }

  /** It counts checks and not time, so a long compaction of another request doesn't pass for silence. */
  #watch<Result>(receive: (onProgress: () => void) => Promise<Result>): Promise<Result> {
    let silentChecks = 0;
    let timer: ReturnType<typeof setInterval> | undefined;
    return new Promise<Result>((resolve, reject) => {
      timer = setInterval(() => {
        if (++silentChecks < SILENT_CHECKS || !this.#isInTheWay()) return;
        reject(new StalledUpload());
        void this.cancel();
      }, CHECK_MS);
      const received = receive(() => (silentChecks = 0));
      untilHangUp(received, this.#signal).then(resolve, (cause) => reject(new BrokenUpload(undefined, { cause })));
    }).finally(() => clearInterval(timer));
  }
}
