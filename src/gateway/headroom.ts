import type { OpenRequest } from "../compact/bytes/open-bytes.ts";
import type { HeaderMap } from "../http/header-map.ts";
import { asNumber, asRecord, isRecord, type JsonRecord } from "../transcript/json.ts";
import { readRole } from "../transcript/requests/content.ts";
import { isCodex } from "./clients.ts";

/**
 * A harness answers an overflow by asking the model for a summary of the same history. That request is larger
 * than the one that was refused, so it is allowed past the limit, up to a ceiling.
 */

const NEWEST_ENTRIES = 8;
const NEAR_SHARE = 0.75;
const MORE_THAN_ANY_WINDOW = 2_000_000;
const LEAST_HEADROOM_BYTES = 2 ** 18;
/** A mistake here lets one more large request through, so the net is wide. */
const SUMMARY_WORDS = /summar|compact|hand-?off|continuing (?:our|the|this) conversation/i;

export function ceilingOf(maxBodyBytes: number): number {
  return maxBodyBytes + Math.max(LEAST_HEADROOM_BYTES, Math.ceil(maxBodyBytes / 4));
}

export function asksForSummary({ format, head, entries: all }: OpenRequest): boolean {
  const start = Math.max(0, all.length - NEWEST_ENTRIES);
  const entries = Array.from({ length: all.length - start }, (_none, at) => asRecord(all.at(start + at)));
  if (head.compaction || entries.at(-1)?.type === "compaction_trigger") return true;
  const last = entries.findLast(({ role }) => readRole(role) !== "system");
  const { role, parts } = format.readEntry(asRecord(last));
  return role === "user" && parts.some((part) => part.type === "text" && SUMMARY_WORDS.test(part.text));
}

/** Whether a client that compacts by itself should do so now, while its request for a summary still fits. */
export function isNearLimit(bytes: number, maxBodyBytes: number): boolean {
  return bytes > maxBodyBytes * NEAR_SHARE;
}

/**
 * Codex ends its turn on an overflow, but compacts in mid-turn once the usage says that its window is full. So near
 * the limit a client of Responses is told the size of what it holds, and Codex, whose window we don't know, more.
 */
export function withFullUsage(event: JsonRecord, headers: HeaderMap, heldTokens: number): JsonRecord {
  if (isRecord(event.response)) return { ...event, response: withFullUsage(event.response, headers, heldTokens) };
  if (!isRecord(event.usage)) return event;
  const input_tokens = Math.max(
    heldTokens,
    isCodex(headers) ? MORE_THAN_ANY_WINDOW : 0,
    asNumber(event.usage.input_tokens) ?? 0,
  );
  const total_tokens = input_tokens + (asNumber(event.usage.output_tokens) ?? 0);
  return { ...event, usage: { ...event.usage, input_tokens, total_tokens } };
}
