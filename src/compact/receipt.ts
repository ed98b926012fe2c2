import type { Warning } from "../errors.ts";
import { withLazyFields } from "../lazy.ts";
import type { Receipt } from "../packet/receipt.ts";
import type { CutPoint } from "./cut.ts";
import { historyTokensOf, type Job } from "./job.ts";
import type { Failure } from "./plan.ts";
import type { WrittenPacket } from "./rendered.ts";

/** All token figures are for the whole request, and include the option `margin`. */
export interface CompactReceipt extends Receipt {
  /** Counted on first use. */
  readonly tokensBefore: number;
  readonly tokensAfter: number;
  /** Whether this request moved the cut, and so starts a new prompt cache. */
  readonly movedCut: boolean;
  /** The index in the input's message array of the first message kept after the packet. */
  readonly cut: number | null;
  /** Whether the newest message now asks the agent for a note. */
  readonly asksForNote: boolean;
  /** The model's window where it is known, and its tokens for one of ours, as the sizes were worked out with. */
  readonly model: { readonly window: number | null; readonly margin: number };
  /** Present when the status is `cannot-fit`. */
  readonly shortfall?: Failure;
}

export interface Outcome {
  readonly packet: Omit<WrittenPacket, "text" | "tokens">;
  readonly details: () => Receipt;
  readonly cut?: CutPoint;
  /** Of the rewritten request. */
  readonly tokens?: number;
}

const HIDDEN_HISTORY: Warning = {
  code: "hidden-history",
  message: "The provider holds part of this conversation, so the request was passed on as it is",
};

export function compactReceipt(job: Job, { packet, details, cut, tokens }: Outcome): CompactReceipt {
  const { history, options, limits, preambleTokens, plan } = job;
  const withMargin = (counted: number): number => Math.ceil(counted * (options.margin ?? 1));
  const before = (): number => withMargin(preambleTokens + historyTokensOf(job));
  const shortfall = plan.failure && {
    cause: plan.failure.cause,
    systemAndToolsTokens: withMargin(plan.failure.systemAndToolsTokens),
    neededTokens: withMargin(plan.failure.neededTokens),
  };

  return withLazyFields<CompactReceipt>({
    engine: packet.engine,
    policy: packet.policy,
    format: history.format.name,
    budget: plan.budget === limits.budget ? limits.statedBudget : withMargin(plan.budget),
    tokensBefore: before,
    tokensAfter: tokens === undefined ? before : withMargin(tokens),
    movedCut: cut?.at === history.length,
    cut: cut ? cut.cut - history.firstEntry : null,
    asksForNote: plan.noteRequests?.at(-1) === history.length,
    model: { window: limits.capacity.window ?? null, margin: limits.capacity.margin },
    ...(shortfall && { shortfall }),
    warnings: [...packet.warnings, ...limits.warnings, ...(job.hidden ? [HIDDEN_HISTORY] : [])].map((each) => ({
      ...each,
    })),
    mustPreserveShortened: packet.mustPreserveShortened,
    droppedFiles: () => details().droppedFiles,
    events: () => details().events,
  });
}
