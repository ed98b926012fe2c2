import { resolvePath } from "../shell/paths.ts";
import { type Action, madeBy, outputText } from "../tools/action.ts";

const APPROVAL = /^Plan approved\. .*\n\nThe approved implementation plan is stored at: (.+)/;

/** Gemini CLI's approval only names the plan's file. These calls wrote such a file as it was approved. */
export function writersOfPlans(actions: readonly Action[]): Set<Action> {
  const writers = new Set<Action>();
  let path: string | undefined;
  for (let at = actions.length - 1; at >= 0; at--) {
    const action = actions[at] as Action;
    if (action.role === "plan") {
      const stored = APPROVAL.exec(outputText(action))?.[1];
      if (stored !== undefined) path = resolvePath(action.sessionDirectory, stored);
    } else if (path !== undefined && madeBy(action).some((write) => write.path === path)) {
      // After an edit, no call holds the whole plan.
      if (action.role === "write") writers.add(action);
      path = undefined;
    }
  }
  return writers;
}
