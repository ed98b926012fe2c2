import { allocate } from "../buffers.ts";
import { type Bytes, type Chunks, chunksOf, type Message, readerOf } from "../http/message.ts";

export const LONGEST_ERROR_BYTES = 2 ** 16;
const MOST_DISCARDED_BYTES = 2 ** 28;

/** A body that was longer than its reader would hold. */
export interface Overrun {
  /** At least this many. */
  readonly size: number;
  /** The whole body again, from its first byte. */
  replay(): Chunks;
  /** Lets the sender finish, since a client that is cut off while it sends never reads the answer. */
  discard(): Promise<void>;
}

/** Chunks are copied in as they come, so that a body is never held twice. */
export class ByteCollector {
  #buffer: Bytes;
  length = 0;

  constructor(expectedBytes: number) {
    this.#buffer = allocate(expectedBytes);
  }

  get bytes(): Bytes {
    return this.#buffer.subarray(0, this.length);
  }

  /** Takes the expected bytes with no copy, where the source can give them so. */
  async beginWith(source: Chunks): Promise<void> {
    if (!source.fill || this.#buffer.length === 0) return;
    const filled = await source.fill(this.#buffer);
    // Filling moves the memory to another `ArrayBuffer`.
    this.#buffer = new Uint8Array(filled.buffer);
    this.length = filled.length;
  }

  add(chunk: Uint8Array): void {
    if (this.length + chunk.length > this.#buffer.length) {
      const larger = new Uint8Array(this.length + Math.max(chunk.length, this.length >> 1));
      larger.set(this.bytes);
      this.#buffer = larger;
    }
    this.#buffer.set(chunk, this.length);
    this.length += chunk.length;
  }
}

/** `hasRoom` is asked before more is held, and may wait. */
export async function readUpTo(
  { headers, body }: Message,
  mostBytes: number,
  hasRoom?: (bytes: number, mayGrow: boolean) => Promise<boolean>,
): Promise<Bytes | Overrun> {
  const declared = Math.max(0, Number(headers.get("content-length")) || 0);
  const mayHold = async (bytes: number): Promise<boolean> =>
    bytes <= mostBytes && (!hasRoom || hasRoom(bytes, declared === 0));
  let goesOn = await mayHold(declared);
  const collector = new ByteCollector(goesOn ? declared : 0);
  const reader = readerOf(body);
  await collector.beginWith(reader);
  while (goesOn) {
    const chunk = await reader.read();
    if (!chunk) return collector.bytes;
    collector.add(chunk);
    if (collector.length > declared) goesOn = await mayHold(collector.length);
  }
  const size = Math.max(declared, collector.length);
  return { size, replay: () => chunksOf(collector.bytes, reader), discard: () => discard(reader) };
}

async function discard(rest: Chunks): Promise<void> {
  for (let discarded = 0; discarded < MOST_DISCARDED_BYTES; ) {
    const chunk = await rest.read();
    if (!chunk) return;
    discarded += chunk.length;
  }
  await rest.cancel();
}
