import { OPENCODE_1_LOG, OPENCODE_2_LOG } from "../../harnesses/opencode.ts";
import { readRecordsAs } from "../../input/records.ts";
import type { Transcript } from "../../transcript/transcript.ts";

/** Reads `{ info, parts }` messages, as OpenCode 1 hands them to a plugin. */
export function readOpenCode1Messages(messages: readonly unknown[]): Transcript {
  return readRecordsAs(OPENCODE_1_LOG, messages);
}

/** Reads the flat, typed messages that OpenCode 2 stores. */
export function readOpenCode2Messages(messages: readonly unknown[]): Transcript {
  return readRecordsAs(OPENCODE_2_LOG, messages);
}
