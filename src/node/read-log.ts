import { createReadStream } from "node:fs";
import type { Warning } from "../errors.ts";
import { readBytesWith } from "../input/read.ts";
import { type JsonParser, parseJson } from "../transcript/json.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { placed, unreadableFile } from "./file-error.ts";
import { type Bases, basesOf } from "./log-bases.ts";

const CHUNK_BYTES = 2 ** 20;

const MISSING_BASE: Warning = {
  code: "hidden-history",
  message: "The log goes on from another file, which was not found, so its earlier turns are missing",
};

async function* chunksOf(path: string | URL, { files }: Bases): AsyncGenerator<Uint8Array> {
  try {
    for (const base of files) yield* createReadStream(base.path, { highWaterMark: CHUNK_BYTES, end: base.bytes - 1 });
    yield* path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw unreadableFile(error);
  }
}

/** Reads a log or a request from a file, gzipped or not, without holding it whole. `-` is standard input. */
export function readLog(path: string | URL): Promise<Transcript> {
  return readLogWith(parseJson, path);
}

export async function readLogWith(parse: JsonParser, path: string | URL): Promise<Transcript> {
  try {
    const bases = await basesOf(path);
    const transcript = await readBytesWith(parse, chunksOf(path, bases));
    return bases.isWhole ? transcript : { ...transcript, warnings: [MISSING_BASE, ...transcript.warnings] };
  } catch (error) {
    throw placed(error, path === "-" ? "standard input" : String(path));
  }
}
