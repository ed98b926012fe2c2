import { baseName } from "../shell/paths.ts";
import { flagValue, hasFlag, isLiteral, operands } from "../shell/words.ts";
import { DETACHED } from "./checkout.ts";
import type { Vacated } from "./checkouts.ts";
import { type Context, locate } from "./steps.ts";
import { CREATING, NO_BRANCH } from "./working-tree.ts";

function add(context: Context, path: string, start: string | undefined): void {
  const { checkout, checkouts, words } = context;
  const detaches = hasFlag(words, "--detach", "-d") || NO_BRANCH.test(start ?? "");
  const name = flagValue(words, "-b", "-B") ?? (detaches ? DETACHED : (start ?? baseName(path)));
  const root = locate(context, path);
  checkouts.add(root, "worktree", checkout.commits).branch = isLiteral(name) ? name : undefined;
  checkouts.retake(root);
}

/** Git prints nothing when it works, but it deletes no branch that a worktree still has. */
function vacate({ checkouts, outcome, isPresumed, output, origin }: Context, root: string, how: Vacated["how"]): void {
  if (outcome === "succeeded" && (!isPresumed || output.has("branchDeleted")))
    checkouts.vacated.set(root, { root, how, origin, isRetaken: false });
}

function wasRefused({ words, output }: Context, path: string): boolean {
  return !hasFlag(words, "--force", "-f") && output.all("worktreeKept").some(([, named]) => named === path);
}

export function worktree(context: Context): void {
  const { checkout, checkouts, words, outcome } = context;
  const [action, path, other] = operands(words, CREATING);
  if (path === undefined || outcome === "failed" || wasRefused(context, path)) return;
  const root = checkouts.worktreeEndingIn(path, checkout.commits)?.root ?? locate(context, path);
  if (action === "add") add(context, path, other);
  else if (action === "remove") {
    checkouts.remove(root);
    vacate(context, root, "removed");
  } else if (action === "move" && other !== undefined && isLiteral(other)) {
    checkouts.moveWorktree(root, locate(context, other), checkout.commits);
    vacate(context, root, "moved");
  }
}
