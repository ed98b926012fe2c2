import { hasFlag, operands, setOf } from "../shell/words.ts";
import { mayBeUntracked } from "./checkout.ts";
import { type Context, isPlainPathspec, locate, matching } from "./steps.ts";

/** Changes that the agent didn't make may be someone's only copy. */
function noteLoss(context: Context): void {
  const { checkout, outcome, origin, words } = context;
  if (outcome !== "succeeded" || words[0] === "clean") return;
  // Only a path that the command spells out is sure to have been tracked, and so restored.
  const named = new Set(words);
  const paths = (checkout.status?.paths ?? []).filter(
    (path) => named.has(path) && !checkout.edits.has(locate(context, path)),
  );
  if (paths.length > 0) checkout.discarded = { paths, origin };
}

/** A path that git took by name is tracked. */
export function throwAway(context: Context, isNamed: (path: string) => boolean, alsoStaged: boolean): void {
  const { checkout, checkouts, outcome, words } = context;
  const spelledOut = new Set(words.map((word) => locate(context, word)));
  for (const [path, edit] of outcome === "succeeded" ? checkout.edits : []) {
    if (isNamed(path) && (alsoStaged || !edit.isStaged) && (spelledOut.has(path) || !mayBeUntracked(edit)))
      for (const write of edit.writes) checkouts.thrownAway.add(write);
  }
  checkout.forget(isNamed);
}

/** Serves `restore` and `clean`. Which files were untracked is unknown, so none that it names can be vouched for. */
export function discard(context: Context): void {
  const { checkout, outcome, words } = context;
  const named = operands(words, setOf("-s --source"));
  const isNamed = matching(context, named);
  if (outcome === "failed" || hasFlag(words, "--ours", "--theirs")) return;
  if (!hasFlag(words, "--staged", "-S") || hasFlag(words, "--worktree", "-W")) {
    noteLoss(context);
    const isSure =
      words[0] !== "clean" && !hasFlag(words, "-p", "--patch") && named.length > 0 && named.every(isPlainPathspec);
    if (isSure) throwAway(context, isNamed, hasFlag(words, "--staged", "-S", "--source", "-s", "HEAD"));
    else checkout.forget(isNamed);
  } else checkout.setStaged(isNamed, false);
}
