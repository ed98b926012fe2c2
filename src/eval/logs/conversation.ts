import { messageCost } from "../../compact/cost.ts";
import { DEFAULT_WINDOW_STEPS } from "../../fog/sightings.ts";
import { readSteps, type Step } from "../../fog/steps.ts";
import { readTranscript } from "../../input/read.ts";
import { originsOf } from "../../ledger/origin.ts";
import { readActions } from "../../ledger/tools/actions.ts";
import type { Message, Transcript } from "../../transcript/transcript.ts";
import { type Case, type Conversation, historyBefore } from "../case.ts";
import { renderMessages } from "../methods/render.ts";
import type { Bench } from "../options.ts";
import { type LabelledFact, parseFacts } from "./facts.ts";
import { Needs } from "./needs.ts";

/** A cut is a test only where most of the history has to go. */
const LEAST_OVERFLOW = 3;
/** Below this a harness's summary is a placeholder, and no method could be held to its size. */
const SMALLEST_SUMMARY = 256;

export interface Log {
  readonly name: string;
  /** A request, a message array, the text of a log, or the result of `readLog`. */
  readonly input: unknown;
  /** The project or the person that it comes from. By default, the name of the agent's working directory. */
  readonly source?: string;
  /** What is needed at the log's first compaction, or at its end if it has none. */
  readonly facts?: readonly LabelledFact[];
}

type Cut = Omit<Case, "id" | "history"> & { readonly at: number };

function evenly<Item>(items: readonly Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / count)] as Item);
}

/** Cuts before a step, a window apart so that no need counts twice. */
function neededCuts(messages: readonly Message[], steps: readonly Step[], needs: Needs, bench: Bench): Cut[] {
  const { logBudget: budget, cuts: most } = bench.settings;
  let [start, tokens] = [0, 0];
  for (; start < messages.length && tokens < budget * LEAST_OVERFLOW; start++) {
    const message = messages[start] as Message;
    if (message.role !== "system") tokens += messageCost(message, bench.count).lean;
  }
  const cuts: Cut[] = [];
  for (let step = 0; step < steps.length; step++) {
    const at = (steps[step] as Step).message;
    const needed = at >= start ? needs.at(at) : undefined;
    if (!needed) continue;
    cuts.push({ suite: "needs", at, budget, ...needed });
    step += DEFAULT_WINDOW_STEPS - 1;
  }
  return evenly(cuts, most);
}

/** The summary at a log's own compaction, with the tail that the harness kept beside it. */
function summaryAt(
  messages: readonly Message[],
  at: number,
  bench: Bench,
): Pick<Cut, "ownSummary" | "budget"> | undefined {
  const { compaction, parts = [] } = messages[at] ?? {};
  const summary = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
  if (!compaction || bench.count(summary) < SMALLEST_SUMMARY) return undefined;
  const before = messages.slice(Math.max(0, at - (compaction.retainedBefore ?? 0)), at);
  const after = messages.slice(at + 1, at + 1 + (compaction.retainedAfter ?? 0));
  const ownSummary = [summary, ...renderMessages(before.concat(after))].join("\n");
  return { ownSummary, budget: bench.count(ownSummary) };
}

function summaryCuts(messages: readonly Message[], needs: Needs, bench: Bench): Cut[] {
  return messages.flatMap(({ compaction }, at): Cut[] => {
    const summary = compaction && summaryAt(messages, at, bench);
    const needed = summary && needs.at(at, at + 1 + (compaction.retainedAfter ?? 0));
    return needed ? [{ suite: "needs-at-summary", at, ...summary, ...needed }] : [];
  });
}

function labelledCuts({ messages }: Transcript, log: Log, bench: Bench): Cut[] {
  const facts = parseFacts(log.facts ?? []);
  if (facts.length === 0) return [];
  const first = messages.findIndex(({ compaction }) => compaction);
  const at = first < 0 ? messages.length : first;
  const summary = summaryAt(messages, at, bench);
  const cut: Cut = { suite: "facts", at, facts, budget: bench.settings.logBudget };
  return summary ? [cut, { ...cut, suite: "facts-at-summary", ...summary }] : [cut];
}

export function logConversation(log: Log, bench: Bench): Conversation {
  const transcript = readTranscript(log.input);
  const { messages } = transcript;
  const steps = readSteps(transcript);
  const actions = readActions(originsOf(messages), bench.options);
  const needs = new Needs(messages, steps, actions.all);
  const cuts = [
    neededCuts(messages, steps, needs, bench),
    labelledCuts(transcript, log, bench),
    summaryCuts(messages, needs, bench),
  ].flat();
  return {
    name: log.name,
    group: log.source ?? actions.directory?.split(/[\\/]/).findLast(Boolean) ?? "unknown",
    isFixture: false,
    transcript,
    cases: cuts.map(({ at, ...cut }) => ({ ...cut, id: `${log.name}@${at}`, history: historyBefore(transcript, at) })),
    trigger: bench.settings.trigger,
  };
}
