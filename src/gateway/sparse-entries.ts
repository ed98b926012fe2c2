import type { OpenRequest } from "../compact/bytes/open-bytes.ts";
import { arrayOf, splice } from "../compact/bytes/splice.ts";
import type { Bytes } from "../http/message.ts";
import type { Span } from "../span.ts";
import { asRecord, type JsonRecord } from "../transcript/json.ts";
import { crc32 } from "./checksums.ts";
import { writeBytes } from "./payload.ts";

/** Stands for the entry at its index. It has no role, so every step passes it by. */
class Unread {
  readonly index: number;

  constructor(index: number) {
    this.index = index;
  }
}

/** By the record of an entry in its run, which lasts as long as the cache knows those bytes, or else by the entry. */
const checksums = new WeakMap<object, number>();

/** A request's entries, of which only those are parsed that may have to change. The rest stay bytes. */
export class SparseEntries {
  readonly list: JsonRecord[];
  readonly #bytes: Bytes;
  readonly #body: OpenRequest;
  readonly #stored: readonly object[];
  readonly #indexes = new Map<JsonRecord, number>();

  constructor(bytes: Bytes, body: OpenRequest) {
    this.#bytes = bytes;
    this.#body = body;
    this.#stored = body.runs.flatMap(({ entries }) => entries);
    this.list = Array.from({ length: body.entries.length }, (_none, index) => asRecord(new Unread(index)));
  }

  readonly parsed = (entry: JsonRecord): JsonRecord => {
    if (!(entry instanceof Unread)) return entry;
    const value = asRecord(this.#body.entries.at(entry.index));
    this.#indexes.set(value, entry.index);
    return value;
  };

  /** Changes with the content of any of the entries. Those that the cache knew are not read again. */
  checksumOf(entries: readonly JsonRecord[]): number {
    return entries.reduce((sum, entry) => (Math.imul(sum, 31) + this.#checksumOfOne(entry)) | 0, 0);
  }

  #checksumOfOne(entry: JsonRecord): number {
    const index = entry instanceof Unread ? entry.index : (this.#indexes.get(entry) ?? -1);
    const key = this.#stored[index] ?? entry;
    let checksum = checksums.get(key);
    if (checksum === undefined) {
      const span = key === entry ? undefined : this.#body.spanAt(index);
      checksum = crc32(span ? this.#bytes.subarray(span.start, span.end) : writeBytes(entry));
      checksums.set(key, checksum);
    }
    return checksum;
  }

  /** Parses from one entry outwards, up to and including the first on each side that isn't `inRun`. */
  readAround(index: number, inRun: (entry: JsonRecord) => boolean): void {
    const { list } = this;
    for (const [from, step] of [
      [index, 1],
      [index - 1, -1],
    ] as const)
      for (let at = from; list[at] instanceof Unread; at += step) {
        list[at] = this.parsed(list[at] as JsonRecord);
        if (at !== index && !inRun(list[at] as JsonRecord)) break;
      }
  }

  /** @param newHead The other fields, where they change too. */
  write(entries: readonly JsonRecord[], newHead?: JsonRecord): Bytes {
    const { spanAt, format, head } = this.#body;
    const [first, last] = [spanAt(0), spanAt(this.list.length - 1)];
    if (newHead || !first || !last) return writeBytes(format.withEntries(newHead ?? head, entries.map(this.parsed)));
    const pieces = entries.map((entry) => (entry instanceof Unread ? entry.index : entry));
    const fragments = arrayOf(pieces, (index) => spanAt(index) as Span).slice(1, -1);
    return splice(this.#bytes, [{ start: first.start, end: last.end, fragments }]);
  }
}
