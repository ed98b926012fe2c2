import { type LedgerEvent, textOf } from "../event.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { hasFlag, setOf } from "../shell/words.ts";
import { type Action, afterLastCheck, runsGit } from "../tools/action.ts";
import { isScratch } from "./file-kinds.ts";
import type { OutputEvents } from "./output-events.ts";
import { swapsFiles } from "./staleness.ts";

// Checks that ran on other code than the agent's present one.

/** Times, line numbers and addresses move from run to run. */
const VARYING = /[([ ][\d.]+ ?m?s[)\]]?$|[:(]\d+(?:[:,]\d+)?\)?|\bline \d+|\[ *\d+%\]|\b0x[\da-f]+/g;
const RESTORING = setOf("checkout switch restore");

/** A stash and its pop cancel out. The checks between them ran without the agent's edits. */
export function findStashed(actions: readonly Action[]): Map<Action, Set<ShellEffect>> {
  const stashed = new Map<Action, Set<ShellEffect>>();
  let since: { action: Action; effect: ShellEffect }[] | undefined;
  for (const action of actions) {
    if (action.outcome === "refused" || !(since || runsGit(action, "stash"))) continue;
    for (const effect of action.effects) {
      if (effect.type === "check" || effect.words.includes("stash")) since?.push({ action, effect });
      if (effect.type !== "git" || effect.verb !== "stash" || !swapsFiles(effect)) continue;
      const restores = hasFlag(effect.words, "pop", "apply");
      for (const each of restores ? (since ?? []) : [])
        stashed.set(each.action, (stashed.get(each.action) ?? new Set<ShellEffect>()).add(each.effect));
      since = restores ? undefined : [{ action, effect }];
    }
  }
  return stashed;
}

/** Whether a line changes the code, tests it and puts it back, as to see that a test can fail. */
export function isTrial(action: Action): boolean {
  const { effects, checks } = action;
  const before = effects.slice(0, effects.indexOf(checks[0] as ShellEffect));
  const fileOf = (effect: ShellEffect): string | undefined =>
    effect.type === "write" && !isScratch(effect.path) ? effect.path : undefined;
  const movesTree = (effect: ShellEffect): boolean =>
    effect.type === "git" && (effect.verb === "worktree" || (swapsFiles(effect) && RESTORING.has(effect.verb)));
  const undoes = (effect: ShellEffect): boolean =>
    effect.joiner === ";" &&
    before.some((earlier) =>
      movesTree(effect) ? movesTree(earlier) || fileOf(earlier) : fileOf(effect) && fileOf(effect) === fileOf(earlier),
    );
  return afterLastCheck(action).some(undoes);
}

function steadyText(line: LedgerEvent): string {
  return textOf(line).replace(VARYING, "");
}

/** One test can fail in a new way. A cut output may lack the details of either. */
function isSameFailure(lines: readonly LedgerEvent[], other: readonly LedgerEvent[]): boolean {
  return lines.every((line, at) => !other[at] || steadyText(line) === steadyText(other[at]));
}

/** The newest of these runs in which all of an action's failures were there already. */
export function baselineOf(action: Action, baselines: readonly Action[], outputs: OutputEvents): Action | undefined {
  const { failures } = outputs.findings(action);
  return baselines.findLast((earlier) => {
    const known = outputs.findings(earlier).failures;
    const isKnown = (lines: readonly LedgerEvent[]): boolean => known.some((other) => isSameFailure(lines, other));
    return earlier === action || (failures.length > 0 && failures.every(isKnown));
  });
}
