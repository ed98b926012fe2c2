import { opaqueCost } from "../../compact/cost.ts";
import { countTokens } from "../../count-tokens.ts";
import { findCheckpoints } from "../../fog/checkpoints.ts";
import { DEFAULT_WINDOW_STEPS } from "../../fog/sightings.ts";
import { readSteps } from "../../fog/steps.ts";
import { partText } from "../../transcript/pointer.ts";
import type { FormatName, Message, Transcript } from "../../transcript/transcript.ts";

/** A compaction that the conversation shows. All places are indexes of messages. */
export interface Compaction {
  readonly at: number;
  readonly fogStart: number;
  readonly fogEnd: number;
}

/** What is true of a conversation whatever the settings. */
export interface Outline {
  readonly format: FormatName;
  readonly isRequest: boolean;
  /** The tokens of all messages before each index, up to and including the end. */
  readonly totals: readonly number[];
  /** The size of the context at each call of the model, as [messages so far, tokens]. */
  readonly sizes: readonly (readonly [number, number])[];
  /** Whether the sizes are the provider's own counts. */
  readonly sizesAreReported: boolean;
  /** Where a compaction could happen, in order. The last is the end. */
  readonly cuts: readonly number[];
  readonly compactions: readonly Compaction[];
  readonly failedSteps: readonly number[];
  /** The messages that hold a summary by the harness, each with the cut that it answers. */
  readonly summaries: readonly { readonly message: number; readonly cut: number }[];
}

export function summaryIn({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === "text" && part.origin === "summary" ? [part.text] : [])).join("\n");
}

export function runningTotals(messages: readonly Message[], count: (text: string) => number = countTokens): number[] {
  let total = 0;
  const totals = [total];
  for (const { parts } of messages) {
    for (const part of parts) total += part.type === "opaque" ? opaqueCost(part, count) : count(partText(part));
    totals.push(total);
  }
  return totals;
}

/** Without the provider's counts: all that came since the last compaction, with the tail that it retained. */
function countedSizes(messages: readonly Message[], totals: readonly number[]): [number, number][] {
  let forgotten = 0;
  return messages.map(({ compaction }, at) => {
    if (compaction) forgotten = totals[at - (compaction.retainedBefore ?? 0)] ?? 0;
    return [at + 1, (totals[at + 1] ?? 0) - forgotten];
  });
}

export function outlineOf(transcript: Transcript): Outline {
  const { messages, format, request } = transcript;
  const end = messages.length;
  const totals = runningTotals(messages);
  const steps = readSteps(transcript);
  const firstSpoken = messages.findIndex(({ role }) => role !== "system");
  const reported = messages.flatMap(({ usage }, at) => (usage?.inputTokens ? [[at, usage.inputTokens] as const] : []));
  const sizesAreReported = reported.length > 1;

  const checkpoints = findCheckpoints(messages);
  const compactions = checkpoints.map(({ at, windowStart }, order) => {
    const first = steps.findIndex(({ message }) => message >= windowStart);
    const windowEnd = first < 0 ? end : (steps[first + DEFAULT_WINDOW_STEPS]?.message ?? end);
    const fogEnd = Math.min(windowEnd, checkpoints[order + 1]?.at ?? end);
    return { at, fogStart: Math.min(windowStart, fogEnd), fogEnd };
  });
  const summaries = messages.flatMap((message, at) => {
    // A summary doesn't cover its retained tail. Where the log lacks what it does cover, the packet is made from it.
    const covered = at - (message.compaction?.retainedBefore ?? 0);
    return summaryIn(message) === "" ? [] : [{ message: at, cut: covered > firstSpoken ? covered : at + 1 }];
  });
  const modelCalls = steps
    .map(({ message }) => message)
    .filter((at) => at > firstSpoken && messages[at - 1]?.role !== "assistant");

  return {
    format,
    isRequest: request !== undefined,
    totals,
    sizes: sizesAreReported ? reported : countedSizes(messages, totals),
    sizesAreReported,
    cuts: [...new Set([...modelCalls, ...summaries.map(({ cut }) => cut), end])].sort((a, b) => a - b),
    compactions,
    failedSteps: steps.filter(({ erred }) => erred).map(({ message }) => message),
    summaries,
  };
}
