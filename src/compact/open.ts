import { ContextLedgerError } from "../errors.ts";
import { isTranscript, readTranscript } from "../input/read.ts";
import { parseJson } from "../transcript/json.ts";
import { checkMessageCount, checkNesting } from "../transcript/limits.ts";
import { detectRequest } from "../transcript/requests/detect.ts";
import type { RequestFormat } from "../transcript/requests/format.ts";
import type { Transcript } from "../transcript/transcript.ts";
import type { ConversationCache } from "./cache.ts";
import { History } from "./history.ts";
import { Lookup } from "./lookup.ts";
import { isSame, Snapshots, snapshotOf } from "./snapshot.ts";

/** Only the loop sees the same history twice, so only it gives a cache. */
export function readHistory(request: unknown, format: RequestFormat, cache?: ConversationCache): History {
  // The caller's array may grow while a model writes a summary.
  const entries = format.entries(request).slice();
  checkMessageCount(entries.length);
  if (cache === undefined) {
    checkNesting(entries);
    return new History(format, request, entries);
  }
  const lookup = new Lookup<Snapshots>(cache, "objects");
  const snapshots = new Snapshots();
  for (const [index, entry] of entries.entries()) {
    const known = lookup.find((copy) => isSame(copy.at(index), entry))?.list[index];
    if (!known) {
      checkNesting([entry]);
      lookup.add(entry);
    }
    snapshots.list.push(known ?? snapshotOf(entry));
  }
  return new History(format, request, entries, { cached: lookup.finish(format, snapshots, snapshots.bytes) });
}

/** Takes a request, its JSON text, or what `readLog` made of one. A log has no request to rewrite. */
function findHistory(input: unknown, cache?: ConversationCache): History | undefined {
  const parsed = typeof input === "string" ? parseJson(input) : input;
  const request = isTranscript(parsed) ? parsed.request : parsed;
  const format = detectRequest(request);
  return format && readHistory(request, format, cache);
}

/** A request's history, or else the transcript of a log. */
export function openInput(input: unknown, cache?: ConversationCache): History | Transcript {
  const history = findHistory(input, cache);
  if (history) return history;
  // The general reader decodes bytes, and has the exact word for input that is empty, binary or unknown.
  const transcript = readTranscript(input);
  return findHistory(transcript, cache) ?? transcript;
}

export function openHistory(input: unknown, cache?: ConversationCache): History {
  const opened = openInput(input, cache);
  if (opened instanceof History) return opened;
  throw new ContextLedgerError(
    "not-a-request",
    `The input is a log (${opened.format}), and only a request can be rewritten. Build a packet from it instead`,
  );
}
