import { JsonByte } from "../../bindings/js/json.ts";
import type { Span } from "../../span.ts";
import type { JsonRecord } from "../../transcript/json.ts";
import { copyOf, isSameJson, type JsonReader, parseSource, type Source } from "./reader.ts";

/** One of a body's fields. The span is its value's. */
export interface Member extends Span {
  readonly key: string;
  /** Absent for the array that was read as the entries. */
  readonly source?: Source;
}

/** Reads the object that opens here. `readList` says whether it has read a member's array itself. */
export function readMembers(reader: JsonReader, readList: (key: string, place: number) => boolean): Member[] {
  const members: Member[] = [];
  reader.items(() => {
    const name = reader.measure();
    const { start: keyStart } = reader.skip(name);
    const key = parseSource(name, reader.engine);
    if (typeof key !== "string") throw reader.fault(keyStart);
    reader.expect(JsonByte.colon);
    const isArray = reader.peek() === JsonByte.openBracket;
    const start = reader.at;
    if (isArray && readList(key, members.length)) return void members.push({ key, start, end: reader.at });
    const source = reader.measure();
    members.push({ key, source, ...reader.skip(source) });
  });
  return members;
}

export type ParsedFields = ReadonlyMap<string, { readonly stored: Source; readonly value: unknown }>;

/** The members' values, with an empty array for the entries. Tools are long and seldom change, so `known` may have them. */
export function parseMembers(
  reader: JsonReader,
  members: readonly Member[],
  known: ParsedFields | undefined,
): { head: JsonRecord; fields: ParsedFields } {
  const fields = new Map<string, { stored: Source; value: unknown }>();
  const values = members.map(({ key, source, start }): [string, unknown] => {
    if (!source) return [key, []];
    const earlier = known?.get(key);
    const isKnown = earlier !== undefined && isSameJson(earlier.stored.bytes, source.bytes);
    const field = isKnown ? earlier : { stored: copyOf(source), value: parseSource(source, reader.engine) };
    if (field.value === undefined) throw reader.fault(start);
    fields.set(key, field);
    return [key, field.value];
  });
  return { head: Object.fromEntries(values), fields };
}
