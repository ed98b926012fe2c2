import type { EngineName } from "../../bindings/engine.ts";
import { getEngine } from "../../bindings/engines.ts";
import { JsonByte } from "../../bindings/js/json.ts";
import { ContextLedgerError } from "../../errors.ts";
import type { Options } from "../../options.ts";
import type { Span } from "../../span.ts";
import { writeExactly } from "../../transcript/exact-json.ts";
import { asRecord, type JsonRecord } from "../../transcript/json.ts";
import { detectRequest, ENTRY_KEYS, requestFormats } from "../../transcript/requests/detect.ts";
import { type Entries, notAnObject, type RequestFormat } from "../../transcript/requests/format.ts";
import type { RequestFormatName } from "../../transcript/transcript.ts";
import type { ConversationCache } from "../cache.ts";
import { type Compaction, finishJob } from "../finish.ts";
import { type Bounds, History } from "../history.ts";
import { prepareJob } from "../job.ts";
import { Lookup } from "../lookup.ts";
import { changesTo } from "./amend.ts";
import { EntryList, type Run, type StoredBody, valuesIn } from "./entry-list.ts";
import { parseMembers, readMembers } from "./members.ts";
import { JsonReader } from "./reader.ts";
import { arrayOf, encodePacket, splice } from "./splice.ts";

/** A request of 32 MB from a real agent has up to 360,000. The other bounds on memory follow from this one. */
export const MOST_VALUES = 1_000_000;
/** The ledger holds about 1 KB for a line or a sentence of prose, which is more than a value takes. */
const STATEMENTS_PER_VALUE = 1 / 3;
/** A parsed field, beside its bytes. */
const FIELD_BYTES_PER_BYTE = 3;
const FIELD_BYTES_PER_VALUE = 64;

export interface Opening {
  readonly format?: RequestFormatName;
  readonly cache?: ConversationCache;
  /** Conversations are shared only between calls with the same `caller`. */
  readonly caller?: string;
  readonly engine?: EngineName;
  readonly maxValues?: number;
}

export interface BytesResult extends Compaction {
  /** Where the status is `unchanged` or `cannot-fit`, it is the input itself. */
  readonly body: Uint8Array<ArrayBuffer>;
}

/** For a gateway that adds to the body's fields. */
export interface Amendment {
  /** Gives the head with fields changed or added. It is called only where a cut is in force. */
  readonly amend?: (head: JsonRecord) => JsonRecord;
  readonly reservedTokens?: number;
}

/** A body whose entries have been found, and parsed only where they are new. */
export interface OpenRequest {
  readonly format: RequestFormat;
  /** The fields, with an empty array for the entries. They may be shared with a cache, so don't change them. */
  readonly head: JsonRecord;
  readonly entries: Entries;
  readonly bounds: Bounds;
  /** The entries' bytes, in order. A run that the cache knew is the same object as before, and so can be a key. */
  readonly runs: readonly Run[];
  /** Where an entry lies in the body. */
  spanAt(index: number): Span | undefined;
  /** @param options Checked already. */
  compact(options: Options, amendment?: Amendment): BytesResult;
}

/** @param listPlace Which member holds the entries, where the first that could turned out not to. */
export function openBytes(body: Uint8Array, opening: Opening = {}, listPlace?: number): OpenRequest {
  const { cache, caller = "", maxValues = MOST_VALUES } = opening;
  const given = opening.format && requestFormats[opening.format];
  const bytes = new Uint8Array(body.buffer, body.byteOffset, body.length);
  const reader = new JsonReader(bytes, getEngine(opening.engine), maxValues);
  const lookup = cache && new Lookup<StoredBody>(cache, `bytes ${maxValues} ${caller}`);
  const list = new EntryList(reader, lookup);
  let listed: number | undefined;

  const opener = reader.peek();
  const start = reader.at;
  if (opener === undefined) throw new ContextLedgerError("empty-input", "The input is empty");
  if (opener !== JsonByte.openBrace && opener !== JsonByte.openBracket) throw reader.fault();
  const isBare = opener === JsonByte.openBracket;
  if (isBare) list.read();
  const members = isBare
    ? []
    : readMembers(reader, (key, place) => {
        const couldBe =
          listPlace === undefined ? (given?.entryKeys.includes(key) ?? ENTRY_KEYS.has(key)) : place === listPlace;
        if (listed !== undefined || !couldBe) return false;
        listed = place;
        list.read();
        return true;
      });
  const whole = { start, end: reader.at };
  reader.expect(undefined);

  const { head, fields } = parseMembers(reader, members, lookup?.closest?.copy.fields);
  const listMember = members[listed ?? -1];
  const repeated = members.findLastIndex(({ key }) => key === listMember?.key);
  if (listed !== undefined && repeated !== listed) return openBytes(body, opening, repeated);
  const format = given ?? detectRequest(isBare ? [] : head, { key: listMember?.key, list });
  if (!format) throw new ContextLedgerError("not-a-request", "The JSON is no request in a known format");
  const place = members.findLastIndex(({ key }) => key === format.entryKey(head));
  if (listed !== undefined && place !== listed) return openBytes(body, { ...opening, format: format.name }, place);

  if (list.firstNonObject !== undefined) throw notAnObject(list.firstNonObject);
  const isListed = isBare || listed !== undefined;
  const entries = isListed ? list : format.entries(head);
  list.stored.fields = fields;
  const cached = isListed
    ? lookup?.finish(format, list.stored, memoryOf(list.stored), valuesIn(list.stored.runs))
    : undefined;
  const bounds = { statements: Math.floor(maxValues * STATEMENTS_PER_VALUE), lines: maxValues };

  function compact(options: Options, { amend, reservedTokens }: Amendment = {}): BytesResult {
    const history = new History(format as RequestFormat, head, entries, { bounds, cached, ownsFields: true });
    const { status, packet, receipt, pieces, packetEntry } = finishJob(
      prepareJob(history, options, { reservedTokens }),
    );
    if (!pieces) return { status, packet, receipt, body: body as Uint8Array<ArrayBuffer> };
    const rendered = cached?.rendered[0]?.value;
    const fragments = arrayOf(
      isListed ? pieces : pieces.map((piece) => (typeof piece === "number" ? asRecord(entries.at(piece)) : piece)),
      (index) => list.spanAt(index) as Span,
      (entry) => (rendered && entry === packetEntry ? encodePacket(entry, rendered) : writeExactly(entry)),
    );
    const amended = amend && status === "compacted" && !isBare ? changesTo(head, amend(head), members, whole) : [];
    return { status, packet, receipt, body: splice(bytes, [{ fragments, ...(members[place] ?? whole) }, ...amended]) };
  }
  return { format, head, entries, bounds, runs: list.stored.runs, spanAt: (index) => list.spanAt(index), compact };
}

function memoryOf({ runs, fields }: StoredBody): number {
  let total = runs.reduce((sum, { bytes }) => sum + bytes.length, 0);
  for (const { stored } of fields?.values() ?? [])
    total += FIELD_BYTES_PER_BYTE * stored.bytes.length + FIELD_BYTES_PER_VALUE * (4 + stored.values);
  return total;
}
