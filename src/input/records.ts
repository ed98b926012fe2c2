import { historyBaseIn } from "../harnesses/codex.ts";
import type { LogFormat, RecordReader } from "../harnesses/harness.ts";
import { HARNESSES } from "../harnesses/registry.ts";
import { isRecord, type JsonRecord } from "../transcript/json.ts";
import type { Position, Transcript } from "../transcript/transcript.ts";
import { Warnings } from "./warnings.ts";

const FORMATS: readonly LogFormat[] = HARNESSES.flatMap(({ logFormats = [] }) => logFormats);

/** A record with a role of its own is a request's message, whatever else it holds. */
export function formatOfRecord(value: unknown): LogFormat | undefined {
  return isRecord(value) && value.role === undefined ? FORMATS.find((format) => format.recognises(value)) : undefined;
}

/** A log of a known format, being read one record at a time. */
export class RecordLog {
  readonly #format: LogFormat;
  readonly #reader: RecordReader;
  readonly #warnings: Warnings;
  #hasBegun = false;

  constructor(format: LogFormat, warnings: Warnings, header: JsonRecord = {}) {
    this.#format = format;
    this.#reader = format.createReader(header);
    this.#warnings = warnings;
  }

  add(value: unknown, position: Position): void {
    if (!this.#hasBegun && historyBaseIn(value)) this.#warnings.missingBase(position);
    this.#hasBegun = true;
    if (!isRecord(value) || !this.#reader.add(value, position)) this.#warnings.unknownRecord(position);
  }

  finish(): Transcript {
    return { format: this.#format.name, messages: this.#reader.finish(), warnings: this.#warnings.list() };
  }
}

export function readRecordsAs(format: LogFormat, records: readonly unknown[], header?: JsonRecord): Transcript {
  const log = new RecordLog(format, new Warnings(), header);
  for (const [index, record] of records.entries()) log.add(record, { index });
  return log.finish();
}

/** Reads an array of log records, if that is what it holds. `header` is the document around the array. */
export function readRecords(records: readonly unknown[], header: JsonRecord): Transcript | undefined {
  for (const record of records) {
    const format = formatOfRecord(record);
    if (format !== undefined) return readRecordsAs(format, records, header);
  }
  return undefined;
}
