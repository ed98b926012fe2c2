import { type Options, parseOptions } from "../options.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName, Transcript } from "../transcript/transcript.ts";
import { openHistory, readHistory } from "./history.ts";
import { crossingInForce, type Job, prepareJob } from "./job.ts";
import { type CompactReceipt, compactReceipt } from "./receipt.ts";
import { packetFor, rewriteRequest } from "./rewrite.ts";

export type CompactStatus = "unchanged" | "compacted" | "cannot-fit";

export interface CompactResult<Request = unknown> {
  readonly status: CompactStatus;
  /** In the format that came in. Unless the status is `compacted`, it is the input itself. */
  readonly request: Request;
  /** The packet's text, where the request has one. */
  readonly packet: string | null;
  readonly receipt: CompactReceipt;
}

/** Text, bytes and a `readLog` result give back the parsed request, whose type isn't known. */
export type Rewritten<Input> = Input extends string | Uint8Array | Transcript ? unknown : Input;

/**
 * Rewrites a request as its leading system messages, a packet, and the newest steps word for word.
 *
 * Without `trigger` it makes the request fit `budget` now. With it, call this before every model request with
 * the full history: the cut moves only when the rewritten request would pass `trigger`.
 */
export function compact<Input>(request: Input, options?: Options): CompactResult<Rewritten<Input>> {
  const parsed = parseOptions(options);
  return finishJob(prepareJob(openHistory(request), parsed)) as CompactResult<Rewritten<Input>>;
}

/** For a caller that knows the format, such as a gateway that has the route. */
export function compactAs<Request>(
  format: RequestFormatName,
  request: Request,
  options?: Options,
): CompactResult<Request> {
  const parsed = parseOptions(options);
  return finishJob(prepareJob(readHistory(request, requestFormats[format]), parsed)) as CompactResult<Request>;
}

export function finishJob(job: Job): CompactResult {
  const crossing = crossingInForce(job);
  const packet = packetFor(job, crossing);
  if (!crossing) {
    const status = job.plan.failure ? "cannot-fit" : "unchanged";
    return { status, request: job.history.request, packet: null, receipt: compactReceipt(job, packet) };
  }
  const { request, rewrite } = rewriteRequest(job, crossing, packet.written);
  const receipt = compactReceipt(job, { ...packet, rewrite });
  return { status: "compacted", request, packet: packet.written.text, receipt };
}
