import { flagValue, hasFlag, operands, setOf } from "../shell/words.ts";
import { isUntracked } from "./checkout.ts";
import { type Context, isPlainPathspec, isSure, locate, matching } from "./steps.ts";

const OWN_HISTORY = /^(?:HEAD|@)(?:[~^]\d*)*$/;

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

/**
 * Git puts its own version in place of the agent's edits. Any but the index's or HEAD's may have those edits in it.
 * @param revision Undefined for the index.
 */
export function overwrite(context: Context, isNamed: (path: string) => boolean, revision: string | undefined): void {
  const { checkout, checkouts, words, effect } = context;
  const mayHaveRun = isSure(context) || effect.isConditional;
  const dropsThem = mayHaveRun && (revision === undefined || OWN_HISTORY.test(revision));
  // Git refuses the name of a file that it doesn't track, and an agent names one that it knows to be changed.
  const spelledOut = new Set(words.map((word) => locate(context, word)));
  for (const [path, edit] of dropsThem ? checkout.edits : []) {
    if (!isNamed(path) || (isUntracked(edit) && !spelledOut.has(path))) continue;
    const isTracked = !checkout.mayBeIgnored(path) && !checkout.mayBeUntracked(path, edit);
    const isChanged = spelledOut.has(path) || (isTracked && edit.changedIn === checkouts.stretch);
    for (const [at, write] of edit.writes.entries()) {
      const discard = isChanged && at >= edit.doubtedWrites && !effect.isConditional ? "sure" : "doubtful";
      if (revision || at >= edit.stagedWrites) checkouts.thrownAway.add(write, discard, at < edit.copiedWrites);
    }
  }
  checkout.forget(isNamed);
}

function sourceOf({ verb, words }: Context, named: readonly string[]): string | undefined {
  if (verb === "restore")
    return flagValue(words, "--source", "-s") ?? (hasFlag(words, "--staged", "-S") ? "HEAD" : undefined);
  const [first = ""] = named;
  return words.indexOf(first) < words.indexOf("--") || OWN_HISTORY.test(first) ? first : undefined;
}

/** Serves `restore` and `clean`. Which files were untracked is unknown, so none that it names can be vouched for. */
export function discard(context: Context): void {
  const { checkout, checkouts, outcome, verb, words } = context;
  const named = operands(words, setOf("-s --source"));
  const isNamed = matching(context, named);
  if (outcome === "failed" || hasFlag(words, "--ours", "--theirs")) return;
  if (hasFlag(words, "--staged", "-S") && !hasFlag(words, "--worktree", "-W")) {
    checkout.setStaged(isNamed, false);
    return;
  }
  noteLoss(context);
  const source = sourceOf(context, named);
  if (source?.startsWith("stash")) checkouts.thrownAway.bringBack();
  const isPlain = verb !== "clean" && !hasFlag(words, "-p", "--patch") && named.every(isPlainPathspec);
  if (isPlain && named.length > 0) overwrite(context, isNamed, source);
  else checkout.forget(isNamed);
}
