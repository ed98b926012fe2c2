import type { JsonRecord } from "../transcript/json.ts";
import type { Entries } from "../transcript/requests/format.ts";

/** What V8 spends on an object or a property, beside the text. */
const VALUE_BYTES = 40;

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Of any realm. What an instance of a class holds need not be in its own keys. */
function isPlain(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

function bytesIn(value: object): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

/** Other instances than bytes and URLs are never known to be the same. */
function isSameInstance(known: object, given: object): boolean {
  if (known instanceof URL) return given instanceof URL && known.href === given.href;
  const [left, right] = [bytesIn(known), bytesIn(given)];
  if (!left || left.length !== right?.length) return false;
  return globalThis.Buffer ? Buffer.compare(left, right) === 0 : left.every((byte, at) => byte === right[at]);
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
    if (!isObject(value)) return value;
    if (Array.isArray(value)) return value.map(copyOf);
    if (value instanceof URL) return new URL(value);
    const held = bytesIn(value);
    bytes += held?.length ?? 0;
    if (held) return held.slice();
    const copy = { ...value };
    for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
    return copy;
  }
  return { copy: copyOf(original) as JsonRecord, bytes };
}

/** The order of keys counts, as it does in their JSON. */
export function isSame(known: unknown, given: unknown): boolean {
  if (known === given) return true;
  if (!isObject(known) || !isObject(given)) return false;
  if (Array.isArray(known) || Array.isArray(given)) {
    if (!Array.isArray(known) || !Array.isArray(given) || known.length !== given.length) return false;
    return known.every((item, at) => isSame(item, given[at]));
  }
  if (!isPlain(known) || !isPlain(given)) return isSameInstance(known, given);
  const [keys, others] = [Object.keys(known), Object.keys(given)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && isSame(known[key], given[key]));
}
