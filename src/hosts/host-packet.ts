import { ContextLedgerError } from "../errors.ts";
import { recordCompaction } from "../fog/record.ts";
import { packetTokens } from "../models/sizes.ts";
import type { Options } from "../options.ts";
import { writePacket } from "../packet/packet.ts";
import type { Message, Transcript } from "../transcript/transcript.ts";

/** The most text that a host passes on whole, in its own unit. */
export interface SizeLimit {
  readonly size: number;
  readonly measure: (text: string) => number;
}

/** A packet over the limit is built again with a lower budget, so that it loses what matters least, not its end. */
function fittingPacket(transcript: Transcript, options: Options, limit?: SizeLimit): string {
  // A configuration file that also serves `compact` gives the whole request's size as `budget`.
  let budget = packetTokens(options.packetBudget ?? options.budget, options, transcript);
  for (;;) {
    const { text, tokens } = writePacket(transcript, { ...options, budget });
    if (text === "") throw new ContextLedgerError("invalid-option", `No packet fits a budget of ${budget} tokens`);
    if (limit === undefined || limit.measure(text) <= limit.size) return text;
    budget = Math.floor((tokens * limit.size) / limit.measure(text));
  }
}

/** A host sends its own instructions again, and a summary that it has just written stands beside the packet. */
function withoutWhatTheHostShows(messages: readonly Message[]): Message[] {
  const lastStep = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.map((message, at) => {
    const isShown = message.role === "system" || (message.compaction !== undefined && lastStep >= 0 && at > lastStep);
    return isShown ? { ...message, parts: [] } : message;
  });
}

/** The packet for a host that is compacting, or has just done so. The fog ledger gets its row, if one is kept. */
export async function hostPacket(transcript: Transcript, options: Options, limit?: SizeLimit): Promise<string> {
  await recordCompaction(transcript, options);
  return fittingPacket({ ...transcript, messages: withoutWhatTheHostShows(transcript.messages) }, options, limit);
}
