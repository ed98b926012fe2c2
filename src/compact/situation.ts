import { splitVoices } from "../ledger/voice/split-voices.ts";
import type { RequestMessage } from "../transcript/requests/format.ts";
import { type History, rewritableResults } from "./history.ts";
import type { Scale } from "./scale.ts";
import { type Boundary, holdsResult, type Steps } from "./steps.ts";

/** A request that needs a cut. This file says what its newest step can give up. */
export interface Situation {
  readonly history: History;
  readonly scale: Scale;
  /** Walked up to the end of the request in question. */
  readonly steps: Steps;
  /** Tokens for the packet and the kept steps together, and the packet's usual share of them. */
  readonly room: number;
  readonly allowance: number;
  /** The cut never moves back. */
  readonly earliestCut: number;
}

export interface Result {
  readonly message: number;
  readonly part: number;
  readonly tokens: number;
}

function unreadMessages({ history, steps }: Situation): readonly RequestMessage[] {
  return history.messages.slice(steps.resultsStart, steps.end);
}

/**
 * The step whose results the model has yet to read, where a user message follows them. Some hosts add one after
 * every result, so a cut at that message would hide a large result however often the model asked for it.
 */
export function stepBeforeUser(situation: Situation): Boundary | undefined {
  const { steps, earliestCut } = situation;
  if (steps.turnStart < steps.resultsStart || !unreadMessages(situation).some(holdsResult)) return undefined;
  const step = steps.boundaries.findLast(({ index }) => index < steps.resultsStart);
  return step && step.index >= earliestCut ? step : undefined;
}

export function holdsRecalled(situation: Situation): boolean {
  return unreadMessages(situation).some(({ parts }) => parts.some((part) => situation.steps.recalled.has(part)));
}

/**
 * Arguments are never cut, so a finished step with huge ones can only be folded into the packet. That is not
 * done where it would take the user's newest words with it, or text that the model has just recalled.
 */
export function mayFold(situation: Situation): boolean {
  const unread = unreadMessages(situation);
  const mayGo = unread.every((message) =>
    message.role === "system"
      ? message.parts.every(({ type }) => type === "text")
      : holdsResult(message) && message.parts.every((part) => part.type !== "text" || isNotice(part.text)),
  );
  return mayGo && unread.some(holdsResult) && !holdsRecalled(situation) && !situation.steps.thinksManually;
}

/** Whether the text is only the harness's bookkeeping, such as a reminder beside a result. */
function isNotice(text: string): boolean {
  return splitVoices({ type: "text", text }).every(({ form }) => form === "notice");
}

export function newestResults({ history, scale, steps }: Situation, cut: number): Result[] {
  const results: Result[] = [];
  for (let message = Math.max(cut, steps.resultsStart); message < steps.end; message++) {
    const costs = scale.cost(message).parts;
    const rewritable = rewritableResults(history, message);
    for (const [part, content] of history.messages[message]?.parts.entries() ?? [])
      if (content.type === "result" && rewritable.has(content.text) && !steps.recalled.has(content))
        results.push({ message, part, tokens: costs[part] ?? 0 });
  }
  return results;
}
