import { ContextLedgerError } from "../errors.ts";
import { asRecord } from "../transcript/json.ts";
import { checkMessageCount } from "../transcript/limits.ts";
import { detectRequest } from "../transcript/requests/detect.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { readRecords } from "./records.ts";
import { readTrajectory } from "./trajectory.ts";

const USUAL_ROLES = new Set<unknown>(["system", "developer", "user", "assistant", "tool"]);

function readRequest(document: unknown): Transcript | undefined {
  const format = detectRequest(document);
  if (format === undefined) return undefined;
  return { ...(readTrajectory(document) ?? format.read(document)), request: document };
}

/** Reads one parsed JSON document: a request body, an exported log, or a bare array of messages or records. */
export function readDocument(document: unknown): Transcript {
  const items = Array.isArray(document) ? document : asRecord(document).messages;
  if (Array.isArray(items)) checkMessageCount(items.length);

  const transcript =
    (Array.isArray(items) ? readRecords(items, asRecord(document)) : undefined) ??
    readRequest(document) ??
    readTrajectory(document);
  if (transcript !== undefined) return transcript;
  throw new ContextLedgerError("unrecognised-input", `The input is in no known format: ${describeFault(items)}`);
}

function describeFault(items: unknown): string {
  if (!Array.isArray(items)) return 'it has no conversation under "messages", "input", "contents" or "history"';
  const index = items.findIndex((item) => !USUAL_ROLES.has(asRecord(item).role));
  if (index === -1) return "its messages are under the wrong key for their kind";
  return `the item at index ${index} is no log record, and no message with a role such as "user" or "assistant"`;
}
