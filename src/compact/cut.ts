import { PACKET_OVERHEAD } from "./cost.ts";
import type { History } from "./history.ts";
import type { Scale } from "./scale.ts";
import { type Boundary, holdsResult, type Steps } from "./steps.ts";

/** Below this a packet is little more than its frame. */
export const SMALLEST_PACKET = 64;
/** Below this a result is little more than the mark that says what was cut. */
const SMALLEST_RESULT = 96;

/** One move of the cut, as plain data. It depends only on the messages before `at`. */
export interface Crossing {
  /** The length of the history in the request that moved the cut. */
  readonly at: number;
  /** The first message kept word for word. It equals `at` where the packet stands for everything. */
  readonly cut: number;
  /** Bound thinking before this message was made for a prefix that no longer exists, and goes. */
  readonly thinkingFrom: number;
  readonly packetTokens: number;
  /** The most that the messages from `cut` to `at`, and those carried over the cut, cost once rewritten. */
  readonly keptTokens: number;
  /** The results that are too large, and what each may cost. */
  readonly shortened: readonly { readonly message: number; readonly part: number; readonly tokens: number }[];
}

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

interface Result {
  readonly message: number;
  readonly part: number;
  readonly tokens: number;
}

/** Finds the cut that keeps the most steps. Where none fits, it gives the least room in which one would. */
export function chooseCut(situation: Situation): Crossing | { readonly neededRoom: number } {
  const { history, scale, steps, room, allowance, earliestCut } = situation;
  const at = steps.end;
  // With manual thinking the provider demands that of the turn in progress.
  const thinkingFrom = steps.thinksManually ? steps.turnStart : at;
  const weigh = ({ index, carriedTokens }: Boundary, limit?: number): number =>
    carriedTokens + scale.weigh(index, at, thinkingFrom, limit);
  function crossing(cut: number, keptTokens: number, shortened: readonly Result[] = []): Crossing {
    const packetTokens = Math.min(allowance, room - keptTokens);
    return { at, cut, thinkingFrom, packetTokens, keptTokens, shortened };
  }

  const usualRoom = room - allowance;
  const fitting = oldestAllowed(steps, (next) => next.index >= earliestCut && weigh(next, usualRoom) <= usualRoom);
  if (fitting) return crossing(fitting.index, weigh(fitting));

  // Not even the newest step fits beside a whole packet. What follows gives up ever more.
  const canFold = mayFold(situation) && steps.carriedTokens <= room - SMALLEST_PACKET;
  const newest = steps.boundaries.at(-1)?.opening;
  if (!newest || newest.index < earliestCut) {
    if (canFold) return crossing(at, steps.carriedTokens);
    return { neededRoom: scale.weigh(history.leading, at) - PACKET_OVERHEAD };
  }
  const whole = weigh(newest);
  if (whole <= room - Math.max(SMALLEST_PACKET, allowance / 4)) return crossing(newest.index, whole);

  const results = newestResults(situation, newest.index);
  const rest = whole - sum(results, Number.POSITIVE_INFINITY);
  const least = rest + sum(results, SMALLEST_RESULT);
  if (least > usualRoom && canFold) return crossing(at, steps.carriedTokens);
  if (least > room - SMALLEST_PACKET) return { neededRoom: least + SMALLEST_PACKET };
  const tokens = Math.max(SMALLEST_RESULT, fairShare(results, usualRoom - rest));
  const shortened = results.filter((result) => result.tokens > tokens).map((result) => ({ ...result, tokens }));
  return crossing(newest.index, rest + sum(results, tokens), shortened);
}

/** A binary search, since every boundary after one that fits does too. */
function oldestAllowed({ boundaries, turnStart }: Steps, fits: (boundary: Boundary) => boolean): Boundary | undefined {
  let low = 0;
  let high = boundaries.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (fits(boundaries[middle] as Boundary)) high = middle;
    else low = middle + 1;
  }
  const oldest = boundaries[low];
  if (!oldest || oldest.index < turnStart) return oldest;
  // Inside the turn in progress, manual thinking rules out the steps that don't open with any.
  if ((boundaries.at(-1)?.opening?.index ?? -1) < oldest.index) return undefined;
  while (boundaries[low]?.opening !== boundaries[low]) low++;
  return boundaries[low];
}

/**
 * Arguments are never cut, so a finished step with huge ones can only be folded into the packet. That is not
 * done where it would take the user's newest words with it, or text that the model has just recalled.
 */
function mayFold({ history: { messages }, steps }: Situation): boolean {
  const unread = messages.slice(steps.resultsStart, steps.end);
  const mayGo = unread.every((message) =>
    message.role === "system"
      ? message.parts.every(({ type }) => type === "text")
      : holdsResult(message) && message.parts.every((part) => part.type !== "text" && !steps.recalled.has(part)),
  );
  return mayGo && unread.some(holdsResult) && !steps.thinksManually;
}

function newestResults({ history, scale, steps }: Situation, cut: number): Result[] {
  const results: Result[] = [];
  for (let message = Math.max(cut, steps.resultsStart); message < steps.end; message++) {
    const costs = scale.cost(message).parts;
    for (const [part, content] of history.messages[message]?.parts.entries() ?? [])
      if (content.type === "result" && !steps.recalled.has(content))
        results.push({ message, part, tokens: costs[part] ?? 0 });
  }
  return results;
}

function sum(results: readonly Result[], cap: number): number {
  return results.reduce((total, { tokens }) => total + Math.min(tokens, cap), 0);
}

/** The highest cap under which the results fit together, so that small ones stay whole. */
function fairShare(results: readonly Result[], room: number): number {
  const sizes = results.map(({ tokens }) => tokens).sort((a, b) => a - b);
  let left = room;
  for (const [at, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return share;
    left -= size;
  }
  return room;
}
