import type { JsonRecord } from "../json.ts";
import type { LogFormatName, Message, Position } from "../transcript.ts";

/** Takes a log's records in order, and retains only what the transcript needs. */
export interface RecordReader {
  /** Returns false for a record of a kind that it doesn't know. */
  add(record: JsonRecord, position: Position): boolean;
  finish(): Message[];
}

export interface LogFormat {
  readonly name: LogFormatName;
  /** Whether this record could only belong to a log of this format. */
  recognises(record: JsonRecord): boolean;
  /** `header` is the document around the records, and empty for JSON Lines. */
  createReader(header: JsonRecord): RecordReader;
}
