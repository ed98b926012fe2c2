import { ContextLedgerError } from "../errors.ts";
import { asRecord, isRecord } from "./json.ts";
import { checkMessageCount } from "./limits.ts";
import { readRecords } from "./logs/records.ts";
import { readTrajectory } from "./logs/trajectory.ts";
import { detectRequest } from "./requests/detect.ts";
import type { Transcript } from "./transcript.ts";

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

  const expected = isRecord(document)
    ? 'an object without a conversation under "messages", "input", "contents" or "history"'
    : "not a list of messages or of an agent's log records";
  throw new ContextLedgerError("unrecognised-input", `The input is in no known format: it is ${expected}`);
}
