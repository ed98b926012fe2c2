import { relayedIn, splitVoices } from "../ledger/voice/split-voices.ts";
import { between, type Span, wholeOf } from "../span.ts";
import type { RequestPart } from "../transcript/requests/entry.ts";
import type { Message, Part, TextPart } from "../transcript/transcript.ts";
import type { Load } from "./carry.ts";
import type { History } from "./history.ts";
import type { Outline } from "./outline.ts";
import type { Place } from "./rereads.ts";
import { type Boundary, messagesBetween, type Steps } from "./steps.ts";
import type { TextResult } from "./text-results.ts";
import type { TokenSums } from "./token-sums.ts";

/** A request that needs a cut. This file says what its newest step can give up. */
export interface Situation {
  readonly history: History;
  readonly sums: TokenSums;
  /** Walked up to the end of the request in question. */
  readonly steps: Steps;
  readonly textResults: readonly TextResult[];
  readonly load: Load;
  /** Tokens for the load, the packet and the kept steps together, and the packet's usual share of them. */
  readonly room: number;
  readonly allowance: number;
  /** The cut never moves back. */
  readonly earliestCut: number;
  /** The agent asked for exactly the text of a recall, so that is shortened only where nothing else fits. */
  readonly shortensRecalled: boolean;
  readonly keepsThinking: boolean;
}

export interface Result extends Place {
  readonly tokens: number;
  /** Of a result that came as text: the stretches that may be cut, and the cost of the rest, which `tokens` leaves out. */
  readonly outputs?: readonly Span[];
  readonly fixedTokens?: number;
}

/** The messages after the newest assistant message. */
function unread({ steps }: Pick<Situation, "steps">): number[] {
  return messagesBetween(steps.resultsStart, steps.end);
}

/** The first message with turn-scoped text that the model is still shown, or else the end. No cut may pass it. */
export function firstStillShown({ history, steps }: Situation): number {
  let first = steps.end;
  const clears = ({ role }: Outline): boolean => role === "user" || role === "tool";
  for (let at = first - 1; at >= history.leading && !clears(history.outline(at)); at--)
    if (history.outline(at).role === "system" && history.message(at).parts.some(isTurnScoped)) first = at;
  return first;
}

export function isTurnScoped(part: Part): boolean {
  return part.type === "opaque" && part.isTurnScoped === true;
}

export function anyUnread(where: Pick<Situation, "history" | "steps">, test: (outline: Outline) => boolean): boolean {
  return unread(where).some((message) => test(where.history.outline(message)));
}

/**
 * The step whose results the model has yet to read, where a user message follows them. Some hosts add one after
 * every result, so a cut at that message would hide a large result however often the model asked for it.
 * Where the results are that message's text, such a cut would part them from their calls.
 */
export function stepBeforeUser(situation: Situation): Boundary | undefined {
  const { steps, textResults, earliestCut } = situation;
  const hasResults =
    anyUnread(situation, ({ holdsResult }) => holdsResult) || textResults.some(({ answersCall }) => answersCall);
  if (steps.turnStart < steps.resultsStart || !hasResults) return undefined;
  const step = steps.boundaries.findLast(({ index }) => index < steps.resultsStart);
  return step && step.index >= earliestCut ? step : undefined;
}

export function holdsRecalled(situation: Pick<Situation, "history" | "steps">): boolean {
  const { history, steps } = situation;
  return unread(situation).some((message) =>
    history.outline(message).links.some(({ part }) => steps.isRecalled(message, part)),
  );
}

/**
 * Arguments are never cut, so a finished step with huge ones can only be folded into the packet. That is not
 * done where it would take the user's newest words with it, text that the model has just recalled, or code that is
 * waiting for the results.
 */
export function mayFold(situation: Situation): boolean {
  const { history, steps } = situation;
  if (steps.thinksManually || holdsRecalled(situation) || !anyUnread(situation, ({ holdsResult }) => holdsResult))
    return false;
  if (steps.resultsStart > 0 && history.outline(steps.resultsStart - 1).links.some(({ needs }) => needs)) return false;
  return unread(situation).every((index) => {
    const { role, parts } = history.message(index);
    return (role === "system" || history.outline(index).holdsResult) && !parts.some((part) => mustStay(part, role));
  });
}

/** Anything but a result and the harness's bookkeeping. Some harnesses pass on what the user typed inside those. */
function mustStay(part: RequestPart, role: Message["role"]): boolean {
  if (part.type === "result") return relayedIn(part.text, 0).length > 0;
  if (part.type !== "text") return role === "system" && !isTurnScoped(part) && !part.carried;
  if (role === "system") return splitVoices(part, "system").some(({ form }) => form === "typed");
  return splitVoices(part).some(({ form }) => form !== "notice");
}

export function newestResults(situation: Situation, cut: number): Result[] {
  const kept = unread(situation).filter((message) => message >= cut);
  const texts = situation.textResults.filter(({ message }) => message >= cut);
  return [...resultsIn(situation, kept, cut), ...texts.map((text) => weighed(situation, text))];
}

function weighed({ history, sums }: Situation, { message, part, outputs }: TextResult): Result {
  const { text } = history.message(message).parts[part] as TextPart;
  const fixed = between(wholeOf(text), outputs).map(({ start, end }) => text.slice(start, end));
  const fixedTokens = sums.count(fixed.join(""));
  return { message, part, tokens: sums.part({ message, part }) - fixedTokens, outputs, fixedTokens };
}

/** The results that can be shortened. Others, such as a list of tools, have a fixed shape. */
export function resultsIn(situation: Situation, messages: readonly number[], cut: number): Result[] {
  const { history, sums, steps, shortensRecalled } = situation;
  return messages.flatMap((message) => {
    const rewritable = new Set<string | undefined>();
    history.format.withResults(history.entry(message), (text) => rewritable.add(text) && text);
    const files = new Set<string | undefined>();
    history.format.withFiles?.(history.entry(message), (text) => files.add(text) && text);
    return history.message(message).parts.flatMap((content, part) => {
      const isFile = content.type === "opaque" && files.has(content.text);
      if (!isFile && (content.type !== "result" || !rewritable.has(content.text))) return [];
      if (!shortensRecalled && steps.isRecalled(message, part)) return [];
      const reread = sums.rereads.get(message)?.find((each) => each.part === part && each.previous < cut);
      return { message, part, tokens: Math.max(sums.part({ message, part }), reread ? sums.part(reread.original) : 0) };
    });
  });
}
