import { type Opening, openBytes } from "../compact/bytes/open-bytes.ts";
import type { Bytes } from "../http/message.ts";
import { asRecord, isRecord, type JsonRecord } from "../transcript/json.ts";
import { parseBytes, writeBytes } from "./payload.ts";

export interface Unwrapped {
  readonly bytes: Bytes;
  /** The wrapper's own fields. */
  readonly outer?: JsonRecord;
  wrap(bytes: Bytes): Bytes;
}

function withInner(outer: JsonRecord, [key, ...rest]: readonly string[], inner: unknown): unknown {
  return key === undefined ? inner : { ...outer, [key]: withInner(asRecord(outer[key]), rest, inner) };
}

/** The request that a body holds under these keys, or else the body itself. */
export function unwrap(bytes: Bytes, keys: readonly string[] | undefined, opening: Opening): Unwrapped {
  const outer = keys && openBytes(bytes, opening).head;
  const inner = keys?.reduce<unknown>((value, key) => asRecord(value)[key], outer);
  if (!keys || !outer || !isRecord(inner)) return { bytes, wrap: (same) => same };
  return {
    bytes: writeBytes(inner),
    outer,
    wrap: (rewritten) => writeBytes(withInner(outer, keys, parseBytes(rewritten))),
  };
}
