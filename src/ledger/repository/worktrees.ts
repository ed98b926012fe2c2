import { CREATING } from "../shell/git.ts";
import { baseName } from "../shell/paths.ts";
import { flagValue, hasFlag, isLiteral, operands } from "../shell/words.ts";
import { DETACHED } from "./checkout.ts";
import { type Context, isSure, locate } from "./steps.ts";
import { NO_BRANCH } from "./working-tree.ts";

function add(context: Context, path: string, start: string | undefined): void {
  const { checkout, checkouts, words } = context;
  const detaches = hasFlag(words, "--detach", "-d") || NO_BRANCH.test(start ?? "");
  const name = flagValue(words, "-b", "-B") ?? (detaches ? DETACHED : (start ?? baseName(path)));
  const root = locate(context, path);
  checkouts.add(root, "worktree", checkout.commits).branch = isLiteral(name) ? name : undefined;
  checkouts.retake(root);
}

/** Git deletes no branch that a worktree still has. */
function hasLostBranch({ checkouts, output }: Context, root: string): boolean {
  const worktree = checkouts.holding(root);
  return worktree?.root === root && output.all("branchDeleted").some(([, name]) => name === worktree.branch);
}

function wasKept({ words, output }: Context, path: string): boolean {
  return !hasFlag(words, "--force", "-f") && output.all("worktreeKept").some(([, named]) => named === path);
}

export function worktree(context: Context): void {
  const { checkout, checkouts, words, outcome, origin } = context;
  const [action, path, other] = operands(words, CREATING);
  if (path === undefined || outcome === "failed" || wasKept(context, path)) return;
  const root = checkouts.worktreeEndingIn(path, checkout.commits)?.root ?? locate(context, path);
  if (action === "add") add(context, path, other);
  const moves = action === "move" && other !== undefined && isLiteral(other);
  if (!moves && action !== "remove") return;
  if (isSure(context) || hasLostBranch(context, root))
    checkouts.vacated.set(root, { root, how: moves ? "moved" : "removed", origin, isRetaken: false });
  if (moves) checkouts.moveWorktree(root, locate(context, other), checkout.commits);
  else checkouts.remove(root);
}
