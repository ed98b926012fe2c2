import { ContextLedgerError } from "../errors.ts";
import { checkGzipRatio } from "../transcript/limits.ts";
import { concatenate } from "./bytes.ts";

/** Small, so that the count of bytes fed in stays close to the count that has been unpacked. */
const SLICE_BYTES = 16 * 1024;

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

async function* gunzip(packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let packedBytes = 0;
  let unpackedBytes = 0;

  const feed = async (): Promise<void> => {
    for await (const chunk of packed) {
      for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
        const slice = new Uint8Array(chunk.subarray(at, at + SLICE_BYTES));
        packedBytes += slice.length;
        await writer.write(slice);
      }
    }
    await writer.close();
  };
  // Aborting hands the failure to the reading side, below.
  const ignore = (): void => undefined;
  feed().catch((error: unknown) => writer.abort(error).catch(ignore));

  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      unpackedBytes += next.value.length;
      checkGzipRatio(packedBytes, unpackedBytes);
      yield next.value;
    }
  } catch (error) {
    if (error instanceof ContextLedgerError) throw error;
    throw new ContextLedgerError("malformed-input", "The gzip data is damaged or cut short", { cause: error });
  } finally {
    await reader.cancel().catch(ignore);
  }
}

/** Unpacks the chunks if they are gzip data, and otherwise passes them on. */
export async function* unpack(chunks: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  let head: Uint8Array = new Uint8Array(0);
  while (head.length < 2) {
    const next = await chunks.next();
    if (next.done) break;
    head = concatenate(head, next.value);
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* chunks;
  }
  try {
    yield* isGzip(head) ? gunzip(whole()) : whole();
  } finally {
    await chunks.return(undefined);
  }
}
