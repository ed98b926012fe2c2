import type { Span } from "../../span.ts";
import { endOfJsonString } from "../../transcript/json.ts";

/** What a script printed until it ended or yielded. One that yields goes on in the results of `wait`. */
export interface ScriptResult {
  readonly status: string;
  readonly cell: string | undefined;
  readonly seconds: number;
  readonly body: Span;
  /** What it threw, which ends the body. */
  readonly error: Span | undefined;
}

/** The object that a command gave the script, where that was printed whole. */
export interface CommandRecord {
  /** Still escaped. */
  readonly output: Span;
  readonly exitCode: number | undefined;
  readonly session: string | undefined;
}

const HEADER =
  /^Script (completed|failed|terminated|running)(?: with cell ID (\w+))?\nWall time ([\d.]+) seconds\nOutput:\n*/;
const ERROR = "Script error:\n";
const RECORD =
  /"(?:exit_code|session_id)":-?\d+,(?:"(?:exit_code|session_id|original_token_count)":-?\d+,){0,2}"output":"/g;
const FIELD = { exitCode: /"exit_code":(-?\d+)/, session: /"session_id":(\d+)/ };

export function readScriptResult(text: string): ScriptResult | undefined {
  const [header, status = "", cell, seconds] = HEADER.exec(text) ?? [];
  if (header === undefined) return undefined;
  const thrownAt = status === "failed" ? text.lastIndexOf(ERROR) : -1;
  return {
    status,
    cell,
    seconds: Number(seconds),
    body: { start: header.length, end: text.length },
    error: thrownAt < 0 ? undefined : { start: thrownAt + ERROR.length, end: text.length },
  };
}

/** Past `most`, it stops looking. */
export function recordsIn(text: string, most: number): CommandRecord[] {
  const records: CommandRecord[] = [];
  RECORD.lastIndex = 0;
  for (let match = RECORD.exec(text); match && records.length <= most; match = RECORD.exec(text)) {
    const start = RECORD.lastIndex;
    const end = endOfJsonString(text, start);
    RECORD.lastIndex = end;
    const [code, session] = [FIELD.exitCode, FIELD.session].map((field) => field.exec(match[0])?.[1]);
    const output = { start, end: Math.min(end, text.length) };
    records.push({ output, exitCode: code === undefined ? undefined : Number(code), session });
  }
  return records;
}
