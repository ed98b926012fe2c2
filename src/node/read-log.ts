import { readBytesWith } from "../input/read.ts";
import { type JsonParser, parseJson } from "../transcript/json.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { placed, unreadableFile } from "./file-error.ts";
import { withBases } from "./log-bases.ts";

async function* chunksOf(path: string | URL): AsyncGenerator<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : withBases(path);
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
    return await readBytesWith(parse, chunksOf(path));
  } catch (error) {
    throw placed(error, path === "-" ? "standard input" : String(path));
  }
}
