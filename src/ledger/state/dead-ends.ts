import { type LedgerEvent, textOf } from "../event.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { hasFlag } from "../shell/words.ts";
import { type Action, isCheck, onlyLooks, tookEffect } from "../tools/action.ts";
import type { OutputEvents } from "./output-events.ts";
import { isMisused, succeeded, verdictOf } from "./verdict.ts";

/** A command that failed as a command, and the variant of it that then worked. */
export interface DeadEnd {
  readonly failed: Action;
  readonly error: LedgerEvent;
  readonly workaround: Action | undefined;
  /** The workaround switched off what had refused. That it was allowed once says nothing of the next time. */
  readonly isOverride: boolean;
}

const ATTEMPTS_CONSIDERED = 5;
const MOST_DEAD_ENDS = 12;
const OVERRIDES = /^(?:--(?:no-verify|admin|insecure|no-gpg-sign)|HUSKY=0|SKIP=.+|core\.hooksPath=.*)$/;
const MISSING_PROGRAM =
  /command not found: (\S+)|(?<![\w.+-])([\w.+-]+)(?:: (?:command )?not found|' is not recognized)/;
/** With no runner or setting before it. */
const BARE_PROGRAM = /^(?:cd \S+ && )?([\w.+-]+)(?: |$)/;

const acting = ({ effects }: Action): ShellEffect[] =>
  effects.filter(({ type }) => type !== "cd" && type !== "inspect");

/** A program that is written into the command fails by its own bugs, which say nothing of the command. */
function holdsProgram(action: Action): boolean {
  return acting(action).some(({ type, words, input }) =>
    type === "write"
      ? input !== undefined
      : type === "other" && (input !== undefined || hasFlag(words.slice(0, 4), "-c", "-e", "--eval", "-p")),
  );
}

/** Whether the attempt set out to do the same thing. */
function resembles(failed: Action, attempt: Action): boolean {
  if (new Set(attempt.writes.map(({ path }) => path)).size > failed.writes.length) return false;
  const category = ({ effects }: Action): unknown => effects.find((effect) => effect.type === "check")?.category;
  // Another way to run the same kind of check may share no word.
  if (isCheck(failed) && category(failed) === category(attempt) && !/[|\n]/.test(failed.target)) return true;
  const [before, after] = [failed, attempt].map(
    (action) => new Set(acting(action).flatMap(({ words }) => words.slice(0, 40))),
  ) as [Set<string>, Set<string>];
  const subcommands =
    acting(failed)[0]
      ?.words.slice(1, 3)
      .filter((word) => /^[a-z]+$/.test(word)) ?? [];
  // To leave out the files that it failed on is no way round.
  const dropped = [...before].filter((word) => !after.has(word));
  if (
    after.size + dropped.length === before.size &&
    dropped.length > 0 &&
    dropped.every((word) => /^[^-].*[./]/.test(word))
  )
    return false;
  const shared = [...before].filter((word) => after.has(word)).length;
  return subcommands.every((word) => after.has(word)) && shared * 2 >= Math.max(before.size, after.size, 1);
}

function overrides({ effects, target }: Action): boolean {
  const forces = (effect: ShellEffect): boolean =>
    effect.type === "git" &&
    effect.words.some((word) =>
      effect.verb === "commit" ? word === "-n" : effect.verb === "push" && /^(?:-f$|--force)/.test(word),
    );
  return effects.some(forces) || target.split(/\s+/).some((word) => OVERRIDES.test(word));
}

function ranToEnd({ role, outcome }: Action): boolean {
  return role === "run" && outcome === "ok";
}

/** Of one that ran to its end: whether its output agrees. */
function worked(action: Action, outputs: OutputEvents): boolean {
  const findings = outputs.findings(action);
  return isCheck(action)
    ? verdictOf(action, findings) === "passed"
    : succeeded(action) && findings.verdict !== "failed";
}

/** Tells whether an error names a program as missing that has run since the call with this sequence. */
export function cureTest(
  actions: readonly Action[],
  outputs: OutputEvents,
): (error: string, sequence?: number) => boolean {
  let lastRuns: Map<string | undefined, Action> | undefined;
  return (error, sequence = -1) => {
    const [, after, program = after] = MISSING_PROGRAM.exec(error) ?? [];
    if (program === undefined) return false;
    lastRuns ??= new Map(actions.filter(ranToEnd).map((run) => [BARE_PROGRAM.exec(run.target)?.[1], run]));
    const run = lastRuns.get(program);
    return run !== undefined && run.call.origin.sequence > sequence && worked(run, outputs);
  };
}

/** Once a file has changed, a later success no longer shows that the command was at fault. */
function workaroundAmong(failed: Action, attempts: readonly Action[], outputs: OutputEvents): Action | undefined {
  for (const attempt of attempts) {
    if (attempt.role !== "run" && attempt.writes.length > 0 && tookEffect(attempt)) return undefined;
    if (ranToEnd(attempt) && resembles(failed, attempt) && worked(attempt, outputs)) return attempt;
  }
  return undefined;
}

/** Newest first. */
export function readDeadEnds(actions: readonly Action[], outputs: OutputEvents): DeadEnd[] {
  const deadEnds: DeadEnd[] = [];
  const isCured = cureTest(actions, outputs);
  const settled = new Set<string>();
  for (let at = actions.length - 1; at >= 0 && deadEnds.length < MOST_DEAD_ENDS; at--) {
    const failed = actions[at] as Action;
    if (failed.role !== "run" || settled.has(failed.target)) continue;
    if (failed.outcome === "ok" || failed.outcome === "failed") settled.add(failed.target);
    if (failed.outcome !== "failed" || onlyLooks(failed) || holdsProgram(failed)) continue;

    const findings = outputs.findings(failed);
    // Without the line that says what went wrong, a dead end teaches nothing.
    const error = findings.failures[0]?.[0];
    const misused = isMisused(failed, findings);
    // A narrower test that passes is no way round a wider one that fails.
    if (!error || (isCheck(failed) && !misused)) continue;
    // A guard refuses different commands in the same words.
    const lesson = `${acting(failed).find((effect) => effect.type === "git")?.verb}\n${textOf(error)}`;
    if (settled.has(lesson)) continue;
    const workaround = workaroundAmong(failed, actions.slice(at + 1, at + 1 + ATTEMPTS_CONSIDERED), outputs);
    if (!workaround && (!misused || /no such|directory not found/i.test(textOf(error)))) continue;
    const isOverride = workaround !== undefined && overrides(workaround) && !overrides(failed);
    if (workaround || !isCured(textOf(error), failed.call.origin.sequence))
      deadEnds.push({ failed, error, workaround, isOverride });
    settled.add(lesson);
  }
  return deadEnds;
}
