import type { CarriedText } from "../../compact/carry.ts";
import { type CompactResult, compactHistory } from "../../compact/compact.ts";
import { cutInForce, prepareJob } from "../../compact/job.ts";
import { openHistory } from "../../compact/open.ts";
import { compactionInput } from "../../compact/summary/compact-with-summary.ts";
import type { CompactionInput } from "../../compact/summary/prompt.ts";
import { prepareSummaryJob } from "../../compact/summary/subject.ts";
import { packetTokens } from "../../models/sizes.ts";
import { preparePacket } from "../../packet/packet.ts";
import type { Packet } from "../../packet/receipt.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import type { Settings } from "../settings.ts";
import { counterOf, libraryOptions } from "./encoding.ts";
import { lastOf } from "./last-of.ts";

/** One compaction. */
export interface Run extends Packet {
  /** The request's budget, where the receipt is of a packet that has its own. */
  readonly requestBudget?: number;
  /** Present where the request was rewritten, or would have been. */
  readonly compacted?: CompactResult;
  /** What goes over the cut word for word, ahead of the packet. */
  readonly standing?: readonly CarriedText[];
}

/** The conversation as it stood after so many messages. A request stays a request. */
export function historyAt(transcript: Transcript, cut: number): Transcript {
  if (cut >= transcript.messages.length) return transcript;
  if (transcript.request === undefined) return { ...transcript, messages: transcript.messages.slice(0, cut) };
  const { format, request, firstEntry } = openHistory(transcript);
  const shorter = format.withEntries(request, format.entries(request).slice(0, cut - firstEntry));
  const read = format.read(shorter);
  // The positions say whether it came as JSON Lines.
  const messages = read.messages.map((message, at) => ({
    ...message,
    position: transcript.messages[at]?.position ?? {},
  }));
  return { ...read, messages, request: shorter };
}

/** Writes the packet for any settings. While only the budget changes, it reads the history just once. */
export function packetWriter(transcript: Transcript): (settings: Settings) => Packet {
  const prepared = lastOf(({ options, cut }: Omit<Settings, "mode">) =>
    preparePacket(historyAt(transcript, cut), libraryOptions(options)),
  );
  return ({ options: { budget, ...options }, cut }) => {
    const history = { ...transcript, messages: transcript.messages.slice(0, cut) };
    return prepared({ options, cut })(packetTokens(budget, libraryOptions(options), history));
  };
}

export function run(transcript: Transcript, settings: Settings, writePacket: (settings: Settings) => Packet): Run {
  const { options, mode, cut } = settings;
  if (mode === "packet") return writePacket(settings);
  // Where nothing is cut, a summariser is asked about the whole history.
  const ofWhole = (): Packet =>
    writePacket({ ...settings, options: { ...options, budget: options.packetBudget ?? options.budget } });
  if (transcript.request === undefined) return ofWhole();
  const prepare = mode === "compact" ? prepareJob : prepareSummaryJob;
  const job = prepare(openHistory(historyAt(transcript, cut)), libraryOptions(options));
  if (mode !== "compact" && !cutInForce(job)) return { ...ofWhole(), requestBudget: job.limits.statedBudget };
  const compacted = compactHistory(job);
  const text = compacted.packet ?? "";
  return {
    text,
    tokens: counterOf(options)(text),
    receipt: compacted.receipt,
    compacted,
    standing: cutInForce(job)?.load.texts,
  };
}

export function promptFor(transcript: Transcript, { options, mode, cut }: Settings): CompactionInput | undefined {
  if (mode !== "augment" && mode !== "replace") return undefined;
  return compactionInput(historyAt(transcript, cut), { ...libraryOptions(options), mode });
}
