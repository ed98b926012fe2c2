import { compactionInput } from "../../compact/summary/compact-with-summary.ts";
import type { SummaryMode } from "../../compact/summary/options.ts";
import { writePacket } from "../../packet/packet.ts";
import { getPolicy, policyNames } from "../../rank/policies.ts";
import type { Case } from "../case.ts";
import type { Bench } from "../options.ts";
import { keepNewest, maskOldResults } from "./baselines.ts";
import { packetAndTail } from "./plan.ts";
import { renderMessages } from "./render.ts";

export interface Output {
  /** What is scored: the text that stands for the history, or that a summariser would be sent. */
  readonly text: string;
  /** What a model has to read in order to compact. */
  readonly inputTokens?: number;
}

export interface Method {
  readonly name: string;
  /** A `rival` is held to the budget. A `prompt` for a summariser and the `ceiling` aren't. */
  readonly role: "rival" | "prompt" | "ceiling";
  /** What a model reads at each compaction: the context as the cache has it, a fresh copy of it, or the packet. */
  readonly summariserReads?: "cache" | "history" | "packet";
  /** Gives nothing where the method doesn't apply to the case. */
  compact(subject: Pick<Case, "history" | "budget" | "ownSummary">, bench: Bench): Output | undefined;
}

export const FULL_HISTORY: Method = {
  name: "full-history",
  role: "ceiling",
  compact: ({ history }) => ({ text: renderMessages(history.messages).join("\n") }),
};

const OWN_SUMMARY: Method = {
  name: "own-summary",
  role: "rival",
  summariserReads: "cache",
  compact({ history: { messages }, ownSummary }, { count }) {
    if (ownSummary === undefined) return undefined;
    const previous = messages.findLastIndex(({ compaction }) => compaction);
    const context = messages.slice(Math.max(0, previous));
    return { text: ownSummary, inputTokens: count(renderMessages(context).join("\n")) };
  },
};

/** In the loop this is the default policy, so its replay is that policy's. */
export const COMPACT: Method = {
  name: "compact",
  role: "rival",
  compact: ({ history, budget }, { options }) => ({ text: packetAndTail(history, { ...options, budget }) }),
};

function baseline(name: string, keep: typeof keepNewest): Method {
  return {
    name,
    role: "rival",
    compact: ({ history, budget }, { count }) => ({ text: keep(history.messages, budget, count) }),
  };
}

/** A packet alone, under the named policy or the default one. */
export function policyMethod(name?: string): Method {
  const policy = getPolicy(name).name;
  return {
    name: `policy:${policy}`,
    role: "rival",
    compact: ({ history, budget }, { options }) => ({
      text: writePacket(history, { ...options, budget, policy }).text,
    }),
  };
}

function summariser(mode: SummaryMode): Method {
  return {
    name: mode,
    role: "prompt",
    summariserReads: mode === "augment" ? "history" : "packet",
    compact({ history, budget }, { options }) {
      const { text, tokens } = compactionInput(history, { ...options, budget, mode });
      return { text, inputTokens: tokens };
    },
  };
}

export function allMethods(): Method[] {
  return [
    FULL_HISTORY,
    baseline("recency", keepNewest),
    baseline("masking", maskOldResults),
    OWN_SUMMARY,
    ...policyNames().map((name) => policyMethod(name)),
    COMPACT,
    summariser("augment"),
    summariser("replace"),
  ];
}
