import { NoteSchedule } from "../../compact/note.ts";
import { asNumber, asRecord } from "../../transcript/json.ts";
import { isAnswerShort } from "../../transcript/requests/answer-room.ts";

/** OpenCode keeps room for the answer, but no more than these, beside a whole window or a limit on the input. */
const LONGEST_ANSWER = 32_000;
const LONGEST_RESERVE = 20_000;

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
  const [context = 0, input, output] = ["context", "input", "output"].map((key) => asNumber(asRecord(limit)[key]));
  if (isAnswerShort(output, [])) return 0;
  const answer = Math.min(output || LONGEST_ANSWER, LONGEST_ANSWER);
  return Math.max(0, input ? input - Math.min(answer, LONGEST_RESERVE) : context - answer);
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
