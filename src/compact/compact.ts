import { getEngine } from "../bindings/engines.ts";
import { keepsLedger, noteTail, record } from "../fog/record.ts";
import { type Options, parseOptions } from "../options.ts";
import { getPolicy } from "../rank/policies.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName, Transcript } from "../transcript/transcript.ts";
import type { Piece } from "./apply.ts";
import { type ConversationCache, sharedCache } from "./cache.ts";
import type { History } from "./history.ts";
import { cutInForce, type Job, prepareJob } from "./job.ts";
import { openHistory, readHistory } from "./open.ts";
import { type CompactReceipt, compactReceipt } from "./receipt.ts";
import type { Rendered } from "./rendered.ts";
import { type Rewrite, render, rewriteRequest } from "./rewrite.ts";

/** `note-requested` is a request that nothing was cut from, with the request for a note added. */
export type CompactStatus = "unchanged" | "note-requested" | "compacted" | "cannot-fit";

export interface Compaction {
  readonly status: CompactStatus;
  /** The packet's text, where the request has one. */
  readonly packet: string | null;
  readonly receipt: CompactReceipt;
}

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
  return { status, request: pieces ? requestOf(job.history, pieces) : job.history.request, packet, receipt };
}

export function requestOf(history: History, pieces: readonly Piece[]): unknown {
  const entries = pieces.map((piece) =>
    typeof piece === "number" ? history.entry(piece + history.firstEntry) : piece,
  );
  return history.format.withEntries(history.request, entries);
}

/** There are no pieces where the request goes on as it came. */
export function finishJob(job: Job): Compaction & Partial<Pick<Rewrite, "pieces" | "packetEntry">> {
  const cut = cutInForce(job);
  if (cut) {
    const { rendered, details } = render(job, cut);
    const { pieces, tokens, afterPacket, packetEntry } = rewriteRequest(job, { cut, rendered });
    const receipt = compactReceipt(job, { packet: rendered.packet, details, cut, tokens });
    if (keepsLedger(job.options)) recordCut(job, rendered, afterPacket);
    return { status: "compacted", pieces, packetEntry, packet: rendered.packet.text, receipt };
  }
  const { engine, policy } = job.options;
  const none = {
    engine: getEngine(engine).name,
    policy: getPolicy(policy).name,
    warnings: [],
    mustPreserveShortened: false,
  };
  let whole: ReturnType<typeof render> | undefined;
  const details = (): ReturnType<ReturnType<typeof render>["details"]> => {
    whole ??= render(job);
    return whole.details();
  };
  const { pieces, tokens } = job.plan.noteRequests?.length ? rewriteRequest(job) : {};
  const status = job.plan.failure ? "cannot-fit" : pieces ? "note-requested" : "unchanged";
  return { status, pieces, packet: null, receipt: compactReceipt(job, { packet: none, details, tokens }) };
}

function recordCut({ history, options, plan }: Job, rendered: Rendered, afterPacket: number): void {
  const at = plan.cuts.at(-1)?.at ?? 0;
  const isStanding = at < history.length;
  const sinks = [options.fogLedgerPath, options.fogSink];
  // Writing a row reads the whole history, which a cache hit is there to avoid.
  if (isStanding && rendered.recordedTo?.every((sink, index) => sink === sinks[index])) return;
  rendered.recordedTo = sinks;
  void record(() => ({ transcript: history.transcript, at, earlier: plan.cuts.slice(0, -1), isStanding }), options);
  noteTail(rendered.packet.text, afterPacket);
}
