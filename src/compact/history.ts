import { ContextLedgerError } from "../errors.ts";
import { isTranscript, readTranscript } from "../input/read.ts";
import { asRecord, type JsonRecord, parseJson } from "../transcript/json.ts";
import { checkMessageCount, checkNesting } from "../transcript/limits.ts";
import { detectRequest } from "../transcript/requests/detect.ts";
import type { RequestFormat, RequestMessage, RequestTranscript } from "../transcript/requests/format.ts";
import type { Transcript } from "../transcript/transcript.ts";

/** A request, read. Indexes in this folder count the transcript's messages unless they say otherwise. */
export interface History {
  readonly request: unknown;
  readonly format: RequestFormat;
  readonly transcript: RequestTranscript;
  readonly messages: readonly RequestMessage[];
  readonly entries: readonly JsonRecord[];
  /** Message `i` is entry `i - firstEntry`. A system prompt outside the entries makes this 1. */
  readonly firstEntry: number;
  /** How many system messages open the request. They are never cut. */
  readonly leading: number;
}

export function readHistory(request: unknown, format: RequestFormat): History {
  const entries = format.entries(request);
  checkMessageCount(entries.length);
  checkNesting(entries);
  const transcript = format.read(request);
  const { messages } = transcript;
  const first = messages.findIndex(({ role }) => role !== "system");
  const leading = first < 0 ? messages.length : first;
  return { request, format, transcript, messages, entries, firstEntry: messages.length - entries.length, leading };
}

/** The texts of a message's results that its format can replace. Others, such as a list of tools, have a fixed shape. */
export function rewritableResults({ format, entries, firstEntry }: History, message: number): Set<string> {
  const texts = new Set<string>();
  format.withResults(asRecord(entries[message - firstEntry]), (text) => {
    texts.add(text);
    return text;
  });
  return texts;
}

/** Takes a request, its JSON text, or what `readLog` made of one. A log has no request to rewrite. */
function findHistory(input: unknown): History | undefined {
  const parsed = typeof input === "string" ? parseJson(input) : input;
  const request = isTranscript(parsed) ? parsed.request : parsed;
  const format = detectRequest(request);
  return format && readHistory(request, format);
}

/** A request's history, or else the transcript of a log. */
export function openInput(input: unknown): History | Transcript {
  const history = findHistory(input);
  if (history) return history;
  // The general reader decodes bytes, and has the exact word for input that is empty, binary or unknown.
  const transcript = readTranscript(input);
  return findHistory(transcript) ?? transcript;
}

export function openHistory(input: unknown): History {
  const opened = openInput(input);
  if ("entries" in opened) return opened;
  throw new ContextLedgerError(
    "not-a-request",
    `The input is a log (${opened.format}), and only a request can be rewritten. Build a packet from it instead`,
  );
}
