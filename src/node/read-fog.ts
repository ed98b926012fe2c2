import { createReadStream } from "node:fs";
import { type LedgerContents, readLedger } from "../fog/row.ts";
import { Decoder } from "../input/decode.ts";
import { unpack } from "../input/gzip.ts";
import { readBytes } from "../input/read.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { placed, unreadableFile } from "./file-error.ts";

/** Enough to get past a run of torn lines. */
const HEAD_BYTES = 16_384;
const ARRAY_OF_ROWS = /^\s{0,8}\[\s{0,16}\{[^{}]{0,800}(?<!\\)"window_steps"/;

async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : createReadStream(path);
  } catch (error) {
    throw unreadableFile(error);
  }
}

async function decode(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<string> {
  const decoder = new Decoder();
  let text = "";
  for await (const chunk of chunks) text += decoder.write(chunk);
  return text + decoder.end();
}

/** A log quotes rows only inside strings, where the quotation marks are escaped. An empty file has no rows yet. */
function opensLedger(head: string): boolean {
  return (
    head.trim() === "" || ARRAY_OF_ROWS.test(head) || /^[^\n{]{0,8}\{[^{}\n]{0,800}(?<!\\)"window_steps"/m.test(head)
  );
}

/** Reads a fog ledger or a log, whichever the file turns out to be, gzipped or not. `-` is standard input. */
export async function readLedgerOrLog(path: string): Promise<LedgerContents | Transcript> {
  try {
    const rest = unpack(chunksOf(path))[Symbol.asyncIterator]();
    const head: Uint8Array[] = [];
    for (let size = 0; size < HEAD_BYTES; ) {
      const next = await rest.next();
      if (next.done) break;
      head.push(next.value);
      size += next.value.length;
    }
    async function* whole(): AsyncGenerator<Uint8Array> {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => rest };
    }
    const opening = new TextDecoder().decode(Buffer.concat(head).filter((byte) => byte !== 0));
    return opensLedger(opening) ? readLedger(await decode(whole())) : await readBytes(whole());
  } catch (error) {
    throw placed(error, path === "-" ? "standard input" : path);
  }
}
