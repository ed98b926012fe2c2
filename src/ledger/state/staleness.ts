import { rewritesFiles } from "../shell/checks.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { hasFlag, setOf } from "../shell/words.ts";
import { runsWritingScript } from "../shell/writes.ts";
import { type Action, tookEffect } from "../tools/action.ts";
import { holdsProse, isScratch } from "./file-kinds.ts";

const SWAPPING_VERBS = setOf("checkout switch restore stash pull merge rebase cherry-pick revert apply");

/** A call that changed files, wherever they lie: a check may depend on a linked library, or on a setting. */
export interface Change {
  readonly written: readonly string[];
  /** Its commands that change files without naming them. */
  readonly sweeping: readonly ShellEffect[];
}

export interface Staleness {
  /** The calls that have changed files since, and how many of them were git's alone, with the newest one's verb. */
  readonly editsSince: number;
  readonly gitSince: { readonly count: number; readonly verb: string } | undefined;
  readonly onlyDocsSince: boolean;
}

/** Whether git put other contents into the work tree, which outdates a check as an edit does. */
export function swapsFiles(effect: ShellEffect): boolean {
  if (effect.type !== "git") return false;
  if (effect.verb === "reset") return effect.words.includes("--hard");
  return SWAPPING_VERBS.has(effect.verb) && !hasFlag(effect.words, "-b", "-c", "--staged", "drop", "clear");
}

export function changedPaths(action: Action): string[] {
  return action.writes.length > 0 && tookEffect(action)
    ? action.writes.map(({ path }) => path).filter((path) => !isScratch(path))
    : [];
}

/** @param cancelled Its commands that others have undone. */
export function changeBy(action: Action, cancelled: ReadonlySet<ShellEffect> | undefined): Change | undefined {
  const written = changedPaths(action);
  // A fixer exits with an error over what it couldn't fix.
  const sweeping = action.effects.filter(
    (effect) =>
      ((action.outcome === "ok" && (swapsFiles(effect) || runsWritingScript(effect))) || rewritesFiles(effect)) &&
      !cancelled?.has(effect),
  );
  return written.length + sweeping.length > 0 ? { written, sweeping } : undefined;
}

/** @param changes Newest first. */
export function stalenessAfter(changes: readonly Change[]): Staleness {
  const verbs = changes.flatMap(({ written, sweeping }) => {
    const last = sweeping.at(-1);
    return written.length === 0 && last?.type === "git" ? last.verb : [];
  });
  return {
    editsSince: changes.length,
    gitSince: verbs[0] === undefined ? undefined : { count: verbs.length, verb: verbs[0] },
    onlyDocsSince: changes.every(({ written, sweeping }) => sweeping.length === 0 && written.every(holdsProse)),
  };
}
