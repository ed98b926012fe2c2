import { type Action, wasStopped } from "../tools/action.ts";

/** After this many more calls, a stopped command was given up rather than put off. */
const REACH = 40;

/** What a command line sets out to achieve, such that two attempts at one thing share an aim. */
function aimsOf({ effects }: Action): string[] {
  return effects.flatMap((effect) => {
    if (effect.type === "git") return effect.verb === "commit" || effect.verb === "push" ? [effect.verb] : [];
    return effect.type === "outside" ? [effect.label] : [];
  });
}

/** The last commit, push or outside effect that the user stopped, unless the like has been done since. */
export function findStopped(actions: readonly Action[]): Action | undefined {
  const achieved = new Set<string>();
  for (const action of actions.slice(-REACH).reverse()) {
    const aims = aimsOf(action);
    if (wasStopped(action) && aims.some((aim) => !achieved.has(aim))) return action;
    if (action.outcome === "ok") for (const aim of aims) achieved.add(aim);
  }
  return undefined;
}
