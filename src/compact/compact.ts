import { type Options, parseOptions } from "../options.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName, Transcript } from "../transcript/transcript.ts";
import type { Piece } from "./apply.ts";
import { type ConversationCache, sharedCache } from "./cache.ts";
import { type Compaction, finishJob } from "./finish.ts";
import type { History } from "./history.ts";
import { type Job, prepareJob } from "./job.ts";
import { openHistory, readHistory } from "./open.ts";
import { rehearseAfter } from "./rehearsal.ts";

export interface CompactResult<Request = unknown> extends Compaction {
  /** In the format that came in. Where the status is `unchanged` or `cannot-fit`, it is the input itself. */
  readonly request: Request;
}

/** Text, bytes and a `readLog` result give back the parsed request, whose type isn't known. */
export type Rewritten<Input> = Input extends string | Uint8Array | Transcript ? unknown : Input;

/**
 * Rewrites a request as its leading system messages, its standing material, a packet, and the newest steps.
 *
 * Without `trigger` it makes the request fit `budget` now. With it, call this before every model request with
 * the full history: the cut moves only when the rewritten request would pass `trigger`.
 */
export function compact<Input>(request: Input, options?: Options): CompactResult<Rewritten<Input>> {
  const parsed = parseOptions(options);
  return compactHistory(prepareJob(openHistory(request, cacheFor(parsed)), parsed)) as CompactResult<Rewritten<Input>>;
}

/** For a caller that knows the format, such as a middleware. */
export function compactAs<Request>(
  format: RequestFormatName,
  request: Request,
  options?: Options,
): CompactResult<Request> {
  const parsed = parseOptions(options);
  const history = readHistory(request, requestFormats[format], cacheFor(parsed));
  return compactHistory(prepareJob(history, parsed)) as CompactResult<Request>;
}

/** Only the loop sees the same history twice. */
function cacheFor({ trigger }: Options): ConversationCache | undefined {
  return trigger === undefined ? undefined : sharedCache;
}

export function compactHistory(job: Job): CompactResult {
  const { status, pieces, packet, receipt } = finishJob(job);
  rehearseAfter(receipt, job.options);
  return { status, request: pieces ? requestOf(job.history, pieces) : job.history.request, packet, receipt };
}

export function requestOf(history: History, pieces: readonly Piece[]): unknown {
  const entries = pieces.map((piece) =>
    typeof piece === "number" ? history.entry(piece + history.firstEntry) : piece,
  );
  return history.format.withEntries(history.request, entries);
}
