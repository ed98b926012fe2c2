import type { Bytes, Chunks } from "../http/message.ts";
import { untilHangUp } from "./hang-up.ts";

const CHECK_MS = 1000;
/** Well within the time that others wait for room. */
const STALLED_CHECKS = 5;
/** Over those checks, about a modem's rate. Less is a trickle, which could keep the room for hours. */
const LEAST_PROGRESS_BYTES = 32_000;

export class StalledUpload extends Error {}
/** The fault is on the client's side, though its signal need not say so. */
export class BrokenUpload extends Error {}

/**
 * A body that has room set aside for it. Where next to nothing comes for seconds while others wait for that room, it
 * is cancelled, and its reader gets a `StalledUpload`. With room to spare it may pause as long as it likes.
 */
export class Upload implements Chunks {
  readonly #source: Chunks;
  readonly #signal: AbortSignal;
  readonly #isInTheWay: () => boolean;
  /** Since it last made progress. Checks and not time, so a long compaction of another request doesn't count. */
  #checks = 0;
  #bytes = 0;
  #timer: ReturnType<typeof setInterval> | undefined;
  /** Of the read that is waiting. */
  #reject: ((error: Error) => void) | undefined;

  constructor(source: Chunks, signal: AbortSignal, isInTheWay: () => boolean) {
    this.#source = source;
    this.#signal = signal;
    this.#isInTheWay = isInTheWay;
  }

  async read(): Promise<Uint8Array | undefined> {
    const chunk = await this.#watch(this.#source.read());
    if (chunk) this.#count(chunk.length);
    else this.#stopChecking();
    return chunk;
  }

  async fill(target: Bytes): Promise<Bytes> {
    return this.#source.fill ? this.#watch(this.#source.fill(target, this.#count)) : target.subarray(0, 0);
  }

  cancel(): Promise<void> {
    return this.#source.cancel();
  }

  #watch<Result>(received: Promise<Result>): Promise<Result> {
    this.#timer ??= setInterval(this.#check, CHECK_MS);
    return new Promise<Result>((resolve, reject) => {
      this.#reject = reject;
      untilHangUp(received, this.#signal).then(resolve, (cause) => reject(new BrokenUpload(undefined, { cause })));
    }).finally(() => (this.#reject = undefined));
  }

  readonly #count = (bytes: number): void => {
    this.#bytes += bytes;
    if (this.#bytes >= LEAST_PROGRESS_BYTES) this.#bytes = this.#checks = 0;
  };

  readonly #check = (): void => {
    if (!this.#reject) this.#stopChecking();
    else if (++this.#checks >= STALLED_CHECKS && this.#isInTheWay()) {
      this.#reject(new StalledUpload());
      void this.cancel();
    }
  };

  #stopChecking(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
