export type Bytes = Uint8Array<ArrayBuffer>;
export type Body = Bytes | ReadableStream<Uint8Array>;

const MOST_DISCARDED_BYTES = 2 ** 28;

/** The start of a stream that was longer than its reader would hold. */
export interface Overrun {
  readonly bytesRead: number;
  /** The whole stream again, from its first byte. */
  replay(): ReadableStream<Uint8Array>;
  /** Lets the sender finish, since a client that is cut off while it sends never reads the answer. */
  discard(): Promise<void>;
}

export async function readUpTo(stream: ReadableStream<Uint8Array> | null, mostBytes: number): Promise<Bytes | Overrun> {
  if (stream === null) return new Uint8Array();
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let bytesRead = 0;
  while (bytesRead <= mostBytes) {
    const { done, value } = await reader.read();
    if (done) return joinChunks(chunks.splice(0), bytesRead);
    chunks.push(value);
    bytesRead += value.length;
  }
  return { bytesRead, replay: () => replay(chunks, reader), discard: () => discard(chunks, reader) };
}

export function joinChunks(chunks: readonly Uint8Array[], length: number): Bytes {
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

function replay(chunks: Uint8Array[], rest: ReadableStreamDefaultReader<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks.splice(0)) controller.enqueue(chunk);
    },
    async pull(controller) {
      const { done, value } = await rest.read();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => rest.cancel(reason),
  });
}

async function discard(chunks: Uint8Array[], rest: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
  chunks.length = 0;
  for (let discarded = 0; discarded < MOST_DISCARDED_BYTES; ) {
    const { done, value } = await rest.read();
    if (done) return;
    discarded += value.length;
  }
  await rest.cancel();
}
