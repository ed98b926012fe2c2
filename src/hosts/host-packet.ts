import { ContextLedgerError } from "../errors.ts";
import type { Options } from "../options.ts";
import { DEFAULT_BUDGET, writePacket } from "../packet/packet.ts";
import type { Transcript } from "../transcript/transcript.ts";

/** The most text that a host passes on whole, in its own unit. */
export interface SizeLimit {
  readonly size: number;
  readonly measure: (text: string) => number;
}

/**
 * The packet for a host that compacts by itself. One that is over the host's limit is built again with a lower budget,
 * so that it loses what matters least rather than its end.
 */
export function hostPacket(transcript: Transcript, options: Options, limit?: SizeLimit): string {
  // A configuration file that also serves `compact` gives the whole request's size as `budget`.
  let budget = options.packetBudget ?? options.budget ?? DEFAULT_BUDGET;
  for (;;) {
    const { text, tokens } = writePacket(transcript, { ...options, budget });
    if (text === "") throw new ContextLedgerError("invalid-option", `No packet fits a budget of ${budget} tokens`);
    if (limit === undefined || limit.measure(text) <= limit.size) return text;
    budget = Math.floor((tokens * limit.size) / limit.measure(text));
  }
}
