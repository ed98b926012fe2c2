import type { Span } from "../../span.ts";
import { asRecord, endOfJsonString, parseJson } from "../../transcript/json.ts";
import { unwrapResult, withoutBlankEdges } from "./envelope.ts";
import type { Unwrapped } from "./report.ts";

// An application's own tools often return an object, which reaches the model as JSON.

const STREAM = /"(?:stdout|stderr|output|error)"\s*:\s*"/g;
const MOST_STREAMS = 32;
const EXIT_CODE = /"(?:exit|return)_?(?:code|status)"\s*:\s*(-?\d{1,10})\b/gi;
/** Beside a command's own streams, these mean its exit code too. */
const BARE_CODE = /"(?:code|status)"\s*:\s*(-?\d{1,10})\b/g;
const SUCCESS = /"success"\s*:\s*(true|false)/;
const ONLY_STREAMS = /^\{(?:\s*"std(?:out|err)"\s*:\s*"",?){1,2}\s*\}\s*$/;
/** Parsed JSON can take many times its length in memory. */
const LONGEST_PARSED = 65_536;
/** The limit on lines doesn't count escaped ones, so of a longer result only the exit code is read. */
const LONGEST_READ = 262_144;
const ESCAPE = /\\r\\n|\\[\\nt]/g;
/** Each is as long as its escape. */
const UNESCAPED: Readonly<Record<string, string>> = { "\\r\\n": "  \r\n", "\\n": "\r\n", "\\t": " \t" };

function streamsIn(json: string): Span[] {
  const streams: Span[] = [];
  for (STREAM.lastIndex = 0; streams.length < MOST_STREAMS && STREAM.test(json); ) {
    const end = endOfJsonString(json, STREAM.lastIndex);
    streams.push({ start: STREAM.lastIndex, end });
    STREAM.lastIndex = end + 1;
  }
  return streams;
}

/** The JSON with its streams emptied. */
function frameOf(json: string, streams: readonly Span[]): string {
  const before = streams.map(({ start }, at) => json.slice(streams[at - 1]?.end ?? 0, start));
  return before.join("") + json.slice(streams.at(-1)?.end);
}

/** Of several commands, that of the first to fail. */
function exitCodeIn(frame: string): number | undefined {
  const isCommands = frame.includes('"stdout"') || frame.includes('"stderr"');
  const pattern = isCommands && frame.search(EXIT_CODE) < 0 ? BARE_CODE : EXIT_CODE;
  let code: number | undefined;
  for (const [, digits] of frame.matchAll(pattern)) code ||= Number(digits);
  const success = SUCCESS.exec(frame)?.[1];
  return code ?? (success === "false" ? 1 : success && isCommands ? 0 : undefined);
}

function readableOf(json: string, streams: readonly Span[]): string {
  const unescaped = ({ start, end }: Span): string =>
    json.slice(start, end).replace(ESCAPE, (each) => UNESCAPED[each] ?? each);
  return streams.reduce((text, stream) => text.padEnd(stream.start, "\n") + unescaped(stream), "");
}

/** `unwrapResult` for a command, whose result may also be like `{"stdout":"…","stderr":"…","exitCode":1}`. */
export function unwrapRun(text: string, tool?: string): Unwrapped {
  const streams = text[0] === "{" && text.trimEnd().endsWith("}") ? streamsIn(text) : [];
  if (streams.length === 0) return unwrapResult(text, tool);
  const frame = frameOf(text, streams);
  const exitCode = exitCodeIn(frame);
  // Other fields may say that it timed out, or is still running.
  if (exitCode === undefined && !ONLY_STREAMS.test(frame)) return unwrapResult(text, tool);
  if (text.length > LONGEST_READ) return { ...unwrapResult(text, tool), exitCode };
  const readable = readableOf(text, streams);
  return { exitCode, readable, body: withoutBlankEdges(readable, 0, readable.length) };
}

/** Escaped strings within a result, each read as a command's output. They share one readable text. */
export function unwrapStreams(text: string, streams: readonly Span[]): Pick<Unwrapped, "body" | "readable">[] {
  const readable = text.length > LONGEST_READ ? undefined : readableOf(text, streams);
  return streams.map(({ start, end }) => ({ readable, body: withoutBlankEdges(readable ?? text, start, end) }));
}

/** Whether a result is an object such as `{"success":false}` or `{"error":"…"}`. */
export function isJsonFailure(text: string): boolean {
  const { success, ok, isError, error } = asRecord(text[0] === "{" && text.length <= LONGEST_PARSED && parseJson(text));
  return success === false || ok === false || isError === true || (Boolean(error) && success !== true && ok !== true);
}
