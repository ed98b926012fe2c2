import { type LedgerEvent, textOf } from "../event.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { hasFlag, setOf } from "../shell/words.ts";
import { type Action, afterLastCheck, runsGit } from "../tools/action.ts";
import { isScratch } from "./file-kinds.ts";
import type { OutputEvents } from "./output-events.ts";
import { swapsFiles } from "./staleness.ts";

// Checks that ran on other code than the agent's present one.

/** Times, line numbers, addresses and temporary paths move from run to run. */
const VARYING =
  /[([ ][\d.]+ ?m?s[)\]]?$|[:(]\d+(?:[:,]\d+)?\)?|\bline \d+|\[ *\d+%\]|\b0x[\da-f]+|\/(?:tmp|var\/folders)\/\S+/g;
const REASON = /\b\w*(?:Error|Exception): .*|\berror: .*|\bassert .*/;
const SWITCHING = setOf("checkout switch");
const COPIERS = setOf("cp mv");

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

function switchesTree(effect: ShellEffect): boolean {
  return effect.type === "git" && SWITCHING.has(effect.verb) && swapsFiles(effect) && !effect.words.includes("--");
}

/** Whether a command puts back what an earlier one changed: from a copy, from git, or by leaving a worktree. */
function putsBack(later: ShellEffect, earlier: ShellEffect): boolean {
  if (later.type === "git" && later.verb === "worktree")
    return later.words.includes("remove") && earlier.type === "git" && earlier.verb === "worktree";
  if (earlier.type !== "write") return switchesTree(later) && switchesTree(earlier);
  if (earlier.change === "deleted" || isScratch(earlier.path)) return false;
  if (later.type === "git") return swapsFiles(later) && later.words.includes(earlier.path);
  return (
    later.type === "write" && COPIERS.has(later.program) && later.change === "created" && later.path === earlier.path
  );
}

/** Whether a line changes the code, tests it and puts it back, as to see that a test can fail. */
export function isTrial(action: Action): boolean {
  const { effects, checks } = action;
  const before = effects.slice(0, effects.indexOf(checks[0] as ShellEffect));
  return afterLastCheck(action).some(
    (later) => later.joiner === ";" && before.some((earlier) => putsBack(later, earlier)),
  );
}

function steadyText(line: LedgerEvent | undefined): string | undefined {
  return line && textOf(line).replace(VARYING, "");
}

/** The message of a failure's error, without the marks that a runner puts before it. */
function reasonOf([, ...details]: readonly LedgerEvent[]): string | undefined {
  return details.map((line) => REASON.exec(steadyText(line) ?? "")?.[0]).find(Boolean);
}

/** One test can fail in a new way. A cut output may lack the reason of either. */
function isSameFailure(lines: readonly LedgerEvent[], other: readonly LedgerEvent[]): boolean {
  if (steadyText(lines[0]) !== steadyText(other[0])) return false;
  const [reason, known] = [reasonOf(lines), reasonOf(other)];
  return reason === undefined || known === undefined || reason === known;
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
