import { linesOf } from "../../span.ts";
import { type LedgerEvent, textOf } from "../event.ts";
import { type Action, isCheck, onlyLooks, tookEffect } from "../tools/action.ts";
import type { OutputEvents } from "./output-events.ts";

/** A command that failed as a command, and the variant of it that then worked. */
export interface DeadEnd {
  readonly failed: Action;
  readonly error: LedgerEvent;
  readonly workaround: Action | undefined;
}

const ATTEMPTS_CONSIDERED = 5;
const MOST_DEAD_ENDS = 12;
/** The command itself is wrong here, whatever the state of the code. */
const MISUSE =
  /(?<!directory |file )not found|unknown (?:option|flag|command|argument)|unrecognized|invalid option|missing script|permission denied|not permitted|not recognized/i;

const COMPLAINT = /\b(?:error|fatal|failed|bug:|cannot|could not|denied|invalid|unknown|not found|requires?|no such)/i;

function wordsOf({ effects }: Action): Set<string> {
  return new Set(effects.flatMap(({ type, words }) => (type === "cd" ? [] : words.slice(0, 40))));
}

function resembles(failed: Action, attempt: Action): boolean {
  if (attempt.writes.length > failed.writes.length) return false;
  const category = ({ effects }: Action): unknown => effects.find((effect) => effect.type === "check")?.category;
  // Another way to run the same kind of check may share no word, but a pipeline that probes something is no such way.
  if (isCheck(failed) && category(failed) === category(attempt) && !/[|\n]/.test(failed.target + attempt.target))
    return true;
  const before = wordsOf(failed);
  const after = wordsOf(attempt);
  return [...before].filter((word) => after.has(word)).length * 2 >= Math.max(before.size, after.size, 1);
}

/** Once a file has changed, a later success no longer shows that the command was at fault. */
function workaroundAmong(failed: Action, attempts: readonly Action[]): Action | undefined {
  for (const attempt of attempts) {
    if (attempt.role !== "run" && attempt.writes.length > 0 && tookEffect(attempt)) return undefined;
    if (attempt.role === "run" && attempt.outcome === "ok" && resembles(failed, attempt)) return attempt;
  }
  return undefined;
}

/** The line that says what went wrong. Without one, a dead end teaches nothing. */
function errorOf(action: Action, outputs: OutputEvents): LedgerEvent | undefined {
  const output = action.outputs.at(-1);
  const named = outputs.findings(action).failures[0]?.[0];
  if (named || !output) return named;
  const { text } = output.origin;
  const lines = linesOf(text, { start: output.body.start, end: Math.min(output.body.end, output.body.start + 4000) });
  const line = lines.length === 1 ? lines[0] : lines.find(({ start, end }) => COMPLAINT.test(text.slice(start, end)));
  return line && outputs.line(action, output, line);
}

/** Newest first. */
export function readDeadEnds(actions: readonly Action[], outputs: OutputEvents): DeadEnd[] {
  const deadEnds: DeadEnd[] = [];
  const settled = new Set<string>();
  for (let at = actions.length - 1; at >= 0 && deadEnds.length < MOST_DEAD_ENDS; at--) {
    const failed = actions[at] as Action;
    if (failed.role !== "run" || settled.has(failed.target)) continue;
    if (failed.outcome === "ok" || failed.outcome === "failed") settled.add(failed.target);
    if (failed.outcome !== "failed" || onlyLooks(failed)) continue;

    const workaround = workaroundAmong(failed, actions.slice(at + 1, at + 1 + ATTEMPTS_CONSIDERED));
    const error = errorOf(failed, outputs);
    if (!error || settled.has(textOf(error))) continue;
    const misused = MISUSE.test(error.origin.text.slice(error.start, Math.min(error.end, error.start + 300)));
    // A narrower test that passes is no way round a wider one that fails.
    const testsFailed = isCheck(failed) && !misused && outputs.findings(failed).verdict === "failed";
    if (testsFailed || !(workaround || misused)) continue;
    deadEnds.push({ failed, error, workaround });
    settled.add(textOf(error));
  }
  return deadEnds;
}
