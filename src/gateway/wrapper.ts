import { getEngine } from "../bindings/engines.ts";
import { JsonByte } from "../bindings/js/json.ts";
import { type Member, parseMembers, readMembers } from "../compact/bytes/members.ts";
import { MOST_VALUES, type Opening } from "../compact/bytes/open-bytes.ts";
import { JsonReader } from "../compact/bytes/reader.ts";
import { splice } from "../compact/bytes/splice.ts";
import type { Bytes } from "../http/message.ts";
import type { JsonRecord } from "../transcript/json.ts";

export interface Unwrapped {
  readonly bytes: Bytes;
  /** The wrapper's own fields. */
  readonly outer?: JsonRecord;
  wrap(bytes: Bytes): Bytes;
}

/** The object under a key, left unparsed, and the fields beside it. */
function objectAt(bytes: Bytes, key: string, opening: Opening): { inner: Member; outer: JsonRecord } | undefined {
  const reader = new JsonReader(bytes, getEngine(opening.engine), opening.maxValues ?? MOST_VALUES);
  if (reader.peek() !== JsonByte.openBrace) return undefined;
  const members = readMembers(reader, () => false);
  reader.expect(undefined);
  const inner = members.findLast((member) => member.key === key);
  if (!inner || bytes[inner.start] !== JsonByte.openBrace) return undefined;
  const others = members.filter((member) => member !== inner);
  return { inner, outer: parseMembers(reader, others, undefined).head };
}

function bare(bytes: Bytes): Unwrapped {
  return { bytes, wrap: (same) => same };
}

function within(bytes: Bytes, [key, ...rest]: readonly string[], opening: Opening): Unwrapped | undefined {
  if (key === undefined) return bare(bytes);
  const found = objectAt(bytes, key, opening);
  const held = found && within(bytes.subarray(found.inner.start, found.inner.end), rest, opening);
  if (!found || !held) return undefined;
  const { start, end } = found.inner;
  const wrap = (rewritten: Bytes): Bytes => splice(bytes, [{ start, end, fragments: [held.wrap(rewritten)] }]);
  return { bytes: held.bytes, outer: found.outer, wrap };
}

/** The request that a body holds under these keys, or else the body itself. */
export function unwrap(bytes: Bytes, keys: readonly string[] | undefined, opening: Opening): Unwrapped {
  return (keys && within(bytes, keys, opening)) ?? bare(bytes);
}
