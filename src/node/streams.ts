import { finished, type Readable, type Writable } from "node:stream";
import type { Bytes, Chunks } from "../http/message.ts";

/** Reads nothing until it is asked to, and then stays at most a chunk ahead. */
export class ReadableChunks implements Chunks {
  readonly #source: Readable;
  readonly #abandon: () => void;
  readonly #arrived: Uint8Array[] = [];
  #end: { readonly error?: unknown } | undefined;
  #wake: (() => void) | undefined;
  #unwatch: (() => void) | undefined;
  /** What `fill` has yet to fill. */
  #unfilled: Bytes | undefined;
  #onProgress: ((bytes: number) => void) | undefined;

  /** @param abandon What to do with the source when the reader has had enough. */
  constructor(source: Readable, abandon: () => void) {
    // It may fail before anyone reads it.
    this.#source = source.on("error", () => undefined);
    this.#abandon = abandon;
  }

  async read(): Promise<Uint8Array | undefined> {
    if (this.#arrived.length === 0 && !this.#end) await this.#flow();
    if (this.#arrived.length === 0 && this.#end?.error) throw this.#end.error;
    return this.#arrived.shift();
  }

  async fill(target: Bytes, onProgress?: (bytes: number) => void): Promise<Bytes> {
    this.#unfilled = target;
    this.#onProgress = onProgress;
    if (!this.#end) await this.#flow();
    const filled = target.subarray(0, target.length - (this.#unfilled?.length ?? 0));
    this.#unfilled = undefined;
    return filled;
  }

  async cancel(): Promise<void> {
    this.#unwatch?.();
    this.#source.off("data", this.#take);
    this.#arrived.length = 0;
    this.#finish();
    this.#abandon();
  }

  #flow(): Promise<void> {
    this.#unwatch ??= finished(this.#source.on("data", this.#take), { writable: false }, this.#finish);
    this.#source.resume();
    return new Promise((resolve) => (this.#wake = resolve));
  }

  readonly #take = (chunk: Uint8Array): void => {
    if (this.#arrived.length === 0 && this.#unfilled && chunk.length <= this.#unfilled.length) {
      this.#unfilled.set(chunk);
      this.#unfilled = this.#unfilled.subarray(chunk.length);
      this.#onProgress?.(chunk.length);
      return;
    }
    if (this.#arrived.push(chunk) > 1) this.#source.pause();
    this.#wake?.();
  };

  readonly #finish = (error?: unknown): void => {
    this.#end = { error };
    this.#wake?.();
  };
}

/** Writes a body as it arrives, no faster than it leaves. If either side breaks, so does the other. */
export async function pour(chunks: Chunks, target: Writable): Promise<void> {
  let resume: (() => void) | undefined;
  const cancel = (): void => void chunks.cancel().then(resume);
  if (target.destroyed) return cancel();
  target.once("close", cancel);
  // Not "drain", which a request no longer emits once its answer has come.
  const write = (chunk: Uint8Array): Promise<void> =>
    new Promise((resolve) => {
      resume = resolve;
      if (target.write(chunk, (error) => (error ? cancel() : resolve())) || target.destroyed) resolve();
    });
  try {
    for (let chunk = await chunks.read(); chunk; chunk = await chunks.read()) await write(chunk);
    target.off("close", cancel).end();
  } catch (error) {
    // What was written may tell of the break, so it goes out first.
    target.write("", () => target.destroy(error as Error));
  }
}
