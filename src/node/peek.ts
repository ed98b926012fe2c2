import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { text } from "node:stream/consumers";

// In a search for logs, what can't be read counts as empty.

/** A Codex log's first record holds the whole system prompt. */
const HEAD_BYTES = 256 * 1024;

export function namesIn(folder: string, recursive = false): Promise<string[]> {
  return readdir(folder, { recursive }).catch(() => []);
}

export function headOf(log: string): Promise<string> {
  return text(createReadStream(log, { end: HEAD_BYTES })).catch(() => "");
}
