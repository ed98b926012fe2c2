import { JsonByte } from "../../bindings/js/json.ts";
import type { Span } from "../../span.ts";
import { isRecord, type JsonRecord } from "../../transcript/json.ts";
import { checkMessageCount } from "../../transcript/limits.ts";
import type { CachedConversation, Lookup } from "../cache.ts";
import type { Entries } from "../history.ts";
import { copyOf, isSameJson, type JsonReader, parseSource, type Source } from "./reader.ts";

/** One of a body's fields. The span is its value's. */
export interface Member extends Span {
  readonly key: string;
  /** Absent for the array that was read as the entries. */
  readonly source?: Source;
}

/** A request's entries: where each lies in the bytes, and its value once somebody asks for it. */
export class EntryList implements Entries {
  readonly spans: Span[] = [];
  firstNonObject: number | undefined;
  readonly #sources: Source[] = [];
  readonly #parsed: (JsonRecord | undefined)[] = [];

  /** Reads the array that opens here. Only an entry that the cache doesn't know is scanned and parsed. */
  read(reader: JsonReader, lookup: Lookup<Source> | undefined): void {
    const isNext = (stored: Source): boolean => reader.isNext(stored);
    reader.items(() => {
      checkMessageCount(this.length + 1);
      const known = lookup?.find(isNext)?.stored;
      const source = known ?? reader.measure();
      const span = reader.skip(source);
      const entry = known ? undefined : parseSource(source);
      if (!known && entry === undefined) throw reader.fault(span.start);
      if (!known && !isRecord(entry)) this.firstNonObject ??= this.length;
      if (isRecord(entry)) lookup?.add(copyOf(source), source.bytes.length, entry);
      this.spans.push(span);
      this.#sources.push(source);
      this.#parsed.push(entry as JsonRecord | undefined);
    });
  }

  get length(): number {
    return this.spans.length;
  }

  at(index: number): JsonRecord | undefined {
    const source = this.#sources[index];
    if (source) this.#parsed[index] ??= parseSource(source) as JsonRecord;
    return this.#parsed[index];
  }

  *[Symbol.iterator](): Generator<JsonRecord | undefined> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}

/** Reads the object that opens here. `readList` says whether it has read a member's array itself. */
export function readMembers(reader: JsonReader, readList: (key: string, place: number) => boolean): Member[] {
  const members: Member[] = [];
  reader.items(() => {
    const name = reader.measure();
    const { start: keyStart } = reader.skip(name);
    const key = parseSource(name);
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

type Fields = NonNullable<CachedConversation<Source>["fields"]>;

/** The members' values, with an empty array for the entries. Tools are long and seldom change, so `known` may have them. */
export function parseMembers(
  reader: JsonReader,
  members: readonly Member[],
  known: Fields | undefined,
): { head: JsonRecord; fields: Fields } {
  const fields = new Map<string, { stored: Source; value: unknown }>();
  const values = members.map(({ key, source, start }): [string, unknown] => {
    if (!source) return [key, []];
    const earlier = known?.get(key);
    const isKnown = earlier !== undefined && isSameJson(earlier.stored.bytes, source.bytes);
    const field = isKnown ? earlier : { stored: copyOf(source), value: parseSource(source) };
    if (field.value === undefined) throw reader.fault(start);
    fields.set(key, field);
    return [key, field.value];
  });
  return { head: Object.fromEntries(values), fields };
}
