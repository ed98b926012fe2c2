import { type Action, tookEffect, type Write } from "../tools/action.ts";
import type { Turn } from "../turns.ts";

/** Git or a helper may keep a file as it stands in between, and so may the user between turns. */
function mayRecordFiles({ role, effects }: Action): boolean {
  return role === "delegate" || effects.some(({ program }) => program === "git");
}

function inverts({ added, removed }: Write, earlier: Write): boolean {
  return added !== "" && removed !== "" && earlier.added === removed && earlier.removed === added;
}

/** Pairs of edits that leave a file as it was, as where an agent breaks its fix to see a test fail. */
export function findUndone(turns: readonly Turn[]): Set<Write> {
  const undone = new Set<Write>();
  for (const { actions } of turns) {
    const latest = new Map<string, Write>();
    for (const action of actions) {
      if (latest.size > 0 && mayRecordFiles(action)) latest.clear();
      if (!tookEffect(action)) continue;
      const replacesAll = (action.input.replace_all ?? action.input.replaceAll) === true;
      for (const write of action.writes) {
        const earlier = latest.get(write.path);
        latest.delete(write.path);
        if (replacesAll) continue;
        if (earlier && inverts(write, earlier)) undone.add(earlier).add(write);
        else latest.set(write.path, write);
      }
    }
  }
  return undone;
}
