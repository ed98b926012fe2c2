import type { OpenRequest } from "../compact/bytes/open-bytes.ts";
import { arrayOf, splice } from "../compact/bytes/splice.ts";
import type { Bytes } from "../http/message.ts";
import type { Span } from "../span.ts";
import { asRecord, type JsonRecord } from "../transcript/json.ts";
import { writeBytes } from "./payload.ts";

/** Stands for the entry at its index. It has no role, so every step passes it by. */
class Unread {
  readonly index: number;

  constructor(index: number) {
    this.index = index;
  }
}

/** A request's entries, of which only those are parsed that may have to change. The rest stay bytes. */
export class SparseEntries {
  readonly list: JsonRecord[];
  readonly #bytes: Bytes;
  readonly #body: OpenRequest;

  constructor(bytes: Bytes, body: OpenRequest) {
    this.#bytes = bytes;
    this.#body = body;
    this.list = Array.from({ length: body.entries.length }, (_none, index) => asRecord(new Unread(index)));
  }

  readonly parsed = (entry: JsonRecord): JsonRecord =>
    entry instanceof Unread ? asRecord(this.#body.entries.at(entry.index)) : entry;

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

  write(entries: readonly JsonRecord[]): Bytes {
    const { spanAt, format, head } = this.#body;
    const [first, last] = [spanAt(0), spanAt(this.list.length - 1)];
    if (!first || !last) return writeBytes(format.withEntries(head, entries.map(this.parsed)));
    const pieces = entries.map((entry) => (entry instanceof Unread ? entry.index : entry));
    const fragments = arrayOf(pieces, (index) => spanAt(index) as Span).slice(1, -1);
    return splice(this.#bytes, [{ start: first.start, end: last.end, fragments }]);
  }
}
