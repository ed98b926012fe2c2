import type { Span } from "../../span.ts";
import { asRecord, type JsonRecord, parseJson } from "../../transcript/json.ts";
import { unwrapResult, withoutBlankEdges } from "./envelope.ts";
import type { Unwrapped } from "./report.ts";

// An application's own tools often return an object, which reaches the model as JSON.

const EXIT_CODE = /^(?:exit|return)_?(?:code|status)$/i;
const STREAM = /"(?:stdout|stderr|output)"\s*:\s*"/g;
const MOST_STREAMS = 3;
/** Parsed JSON can take many times its length in memory. */
const LONGEST_PARSED = 65_536;
const ESCAPE = /\\r\\n|\\[\\nt]/g;
/** Each is as long as its escape. */
const UNESCAPED: Readonly<Record<string, string>> = { "\\r\\n": "  \r\n", "\\n": "\r\n", "\\t": " \t" };

function objectIn(text: string): JsonRecord {
  return asRecord(text[0] === "{" && text.length <= LONGEST_PARSED ? parseJson(text) : undefined);
}

function saysFailed({ success, ok, isError, error }: JsonRecord): boolean {
  return success === false || ok === false || isError === true || (Boolean(error) && success !== true && ok !== true);
}

function streamsIn(json: string): Span[] {
  const streams: Span[] = [];
  for (STREAM.lastIndex = 0; streams.length < MOST_STREAMS && STREAM.test(json); ) {
    let end = STREAM.lastIndex;
    while (end < json.length && json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
    streams.push({ start: STREAM.lastIndex, end });
    STREAM.lastIndex = end + 1;
  }
  return streams;
}

/** The object, with its streams emptied. */
function fieldsAround(json: string, streams: readonly Span[]): JsonRecord {
  const before = streams.map(({ start }, at) => json.slice(streams[at - 1]?.end ?? 0, start));
  return objectIn(before.join("") + json.slice(streams.at(-1)?.end));
}

function readableOf(json: string, streams: readonly Span[]): string {
  const unescaped = ({ start, end }: Span): string =>
    json.slice(start, end).replace(ESCAPE, (each) => UNESCAPED[each] ?? each);
  return streams.reduce((text, stream) => text.padEnd(stream.start, "\n") + unescaped(stream), "");
}

/** `unwrapResult` for a command, whose result may also be like `{"stdout":"…","stderr":"…","exitCode":1}`. */
export function unwrapRun(text: string): Unwrapped {
  const streams = text[0] === "{" ? streamsIn(text) : [];
  if (streams.length === 0) return unwrapResult(text);
  const fields = fieldsAround(text, streams);
  const isNamedRun = "stdout" in fields || "stderr" in fields;
  const named = Object.entries(fields).find(([key]) => EXIT_CODE.test(key))?.[1] ?? asRecord(fields.metadata).exit_code;
  const code = isNamedRun ? (named ?? fields.code ?? (saysFailed(fields) ? 1 : undefined)) : named;
  const exitCode = Number.isInteger(code) ? (code as number) : undefined;
  if (!isNamedRun && exitCode === undefined) return unwrapResult(text);
  const readable = readableOf(text, streams);
  return { exitCode, readable, body: withoutBlankEdges(readable, 0, readable.length) };
}

/** Whether a result is an object such as `{"success":false}` or `{"error":"…"}`. */
export function isJsonFailure(text: string): boolean {
  return saysFailed(objectIn(text));
}
