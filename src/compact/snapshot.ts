import type { JsonRecord } from "../transcript/json.ts";
import type { Entries } from "../transcript/requests/format.ts";

/** What V8 spends on an object or a property, beside the text. */
const VALUE_BYTES = 40;

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Of any realm. */
function isPlain(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

function isBytes(value: object): value is Uint8Array | ArrayBuffer {
  return /^\[object (?:Uint8Array|ArrayBuffer)/.test(Object.prototype.toString.call(value));
}

function viewOf(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  return ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
}

function hasGetters(prototype: object): boolean {
  const next = Object.getPrototypeOf(prototype);
  if (next === null) return false;
  return Object.values(Object.getOwnPropertyDescriptors(prototype)).some(({ get }) => get) || hasGetters(next);
}

/** All that can be read of a class's instance. Where getters may give more, it is like no other. */
function stateOf(instance: Record<string, unknown>): unknown {
  if (typeof instance.toJSON === "function") return [{ ...instance }, instance.toJSON()];
  return hasGetters(Object.getPrototypeOf(instance)) ? Symbol() : { ...instance };
}

/** Stands for an instance in a copy. */
class InstanceCopy {
  readonly prototype: unknown;
  readonly state: unknown;

  constructor(prototype: unknown, state: unknown) {
    this.prototype = prototype;
    this.state = state;
  }
}

function isSameInstance(known: object, given: Record<string, unknown>): boolean {
  const prototype = Object.getPrototypeOf(given);
  if (known instanceof InstanceCopy) return known.prototype === prototype && isSame(known.state, stateOf(given));
  if (!isBytes(known) || !isBytes(given) || Object.getPrototypeOf(known) !== prototype) return false;
  const [left, right] = [viewOf(known), viewOf(given)];
  if (globalThis.Buffer) return Buffer.compare(left, right) === 0;
  return left.length === right.length && left.every((byte, at) => byte === right[at]);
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
    if (!isPlain(value)) return copyOfInstance(value);
    const copy = { ...value };
    for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
    return copy;
  }
  function copyOfInstance(value: Record<string, unknown>): unknown {
    if (!isBytes(value)) return new InstanceCopy(Object.getPrototypeOf(value), copyOf(stateOf(value)));
    bytes += value.byteLength;
    // A `Buffer`'s own `slice` makes no copy.
    return ArrayBuffer.isView(value) ? Uint8Array.prototype.slice.call(value) : value.slice(0);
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
