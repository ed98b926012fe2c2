import { stripThinking } from "../compact/thinking.ts";
import { isRecord, type JsonRecord } from "../transcript/json.ts";
import { crc32 } from "./checksums.ts";
import type { Lesson } from "./job.ts";
import { writeBytes } from "./payload.ts";
import { FRESH_THINKING } from "./recall/mark.ts";
import type { WireFormat } from "./routes.ts";

/**
 * Once a request has gone without its stale thinking, later ones have to leave out the same blocks. The answer's
 * signature gets a mark, which tells any instance where the valid thinking begins.
 */

/** A tool's arguments can have a key of any name. */
const ARGUMENTS = new Set(["input", "arguments", "args"]);

/** The value itself where nothing changes. */
function mapSignatures<Value>(value: Value, change: (signature: string) => string): Value {
  if (typeof value !== "object" || value === null) return value;
  let copy: Record<string, unknown> | undefined;
  for (const [key, inner] of Object.entries(value)) {
    if (ARGUMENTS.has(key)) continue;
    const mapped =
      key === "signature" && inner && typeof inner === "string" ? change(inner) : mapSignatures(inner, change);
    if (mapped === inner) continue;
    copy ??= Object.assign(isRecord(value) ? {} : [], value as JsonRecord);
    copy[key] = mapped;
  }
  return (copy ?? value) as Value;
}

export function markThinking<Value>(answer: Value): Value {
  return mapSignatures(answer, (signature) => FRESH_THINKING + signature);
}

export interface Thinned {
  readonly entries: readonly JsonRecord[];
  /** Whether thinking was taken out and none is left, so that the answer's is the first. */
  readonly startsAfresh: boolean;
  /** The checksum of the last entry that it was taken out of. */
  readonly staleEnd?: number;
}

function checksumOf(entry: JsonRecord): number {
  return crc32(writeBytes(entry));
}

/** Takes the thinking out of the entries that a lesson is about, and out of all before the newest mark. */
export function withoutStaleThinking(format: WireFormat, given: readonly JsonRecord[], lesson?: Lesson): Thinned {
  const unmark = (signature: string): string => signature.replaceAll(FRESH_THINKING, "");
  const entries = given.map((entry) => mapSignatures(entry, unmark));
  const marked = entries.findLastIndex((entry, at) => entry !== given[at]);
  const thoughtless = new Set(stripThinking(format, entries) as JsonRecord[]);
  const thinks = (entry: JsonRecord): boolean => !thoughtless.has(entry);
  const known = entries.findLastIndex((entry) => thinks(entry) && lesson?.staleEnds?.includes(checksumOf(entry)));
  const end = Math.max(marked, known + 1, lesson?.staleEntries ?? 0);
  const [stale, valid] = [entries.slice(0, end), entries.slice(end)];
  const stripped = stripThinking(format, stale) as JsonRecord[];
  if (stripped === stale) return { entries: marked < 0 ? given : entries, startsAfresh: false };
  const staleEnd = checksumOf(stale.findLast(thinks) as JsonRecord);
  return { entries: stripped.concat(valid), startsAfresh: !valid.some(thinks), staleEnd };
}
