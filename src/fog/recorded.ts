import { type CompactResult, finishJob, type Rewritten } from "../compact/compact.ts";
import { type History, openHistory, readHistory } from "../compact/history.ts";
import { crossingInForce, prepareJob } from "../compact/job.ts";
import { compactWithSummary, type SummaryResult } from "../compact/summary/compact-with-summary.ts";
import { parseSummaryOptions, type SummaryOptions } from "../compact/summary/options.ts";
import { readTranscript } from "../input/read.ts";
import { type Options, parseOptions } from "../options.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";
import { keepsLedger, noteTail, record } from "./record.ts";

// Each does what its namesake in compact/ does, and then writes a row to the fog ledger if one is kept. The package
// exports these, so their comments are the ones that users see.

function compactAndRecord(history: History, options: Options): CompactResult {
  const { fogLedgerPath: _path, fogSink: _sink, fogSignals: _signals, ...forJob } = options;
  const job = prepareJob(history, forJob);
  const result = finishJob(job);
  const crossing = crossingInForce(job);
  if (!crossing || !keepsLedger(options)) return result;

  const { transcript } = history;
  const earlier = job.plan.crossings.slice(0, -1);
  void record(() => ({ transcript, at: crossing.at, earlier, isStanding: !result.receipt.movedCut }), options);
  noteTail(result.packet ?? "", crossing.at - crossing.cut);
  return result;
}

/**
 * Rewrites a request as its leading system messages, a packet, and the newest steps word for word.
 *
 * Without `trigger` it makes the request fit `budget` now. With it, call this before every model request with
 * the full history: the cut moves only when the rewritten request would pass `trigger`.
 */
export function recordedCompact<Input>(request: Input, options?: Options): CompactResult<Rewritten<Input>> {
  const parsed = parseOptions(options);
  return compactAndRecord(openHistory(request), parsed) as CompactResult<Rewritten<Input>>;
}

/** For a caller that knows the format, such as a gateway that has the route. */
export function recordedCompactAs<Request>(
  format: RequestFormatName,
  request: Request,
  options?: Options,
): CompactResult<Request> {
  const parsed = parseOptions(options);
  return compactAndRecord(readHistory(request, requestFormats[format]), parsed) as CompactResult<Request>;
}

/** Like `compact`, with a model's summary in the packet's place. Whatever goes wrong there, the packet serves. */
export async function recordedCompactWithSummary<Input>(
  input: Input,
  options: SummaryOptions,
): Promise<SummaryResult<Rewritten<Input>>> {
  if (!keepsLedger(parseSummaryOptions(options))) return compactWithSummary(input, options);
  // Read first, since the caller's array may grow while the model works.
  const transcript = readTranscript(input);
  const result = await compactWithSummary(input, options);
  if (result.status !== "compacted") return result;

  const { messages } = transcript;
  void record(() => ({ transcript, at: messages.length }), options);
  const cut = result.receipt.cut ?? Number.POSITIVE_INFINITY;
  noteTail(result.text ?? "", messages.filter(({ position }) => (position.index ?? -1) >= cut).length);
  return result;
}
