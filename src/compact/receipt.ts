import type { Warning } from "../errors.ts";
import type { Receipt } from "../packet/receipt.ts";
import type { Job } from "./job.ts";
import type { Failure } from "./plan.ts";

/** Why a request can't be made to fit. */
export interface Shortfall extends Failure {
  readonly systemAndToolsTokens: number;
}

/** All token figures are for the whole request, and include the margin. */
export interface CompactReceipt extends Receipt {
  /** Counted on first use. */
  readonly tokensBefore: number;
  readonly tokensAfter: number;
  /** Whether this request moved the cut, and so starts a new prompt cache. */
  readonly movedCut: boolean;
  /** The index in the input's message array of the first message kept after the packet. */
  readonly cut: number | null;
  /** Present when the status is `cannot-fit`. */
  readonly shortfall?: Shortfall;
}

/** The part of a packet that is cheap to keep between requests: it refers to no transcript. */
export interface WrittenPacket extends Pick<Receipt, "engine" | "policy" | "warnings" | "mustPreserveShortened"> {
  readonly text: string;
  readonly tokens: number;
}

export interface Outcome {
  readonly written: Omit<WrittenPacket, "text" | "tokens">;
  /** The packet's own receipt, which may have to be worked out again. */
  readonly details: () => Receipt;
  readonly rewrite?: { readonly tokens: number; readonly cut: number; readonly movedCut: boolean };
}

const HIDDEN_HISTORY: Warning = {
  code: "hidden-history",
  message: "The provider holds part of this conversation, so the request was passed on as it is",
};

export function compactReceipt(job: Job, { written, details, rewrite }: Outcome): CompactReceipt {
  const { history, options, limits, scale, preambleTokens, plan } = job;
  const withMargin = (tokens: number): number => Math.ceil(tokens * (options.margin ?? 1));
  const before = (): number => withMargin(preambleTokens + scale.weigh(history.leading, history.messages.length));
  const shortfall: Shortfall | undefined = plan.failure && {
    cause: plan.failure.cause,
    systemAndToolsTokens: withMargin(preambleTokens),
    neededTokens: withMargin(plan.failure.neededTokens),
  };

  return {
    engine: written.engine,
    policy: written.policy,
    format: history.format.name,
    budget: plan.budget === limits.budget ? limits.statedBudget : withMargin(plan.budget),
    get tokensBefore() {
      return before();
    },
    get tokensAfter() {
      return rewrite ? withMargin(rewrite.tokens) : before();
    },
    movedCut: rewrite?.movedCut ?? false,
    cut: rewrite?.cut ?? null,
    ...(shortfall && { shortfall }),
    warnings: [...written.warnings, ...limits.warnings, ...(job.hidden ? [HIDDEN_HISTORY] : [])].map((each) => ({
      ...each,
    })),
    mustPreserveShortened: written.mustPreserveShortened,
    get droppedFiles() {
      return details().droppedFiles;
    },
    get events() {
      return details().events;
    },
  };
}
