import { rewritesFiles } from "../shell/checks.ts";
import { isSamePipe, looksAround, type ShellEffect } from "../shell/effect.ts";
import { CREATING, readGit } from "../shell/git.ts";
import { leavesBranch } from "../shell/outside.ts";
import { unnamedWrites } from "../shell/unnamed-writes.ts";
import { hasFlag, operands, setOf } from "../shell/words.ts";
import { type Action, afterLastCheck, hidesCalls, outputText, tookEffect } from "../tools/action.ts";
import { holdsProse, isScratch } from "./file-kinds.ts";

const SWAPPING_VERBS = setOf("checkout switch restore stash pull merge rebase cherry-pick revert apply");
const CONFLICT = /^CONFLICT \(/m;
const COMPLAINT = /^(?:error|fatal): /m;
const SWAPPED = /^(?:Fast-forward|Switched to |Merge made by |Successfully rebased)/m;
/** What a pattern matches there is a copy or a build's own. */
const APART = /^\/tmp\/|(?:^|\/)(?:dist|build|out|target|coverage|node_modules|tmp)\//;

/** Any change counts, wherever it lies: a check may depend on a linked library, or on a setting. */
export interface Staleness {
  /** The calls that have changed files since, and how many of them were git's alone, with the newest one's verb. */
  readonly editsSince: number;
  readonly gitSince: { readonly count: number; readonly verb: string } | undefined;
  /** How many of them were scripts, which may have changed nothing. */
  readonly scriptsSince: number;
  readonly onlyDocsSince: boolean;
}

export const UNCHANGED: Staleness = { editsSince: 0, gitSince: undefined, scriptsSince: 0, onlyDocsSince: true };

/** Whether git put other contents into the work tree, which outdates a check as an edit does. */
export function swapsFiles(effect: ShellEffect): boolean {
  if (effect.type !== "git") return leavesBranch(effect);
  const { verb, words } = readGit(effect.words);
  if (verb === "reset") return words.includes("--hard");
  // A new branch has the same files, unless it starts elsewhere.
  if ((verb === "checkout" || verb === "switch") && hasFlag(words, ...CREATING))
    return (
      (verb === "switch" && hasFlag(words, "--orphan")) ||
      operands(words, CREATING).some((start) => start !== "HEAD" && start !== "@")
    );
  return SWAPPING_VERBS.has(verb) && !hasFlag(words, "--staged", "drop", "clear");
}

/** The staleness of a check that ran before git swapped the files. */
function beforeSwap({ editsSince, gitSince, scriptsSince }: Staleness, verb: string): Staleness {
  const since = { count: (gitSince?.count ?? 0) + 1, verb: gitSince?.verb ?? verb };
  return { editsSince: editsSince + 1, gitSince: since, scriptsSince, onlyDocsSince: false };
}

export function changedPaths(action: Action): string[] {
  return action.writes.length > 0 && tookEffect(action)
    ? action.writes.map(({ path }) => path).filter((path) => !isScratch(path))
    : [];
}

function editsUnnamed(effect: ShellEffect): boolean {
  return rewritesFiles(effect) || unnamedWrites(effect).some((pattern) => !isScratch(pattern) && !APART.test(pattern));
}

function changesUnnamed(effect: ShellEffect): boolean {
  return swapsFiles(effect) || editsUnnamed(effect);
}

/** Whether a command may have done its work, though its line failed or was cut off. */
function ranBeforeFailure(action: Action, effect: ShellEffect): boolean {
  const { effects, outcome } = action;
  if (outcome !== "failed" && outcome !== "interrupted") return false;
  const output = effect.type === "git" ? outputText(action) : "";
  if (CONFLICT.test(output)) return true;
  if (COMPLAINT.test(output) && !SWAPPED.test(output)) return false;
  const at = effects.indexOf(effect);
  const isGuarded = effect.joiner === "&&" && effects.slice(0, at).some(({ type }) => type === "check");
  // A fixer exits with an error over what it couldn't fix.
  return !isGuarded && (rewritesFiles(effect) || !effects.slice(at + 1).every(looksAround));
}

/** Whether a command changed files that it doesn't name. */
function sweeps(action: Action, effect: ShellEffect): boolean {
  return changesUnnamed(effect) && (action.outcome === "ok" || ranBeforeFailure(action, effect));
}

/** Whether a call may have changed files, other than by git. */
export function mayEdit(action: Action): boolean {
  const edits = (effect: ShellEffect): boolean => !swapsFiles(effect) && sweeps(action, effect);
  return changedPaths(action).length > 0 || hidesCalls(action) || action.effects.some(edits);
}

function beforeChange(after: Staleness, written: readonly string[], sweeping: ShellEffect | undefined): Staleness {
  if (written.length === 0 && !sweeping) return after;
  if (written.length === 0 && sweeping && swapsFiles(sweeping))
    return beforeSwap(after, sweeping.type === "git" ? sweeping.verb : "checkout");
  const { editsSince, gitSince, scriptsSince, onlyDocsSince } = after;
  return {
    editsSince: editsSince + 1,
    gitSince,
    scriptsSince,
    onlyDocsSince: onlyDocsSince && !sweeping && written.every(holdsProse),
  };
}

/** A call's commands that changed nothing, or that others have undone. */
type Cancelled = ReadonlySet<ShellEffect> | undefined;

/** The staleness of a check that ran before this call, given that of one that ran after it. */
export function stalenessBefore(action: Action, after: Staleness, cancelled: Cancelled): Staleness {
  const { editsSince, gitSince, scriptsSince } = after;
  if (hidesCalls(action))
    return { editsSince: editsSince + 1, gitSince, scriptsSince: scriptsSince + 1, onlyDocsSince: false };
  const sweeping = action.effects.findLast((effect) => sweeps(action, effect) && !cancelled?.has(effect));
  return beforeChange(after, changedPaths(action), sweeping);
}

/** The same for the call's own checks, whose line may go on to undo what they tested. */
export function stalenessWithin(action: Action, after: Staleness, cancelled: Cancelled): Staleness {
  const last = action.checks.at(-1) as ShellEffect;
  const hasRun = (effect: ShellEffect): boolean =>
    !isSamePipe(last, effect) && (action.outcome === "ok" || effect.joiner === ";");
  const later = afterLastCheck(action).filter(hasRun);
  // What a line removes after its check is what the check has left behind.
  const written = later.flatMap((effect) =>
    effect.type === "write" && effect.change !== "deleted" && !isScratch(effect.path) ? effect.path : [],
  );
  return beforeChange(
    after,
    written,
    later.findLast((effect) => changesUnnamed(effect) && !cancelled?.has(effect)),
  );
}
