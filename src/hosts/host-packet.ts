import { ContextLedgerError } from "../errors.ts";
import { recordCompaction } from "../fog/record.ts";
import { packetTokens } from "../models/sizes.ts";
import type { Options } from "../options.ts";
import { type PacketWriter, preparePacket } from "../packet/packet.ts";
import type { Message, Transcript } from "../transcript/transcript.ts";

/** The most text that a host passes on whole, in its own unit. */
export interface SizeLimit {
  readonly size: number;
  readonly measure: (text: string) => number;
}

/** A packet over the limit is built again with a lower budget, so that it loses what matters least, not its end. */
export function fittingPacket(write: PacketWriter, asked: number, limit?: SizeLimit): string {
  for (let budget = asked; ; ) {
    const { text, tokens } = write(budget, asked);
    if (text === "") throw new ContextLedgerError("invalid-option", `No packet fits a budget of ${budget} tokens`);
    if (limit === undefined || limit.measure(text) <= limit.size) return text;
    budget = Math.floor((tokens * limit.size) / limit.measure(text));
  }
}

/** The summary that a host has just written, which will stand beside the packet. */
function freshSummary(messages: readonly Message[]): Message | undefined {
  const lastStep = messages.findLastIndex(({ role }) => role === "assistant");
  return lastStep < 0 ? undefined : messages.slice(lastStep + 1).findLast(({ compaction }) => compaction);
}

/** A host sends its own instructions again. Messages are emptied, so that each keeps its index. */
export function withoutInstructions(transcript: Transcript, summary?: Message): Transcript {
  const messages = transcript.messages.map((message) =>
    message.role === "system" || message === summary ? { ...message, parts: [] } : message,
  );
  return { ...transcript, messages };
}

/** A configuration file that also serves `compact` gives the whole request's size as `budget`. */
export function hostBudget(transcript: Transcript, options: Options): number {
  return packetTokens(options.packetBudget ?? options.budget, options, transcript);
}

/** The packet for a host that is compacting, or has just done so. The fog ledger gets its row, if one is kept. */
export async function hostPacket(transcript: Transcript, options: Options, limit?: SizeLimit): Promise<string> {
  await recordCompaction(transcript, options);
  const summary = freshSummary(transcript.messages);
  const words = summary?.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  const write = preparePacket(withoutInstructions(transcript, summary), options, undefined, words || undefined);
  return fittingPacket(write, hostBudget(transcript, options), limit);
}
