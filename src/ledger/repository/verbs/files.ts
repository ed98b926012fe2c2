import { hasFlag, hasLetter, operands, setOf } from "../../shell/words.ts";
import { EVERY_PATH } from "../edits.ts";
import { SAYS } from "../git-output.ts";
import { isSilenced } from "../steps.ts";
import { type Context, locate, matching } from "./context.ts";

/** Serves `add`, `rm` and `mv`. They print nothing, and mostly work even where the line fails later on. */
export function stage<Origin>(context: Context<Origin>): void {
  const { step, tree, edits } = context;
  if (step.outcome === "failed") return;
  const isStaged = matching(context, operands(step.words));
  edits.put(edits.paths(isStaged), true);
  tree.hasStaged = true;
  if (tree.inProgress && step.outcome === "succeeded") {
    const files = tree.inProgress.files.filter(
      (file) => !isStaged(locate(context, file)) && !isStaged(`${tree.root}/${file}`),
    );
    tree.inProgress = { ...tree.inProgress, files };
  }
}

export function restore<Origin>(context: Context<Origin>): void {
  const { words, outcome } = context.step;
  if (outcome !== "succeeded") return;
  const isNamed = matching(context, operands(words, setOf("-s --source")));
  const onlyUnstages = hasFlag(words, "--staged", "-S") && !hasFlag(words, "--worktree", "-W");
  if (onlyUnstages) context.edits.put(context.edits.paths(isNamed), false);
  else context.edits.take(isNamed);
}

/** Which of the edited files were untracked is unknown, so none under the cleaned paths can be vouched for. */
export function clean<Origin>(context: Context<Origin>): void {
  const { words, outcome } = context.step;
  if (outcome === "succeeded" && !hasLetter(words, "X")) context.edits.take(matching(context, operands(words)));
}

export function stash<Origin>(context: Context<Origin>): void {
  const { step, tree, edits, output } = context;
  const action = step.words[1]?.startsWith("-") ? "push" : (step.words[1] ?? "push");
  const succeeded = step.outcome === "succeeded";
  if (action === "push" || action === "save") {
    if (!output.has(SAYS.stashed) && (!succeeded || output.has(SAYS.nothingToStash))) {
      if (step.outcome === "unknown" && isSilenced(step)) edits.take();
      return;
    }
    const named =
      action === "save" ? [] : operands(step.words, setOf("-m --message")).filter((word) => word !== "push");
    tree.stashes.push(edits.take(named.length > 0 ? matching(context, named) : EVERY_PATH));
    return;
  }
  if (!succeeded && !output.has(SAYS.unstashed) && !output.has(SAYS.conflict)) {
    // It may have been applied in silence, so the stash can no longer be said to hold the work.
    if (step.outcome === "unknown") tree.stashes.at(-1)?.splice(0);
    return;
  }
  const depth = Number(/\d+/.exec(operands(step.words)[1] ?? "")?.[0] ?? 0);
  const index = tree.stashes.length - 1 - depth;
  if (action === "pop" || action === "apply") edits.put(tree.stashes[index]?.splice(0) ?? [], false);
  if ((action === "pop" || action === "drop") && index >= 0) tree.stashes.splice(index, 1);
  if (action === "clear") tree.stashes.length = 0;
}
