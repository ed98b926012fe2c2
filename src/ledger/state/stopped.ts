import { GitOutput } from "../repository/git-output.ts";
import { type Action, outputText, wasStopped } from "../tools/action.ts";

/** After this many more calls, a stopped command was given up rather than put off. */
const REACH = 40;

/** What a command line sets out to achieve, such that two attempts at one thing share an aim. */
function aimsOf({ effects }: Action): string[] {
  return effects.flatMap((effect) => {
    if (effect.type === "git") return effect.verb === "commit" || effect.verb === "push" ? [effect.verb] : [];
    return effect.type === "outside" ? [effect.label] : [];
  });
}

/** What a line had done by the time that it was interrupted, as far as its output shows. */
function reachedBy(action: Action): string[] {
  const output = new GitOutput(outputText(action));
  const signs = { commit: "committed", push: "pushedRef", "PR opened": "pullRequest" } as const;
  return Object.entries(signs).flatMap(([aim, sign]) => (output.has(sign) ? aim : []));
}

/** The last commit, push or outside effect that the user stopped, unless the like has been run since. */
export function findStopped(actions: readonly Action[]): Action | undefined {
  const run = new Set<string>();
  for (const action of actions.slice(-REACH).reverse()) {
    const aims = aimsOf(action);
    if (aims.length === 0) continue;
    const hasEnded = action.outcome === "ok" || action.outcome === "failed";
    for (const aim of hasEnded ? aims : reachedBy(action)) run.add(aim);
    if (wasStopped(action) && aims.some((aim) => !run.has(aim))) return action;
  }
  return undefined;
}
