import { NoteSchedule } from "../../compact/note.ts";
import { asNumber, asRecord } from "../../transcript/json.ts";
import { isAnswerShort } from "../../transcript/requests/answer-room.ts";

/** OpenCode keeps room for the answer, but no more than these, beside a whole window or a limit on the input. */
const LONGEST_ANSWER = 32_000;
const LONGEST_RESERVE = 20_000;

/** OpenCode 2 leaves a share of the window free, and at least so many tokens of a window that has twice as many. */
const FREE_SHARE = 0.15;
const LEAST_FREE = 16_000;
/** It also counts the newest results, which no stored usage does. */
const SHARE_BEFORE_RESULTS = 0.95;

/** A message since the last compaction. */
export interface Turn {
  readonly role: unknown;
  /** The usage that OpenCode stored with a reply. */
  readonly tokens?: unknown;
}

/**
 * How many tokens OpenCode 1 lets a conversation reach, from a model's `limit`. It is 0, which asks for no note, where
 * that is unknown or a note would crowd out the answer.
 */
export function noteTrigger(limit: unknown): number {
  const [context = 0, input, output] = sizesIn(limit);
  if (isAnswerShort(output, [])) return 0;
  const answer = Math.min(output || LONGEST_ANSWER, LONGEST_ANSWER);
  return Math.max(0, input ? input - Math.min(answer, LONGEST_RESERVE) : context - answer);
}

/** Likewise for OpenCode 2, whose limit doesn't depend on the answer's length. */
export function version2NoteTrigger(limit: unknown): number {
  const [context = 0, input, output] = sizesIn(limit);
  if (isAnswerShort(output, [])) return 0;
  const window = Math.min(input || context, context || input || 0);
  const free = Math.max(window * FREE_SHARE, window >= 2 * LEAST_FREE ? LEAST_FREE : 0);
  return (window - free) * SHARE_BEFORE_RESULTS;
}

function sizesIn(limit: unknown): (number | undefined)[] {
  return ["context", "input", "output"].map((key) => asNumber(asRecord(limit)[key]));
}

function usedTokens(tokens: unknown): number {
  const { input, output, cache } = asRecord(tokens);
  return [input, output, asRecord(cache).read, asRecord(cache).write].reduce<number>(
    (sum, each) => sum + (asNumber(each) ?? 0),
    0,
  );
}

/**
 * Where the request for a note stands among the turns, last place first, so that inserting one moves no other.
 * It follows from the stored usage alone, so each request extends the one before.
 */
export function notePlaces(turns: readonly Turn[], trigger: number): number[] {
  const schedule = new NoteSchedule(trigger / 2, trigger);
  const places: number[] = [];
  let used = 0;
  for (const [at, { role, tokens }] of turns.entries()) {
    if (role === "assistant") used = usedTokens(tokens) || used;
    const endsRequest = at + 1 === turns.length || turns[at + 1]?.role === "assistant";
    if (endsRequest && used > 0 && trigger > 0 && schedule.isDue(used, role === "user")) places.unshift(at + 1);
  }
  return places;
}
