import type { Transcript } from "../transcript.ts";
import { openCode1 } from "./opencode-1.ts";
import { openCode2 } from "./opencode-2.ts";
import { readRecordsAs } from "./records.ts";

/** Reads `{ info, parts }` messages, as OpenCode 1 hands them to a plugin. */
export function readOpenCode1Messages(messages: readonly unknown[]): Transcript {
  return readRecordsAs(openCode1, messages);
}

/** Reads the flat, typed messages that OpenCode 2 stores. */
export function readOpenCode2Messages(messages: readonly unknown[]): Transcript {
  return readRecordsAs(openCode2, messages);
}
