import { asRecord } from "../transcript/json.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";

/**
 * A harness answers an overflow by asking the model for a summary of the same history. That request is larger
 * than the one that was refused, so it is allowed past the limit, up to a ceiling.
 */

const LEAST_HEADROOM_BYTES = 2 ** 18;
/** A mistake here lets one more large request through, so the net is wide. */
const SUMMARY_WORDS = /summar|compact|hand-?off|continuing (?:our|the|this) conversation/i;

export function ceilingOf(maxBodyBytes: number): number {
  return maxBodyBytes + Math.max(LEAST_HEADROOM_BYTES, Math.ceil(maxBodyBytes / 4));
}

export function asksForSummary(name: RequestFormatName, request: unknown): boolean {
  const format = requestFormats[name];
  const entries = format.entries(request);
  if (asRecord(entries.at(-1)).type === "compaction_trigger") return true;
  const last = entries.findLast(({ role }) => role !== "system" && role !== "developer");
  const { role, parts } = format.readEntry(asRecord(last));
  return role === "user" && parts.some((part) => part.type === "text" && SUMMARY_WORDS.test(part.text));
}
