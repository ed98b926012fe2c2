import { ContextLedgerError } from "../errors.ts";
import { asRecord, type JsonParser, parseJson } from "../transcript/json.ts";
import { checkInputSize, checkNesting } from "../transcript/limits.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { Decoder } from "./decode.ts";
import { readDocument } from "./document.ts";
import { isGzip, unpack } from "./gzip.ts";
import { LogReader } from "./log-reader.ts";

/** A runtime's longest string is shorter than the longest input. */
const PIECE_BYTES = 2 ** 20;

export type ByteSource = Uint8Array | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** By shape, so that a transcript still passes after a trip through a worker or another copy of this package. */
export function isTranscript(input: unknown): input is Transcript {
  const { format, messages, warnings } = asRecord(input);
  return (
    typeof format === "string" &&
    Array.isArray(warnings) &&
    Array.isArray(messages) &&
    messages.every((message) => Array.isArray(asRecord(message).parts) && "position" in message)
  );
}

class ByteReader {
  readonly #decoder = new Decoder();
  readonly #reader: LogReader;
  #total = 0;

  constructor(parse?: JsonParser) {
    this.#reader = new LogReader(parse);
  }

  write(bytes: Uint8Array): void {
    this.#total += bytes.length;
    checkInputSize(this.#total);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      this.#reader.write(this.#decoder.write(bytes.subarray(at, at + PIECE_BYTES)));
    }
  }

  end(): Transcript {
    this.#reader.write(this.#decoder.end());
    const transcript = this.#reader.end();
    if (!this.#decoder.metInvalidBytes) return transcript;
    const message = "Some bytes are not valid UTF-8, and were replaced. Save the file as UTF-8";
    return { ...transcript, warnings: [...transcript.warnings, { code: "malformed-record", message }] };
  }
}

function readText(text: string): Transcript {
  const reader = new LogReader();
  reader.write(text);
  return reader.end();
}

function readPlainBytes(bytes: Uint8Array): Transcript {
  if (isGzip(bytes)) {
    throw new ContextLedgerError("binary-input", "The input is gzip data: unpack it with readBytes or readLog");
  }
  const reader = new ByteReader();
  reader.write(bytes);
  return reader.end();
}

/** Reads a request body, a bare array, the text or bytes of a log, or a transcript that was already read. */
export function readTranscript(input: unknown): Transcript {
  if (input === undefined || input === null) throw new ContextLedgerError("empty-input", "The input is empty");
  if (typeof input === "string") return readText(input);
  if (input instanceof ArrayBuffer) return readPlainBytes(new Uint8Array(input));
  if (ArrayBuffer.isView(input))
    return readPlainBytes(new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
  if (isTranscript(input)) return input;
  checkNesting(input);
  return readDocument(input);
}

async function* chunksOf(source: ByteSource): AsyncGenerator<Uint8Array> {
  if (ArrayBuffer.isView(source)) yield source;
  else if (!("getReader" in source)) yield* source;
  else {
    // Not every browser can iterate over a stream.
    const reader = source.getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      await reader.cancel();
    }
  }
}

/** Reads a file's bytes, gzipped or not, as they arrive. A JSON Lines log is never held whole. */
export function readBytes(source: ByteSource): Promise<Transcript> {
  return readBytesWith(parseJson, source);
}

export async function readBytesWith(parse: JsonParser, source: ByteSource): Promise<Transcript> {
  const reader = new ByteReader(parse);
  for await (const chunk of unpack(chunksOf(source))) reader.write(chunk);
  return reader.end();
}
