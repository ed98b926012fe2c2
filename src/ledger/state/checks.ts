import { ranInFork } from "../../harnesses/claude-code.ts";
import { keepShape } from "../../shapes.ts";
import type { Span } from "../../span.ts";
import type { Origin } from "../origin.ts";
import type { Repository } from "../repository/repository.ts";
import type { CheckCategory, CheckEffect, ShellEffect } from "../shell/effect.ts";
import { resolvePath } from "../shell/paths.ts";
import { runnableSpan } from "../shell/runnable.ts";
import { type Action, hidesCalls, isCheck, madeBy, runsGit } from "../tools/action.ts";
import { firstString } from "../tools/table.ts";
import { baselineOf, findStashed, isTrial } from "./baselines.ts";
import { covers, isRemote, type Run, runsOf } from "./covers.ts";
import { checksThatRan, hasRunAgain } from "./failed-part.ts";
import type { OutputEvents } from "./output-events.ts";
import { mayEdit, type Staleness, stalenessBefore, stalenessWithin, UNCHANGED } from "./staleness.ts";
import { TaskEchoes } from "./task-echoes.ts";
import {
  type Findings,
  isMisused,
  mayHideLines,
  namesFailedTest,
  suspectedChecks,
  type Verdict,
  verdictOf,
} from "./verdict.ts";

/** Older distinct commands than these are one-off variants that nobody will run again. */
const MOST_CHECKS = 16;
/** After so many edits and other checks, a failure that nobody has looked at again says nothing of the code. */
export const LONG_AGO = 20;
/** Within so many calls of a task, its failing part is run by itself to see the error. */
const DIAGNOSING_CALLS = 3;
const READ_ONLY_HELPER = /(?:explorer?|plan|review(?:er)?|^codebase_investigator|^cli_help)$/i;
const MERGED_STREAMS = " 2>&1";
const BEFORE_HISTORY = { sequence: -1, step: 0 };

/** What no call shows, and may have changed the files: somebody else's switch of branch, or an edit that the harness noticed. */
export type UnseenChange = "switch" | "edit";

/** The latest run of a test, lint or build command. */
export interface Check extends Staleness {
  readonly action: Action;
  /** The checking part of the command line. */
  readonly command: Span;
  readonly categories: readonly CheckCategory[];
  readonly verdict: Verdict;
  readonly findings: Findings;
  /** A helper's own calls are not seen, so it may have edited. */
  readonly helperSince: boolean;
  readonly unseenSince: UnseenChange | undefined;
  /** It looks at what was pushed, so local edits don't outdate it. */
  readonly isRemote: boolean;
  /** How often its most-run check was run. A command that is run again and again is the project's own. */
  readonly runs: number;
  /** It says nothing of now: a command that covers it has run since, it was abandoned, or a push has followed. */
  readonly overtaken: boolean;
  /** A run without the agent's edits in which all of its failures were there already. It may be this very run. */
  readonly baseline: Action | undefined;
}

export interface Changes {
  /** The calls that changed files, git's among them. */
  readonly edits: number;
  /** A helper may have changed more. */
  readonly byHelper: boolean;
  readonly unseen: UnseenChange | undefined;
  readonly werePushed: boolean;
}

export function stillFails({ verdict, overtaken }: Check): boolean {
  return verdict === "failed" && !overtaken;
}

function keysOf({ checks, directory }: Action): string[] {
  return checks.map(
    ({ key, within }) => `${within === undefined ? directory : resolvePath(directory, within)}\n${key}`,
  );
}

function usesHelper({ role, outputs }: Action): boolean {
  return role === "delegate" || (role === "skill" && ranInFork(outputs[0]?.text ?? ""));
}

function mayEditUnseen(action: Action): boolean {
  if (!usesHelper(action) || action.outcome === "refused") return false;
  return !READ_ONLY_HELPER.test(firstString(action.input, ["subagent_type", "agent_type", "agent_name"]) ?? "");
}

function hasResult(action: Action, outputs: OutputEvents): boolean {
  const { outcome } = action;
  return outcome === "interrupted"
    ? namesFailedTest(outputs.findings(action))
    : outcome === "ok" || outcome === "failed";
}

/**
 * Newest first. A run is superseded once every check in it has been run again.
 * @param isWhole Whether the calls go back to the start of the work, with no summary or packet before them.
 * @param editedIn The step in which an edit by somebody else last came to light.
 */
export function readChecks(
  actions: readonly Action[],
  outputs: OutputEvents,
  isWhole: boolean,
  { switchedBefore, idleSwitches }: Pick<Repository, "switchedBefore" | "idleSwitches">,
  editedIn: number,
): { checks: Check[]; changes: Changes } {
  const unseenSince = ({ sequence, step }: Pick<Origin, "sequence" | "step">): UnseenChange | undefined =>
    switchedBefore !== undefined && sequence < switchedBefore ? "switch" : step < editedIn ? "edit" : undefined;
  const stashed = findStashed(actions);
  const isStashed = (action: Action): boolean => action.checks.every((effect) => stashed.get(action)?.has(effect));
  const cancelledIn = (action: Action): ReadonlySet<ShellEffect> | undefined =>
    stashed.get(action) ?? idleSwitches.get(action);
  const firstEdit = isWhole ? actions.findIndex((action) => mayEdit(action) || usesHelper(action)) : -1;
  const baselines = actions
    .filter((action, at) => action.checks.length > 0 && (at < firstEdit || isStashed(action)))
    .slice(-MOST_CHECKS);
  const runs = new Map<string, number>();
  for (const { checks } of actions.filter(isCheck))
    for (const { category, key } of checks) if (category !== "format") runs.set(key, (runs.get(key) ?? 0) + 1);

  const echoes = keepShape(new TaskEchoes(actions, stashed, outputs));
  const checks: Check[] = [];
  const latestRuns = new Map<string, Action>();
  const runSince: Run[] = [];
  /** By path, whether its last write deleted it without moving it. */
  const isGone = new Map<string, boolean>();
  const undecided = new Set<Action>();
  let staleness = UNCHANGED;
  let [pushedSince, helperSince] = [false, false];

  function add(action: Action, effects: readonly CheckEffect[], findings: Findings): void {
    const verdict = verdictOf(action, findings);
    const own = runsOf(action);
    const isCovered = (run: Run): boolean =>
      run.effect.category === "format" || runSince.some((later) => covers(later, run));
    const isFailureOutdated = (run: Run): boolean =>
      run.effect.category === "format" ||
      run.scope.every((path) => isGone.get(path)) ||
      hasRunAgain(run, findings, runSince) ||
      echoes.hasPassedSince(action, run.effect);
    // A failure is over once the part that failed has run again.
    const suspects = verdict === "failed" ? suspectedChecks(action, findings).filter((kind) => kind !== "format") : [];
    const telling = own.filter(
      ({ effect }) => suspects.length === 0 || suspects.some((kind) => kind === effect.category),
    );
    const { start, end } = runnableSpan(action.target, effects);
    const onlyFormats = effects.every(({ category }) => category === "format");
    const isAbandoned = verdict === "failed" && staleness.editsSince >= LONG_AGO && checks.length > 0;
    checks.push({
      action,
      command: { start, end: action.target.endsWith(MERGED_STREAMS, end) ? end - MERGED_STREAMS.length : end },
      categories: effects.map(({ category }) => category),
      verdict,
      findings,
      ...stalenessWithin(action, staleness, cancelledIn(action)),
      helperSince,
      unseenSince: unseenSince(action.call.origin),
      isRemote: effects.every(isRemote),
      overtaken: onlyFormats
        ? staleness.editsSince > 0
        : isAbandoned ||
          telling.every(verdict === "failed" ? isFailureOutdated : isCovered) ||
          (verdict === "failed" && ranWithinTask(action, effects)) ||
          (pushedSince && effects.every(isRemote)),
      baseline: verdict === "failed" ? baselineOf(action, baselines, outputs) : undefined,
      runs: Math.max(...own.map(({ effect }) => runs.get(effect.key) ?? 1)),
    });
    if (verdict) runSince.push(...own.slice(0, checksThatRan(action, findings)));
    else undecided.add(action);
  }

  /** Where the newer run gave no verdict, a pass still ends the failures that came before it. */
  function supersede(action: Action, rerun: Action): void {
    action.call.supersededBy = rerun.call;
    const verdict = undecided.has(rerun) && verdictOf(action, outputs.findings(action));
    if (verdict) undecided.delete(rerun);
    if (verdict === "passed") runSince.push(...runsOf(action));
  }

  /** A task that had just printed this command as a part of itself has since been run again, which supersedes both. */
  function ranWithinTask(action: Action, effects: readonly CheckEffect[]): boolean {
    const at = actions.lastIndexOf(action);
    const prints = ({ outputs }: Action): boolean =>
      effects.every(({ key }) => key.includes(" ") && outputs.some(({ origin }) => origin.text.includes(key)));
    return actions.slice(Math.max(0, at - DIAGNOSING_CALLS), at).some((task) => {
      const rerun = checks.find((check) => check.action === latestRuns.get(keysOf(task)[0] ?? ""));
      const isNews = rerun && (rerun.verdict !== undefined || rerun.editsSince < staleness.editsSince);
      return isNews && task.directory === action.directory && prints(task);
    });
  }

  /** A second look at the same code, through a filter that hid the verdict, leaves a failure standing. */
  function hidesFailure(rerun: Action, action: Action): boolean {
    const check = checks.at(-1);
    if (check?.action !== rerun || check.verdict || check.isRemote || check.editsSince !== staleness.editsSince)
      return false;
    return mayHideLines(rerun) && verdictOf(action, outputs.findings(action)) === "failed";
  }

  for (const action of actions.toReversed()) {
    const effects = action.checks;
    if (effects.length > 0 && !isStashed(action) && !isTrial(action) && hasResult(action, outputs)) {
      const keys = keysOf(action);
      const hasRoom = checks.length < MOST_CHECKS * (action.outcome === "failed" ? 2 : 1);
      const rerun = keys.every((key) => latestRuns.has(key)) ? latestRuns.get(keys[0] as string) : undefined;
      if (rerun && hidesFailure(rerun, action)) {
        checks.pop();
        for (const key of keys) latestRuns.set(key, action);
        add(action, effects, outputs.findings(action));
      } else if (rerun) supersede(action, rerun);
      else if (hasRoom && isMisused(action, outputs.findings(action))) continue;
      else if (hasRoom) add(action, effects, outputs.findings(action));
      const ran = rerun || !hasRoom ? keys : keys.slice(0, checksThatRan(action, outputs.findings(action)));
      for (const key of ran) if (!latestRuns.has(key)) latestRuns.set(key, action);
    }
    helperSince ||= mayEditUnseen(action);
    if (action.effects.length + action.writes.length === 0 && !hidesCalls(action)) continue;
    staleness = stalenessBefore(action, staleness, cancelledIn(action));
    const moves = action.writes.some(({ movedFrom }) => movedFrom !== undefined);
    for (const { path, change } of madeBy(action).toReversed())
      if (!isGone.has(path)) isGone.set(path, change === "deleted" && !moves);
    pushedSince ||= action.outcome === "ok" && runsGit(action, "push");
  }
  return {
    checks,
    changes: {
      edits: staleness.editsSince,
      byHelper: helperSince,
      unseen: unseenSince(BEFORE_HISTORY),
      werePushed: pushedSince,
    },
  };
}
