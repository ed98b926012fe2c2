import type { JsonRecord } from "../transcript/json.ts";
import type { Entries } from "../transcript/requests/format.ts";

/** What V8 spends on an object or a property, beside the text. */
const VALUE_BYTES = 40;

/** Bytes, URLs and dates are taken as they are. */
function isContainer(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return !(ArrayBuffer.isView(value) || value instanceof ArrayBuffer || "toJSON" in value);
}

/** A copy that the caller can't change later, and about how much memory it holds. Strings are shared. */
interface Snapshot {
  readonly copy: JsonRecord;
  readonly bytes: number;
}

/** Entries as objects. This is what the cache keeps of a parsed request. */
export class Snapshots implements Entries {
  readonly list: Snapshot[] = [];

  get length(): number {
    return this.list.length;
  }

  get bytes(): number {
    return this.list.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  at(index: number): JsonRecord | undefined {
    return this.list[index]?.copy;
  }
}

export function snapshotOf(original: JsonRecord): Snapshot {
  let bytes = 0;
  function copyOf(value: unknown): unknown {
    bytes += VALUE_BYTES + (typeof value === "string" ? 2 * value.length : 0);
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) bytes += value.byteLength;
    if (!isContainer(value)) return value;
    if (Array.isArray(value)) return value.map(copyOf);
    const copy = { ...value };
    for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
    return copy;
  }
  return { copy: copyOf(original) as JsonRecord, bytes };
}

/** The order of keys counts, as it does in their JSON. */
export function isSame(known: unknown, given: unknown): boolean {
  if (known === given) return true;
  if (!isContainer(known) || !isContainer(given)) return false;
  if (Array.isArray(known) || Array.isArray(given)) {
    if (!Array.isArray(known) || !Array.isArray(given) || known.length !== given.length) return false;
    return known.every((item, at) => isSame(item, given[at]));
  }
  const [keys, others] = [Object.keys(known), Object.keys(given)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && isSame(known[key], given[key]));
}
