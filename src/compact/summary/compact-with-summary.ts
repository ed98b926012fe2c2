import { keepsLedger, noteTail, record } from "../../fog/record.ts";
import { maskSecrets } from "../../ledger/secrets.ts";
import type { Options } from "../../options.ts";
import type { Receipt } from "../../packet/receipt.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { compactHistory, type Rewritten, requestOf } from "../compact.ts";
import type { CompactStatus } from "../finish.ts";
import { History } from "../history.ts";
import { cutInForce } from "../job.ts";
import { openInput } from "../open.ts";
import { type CompactReceipt, compactReceipt } from "../receipt.ts";
import { rewriteRequest } from "../rewrite.ts";
import { ask } from "./ask.ts";
import { mergeSummary, SMALLEST_SUMMARY } from "./merge.ts";
import { type CompactionInputOptions, parseInputOptions, parseSummaryOptions, type SummaryOptions } from "./options.ts";
import { type CompactionInput, writePrompt } from "./prompt.ts";
import { cutSubject, prepareSummaryJob, type Subject, wholeSubject } from "./subject.ts";

const DEFAULT_TIMEOUT_MS = 120_000;

export interface SummaryResult<Request = unknown> {
  readonly status: CompactStatus;
  /** As from `compact`. A log has no request, and gives null. */
  readonly request: Request;
  /** What stands for the old history: the summary with the facts that it lost, or else the packet. */
  readonly text: string | null;
  readonly packet: string | null;
  /** The model's summary as it stands in `text`. */
  readonly summary: string | null;
  /** Pointers of the must-preserve facts that the summary lacked. */
  readonly restored: readonly string[];
  /** The prompt and the answer. Both are 0 where the model wasn't called. */
  readonly inputTokens: number;
  readonly summaryTokens: number;
  /** Why the packet serves in place of a summary. */
  readonly fallback?: "error" | "timeout" | "empty" | "no-room";
  /** What `summarize` threw. */
  readonly error?: unknown;
  /** Its events describe the packet. For a request it has the figures of `compact` too. */
  readonly receipt: Receipt & Partial<CompactReceipt>;
}

type Summarised = Omit<SummaryResult, "status" | "request" | "receipt"> & { readonly text: string };

const NO_SUMMARY = { summary: null, restored: [], inputTokens: 0, summaryTokens: 0 } as const;

/** The prompt for a summarising model. It covers what `compact` would cut or, where that is nothing, everything. */
export function compactionInput(input: unknown, options?: CompactionInputOptions): CompactionInput {
  const { mode, ...rest } = parseInputOptions(options);
  const opened = openInput(input);
  if (!(opened instanceof History)) return writePrompt(wholeSubject(opened, rest), { ...rest, mode });
  const job = prepareSummaryJob(opened, rest);
  const cut = cutInForce(job);
  return writePrompt(cut ? cutSubject(job, cut) : wholeSubject(opened.transcript, rest), { ...rest, mode });
}

/** Like `compact`, with a model's summary in the packet's place. Whatever goes wrong there, the packet serves. */
export async function compactWithSummary<Input>(
  input: Input,
  options: SummaryOptions,
): Promise<SummaryResult<Rewritten<Input>>> {
  return (await summariseInput(input, parseSummaryOptions(options))) as SummaryResult<Rewritten<Input>>;
}

async function summariseInput(input: unknown, options: SummaryOptions): Promise<SummaryResult> {
  const { summarize: _summarize, mode: _mode, timeoutMs: _timeoutMs, ...common } = options;
  const opened = openInput(input);
  if (!(opened instanceof History)) {
    const subject = wholeSubject(opened, common);
    const summarised = await summarise(subject, options);
    recordSummary(opened, summarised.text, 0, common);
    return { status: "compacted", request: null, ...summarised, receipt: subject.receipt };
  }

  const job = prepareSummaryJob(opened, common);
  const cut = cutInForce(job);
  if (!cut) return { ...compactHistory(job), text: null, ...NO_SUMMARY };
  const subject = cutSubject(job, cut);
  const summarised = await summarise(subject, options);
  const { text } = summarised;
  const packet = { ...subject.rendered.packet, text, tokens: subject.count(text) };
  const { pieces, tokens, afterPacket } = rewriteRequest(job, { cut, rendered: { ...subject.rendered, packet } });
  const receipt = compactReceipt(job, { packet, details: () => subject.receipt, cut, tokens });
  recordSummary(opened.transcript, text, afterPacket, common);
  return { status: "compacted", request: requestOf(opened, pieces), ...summarised, receipt };
}

function recordSummary(transcript: Transcript, text: string, afterPacket: number, options: Options): void {
  if (!keepsLedger(options)) return;
  void record(() => ({ transcript, at: transcript.messages.length }), options);
  noteTail(text, afterPacket);
}

async function summarise(subject: Subject, options: SummaryOptions): Promise<Summarised> {
  const { packet } = subject;
  const packetServes = { text: packet, packet, ...NO_SUMMARY };
  const input = writePrompt(subject, options);
  if (input.maxSummaryTokens < SMALLEST_SUMMARY) return { ...packetServes, fallback: "no-room" };

  const answer = await ask(options.summarize, input, options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  if ("fallback" in answer) return { ...packetServes, inputTokens: input.tokens, ...answer };
  const spent = { inputTokens: input.tokens, summaryTokens: subject.count(answer.text) };
  const merged = mergeSummary(subject, options.maskSecrets === false ? answer.text : maskSecrets(answer.text));
  if (!merged) return { ...packetServes, ...spent, fallback: "empty" };
  const restored = merged.restored.map(({ pointer }) => pointer);
  return { text: merged.text, packet, summary: merged.summary, restored, ...spent };
}
