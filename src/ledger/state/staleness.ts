import { rewritesFiles } from "../shell/checks.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { CREATING, readGit } from "../shell/git.ts";
import { leavesBranch } from "../shell/outside.ts";
import { hasFlag, operands, setOf } from "../shell/words.ts";
import { runsWritingScript } from "../shell/writes.ts";
import { type Action, hidesCalls, tookEffect } from "../tools/action.ts";
import { holdsProse, isScratch } from "./file-kinds.ts";

const SWAPPING_VERBS = setOf("checkout switch restore stash pull merge rebase cherry-pick revert apply");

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

/**
 * The staleness of a check that ran before this call, given that of one that ran after it.
 * @param cancelled Its commands that changed nothing, or that others have undone.
 */
export function stalenessBefore(action: Action, after: Staleness, cancelled?: ReadonlySet<ShellEffect>): Staleness {
  const { editsSince, gitSince, scriptsSince, onlyDocsSince } = after;
  if (hidesCalls(action))
    return { editsSince: editsSince + 1, gitSince, scriptsSince: scriptsSince + 1, onlyDocsSince: false };
  const written = changedPaths(action);
  // A fixer exits with an error over what it couldn't fix.
  const sweeping = action.effects.findLast(
    (effect) =>
      ((action.outcome === "ok" && (swapsFiles(effect) || runsWritingScript(effect))) || rewritesFiles(effect)) &&
      !cancelled?.has(effect),
  );
  if (written.length === 0 && !sweeping) return after;
  if (written.length === 0 && sweeping && swapsFiles(sweeping))
    return beforeSwap(after, sweeping.type === "git" ? sweeping.verb : "checkout");
  return {
    editsSince: editsSince + 1,
    gitSince,
    scriptsSince,
    onlyDocsSince: onlyDocsSince && !sweeping && written.every(holdsProse),
  };
}
