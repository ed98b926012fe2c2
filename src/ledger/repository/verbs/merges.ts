import { hasFlag, operands, setOf } from "../../shell/words.ts";
import { SAYS } from "../git-output.ts";
import { lineage } from "../history.ts";
import type { Operation } from "../state.ts";
import { claimBanners, record, recordBanner, subjectOf } from "./commits.ts";
import type { Context } from "./context.ts";

const VALUED = setOf("-m -X -s --strategy --strategy-option --onto -x --exec");
const MAY_CONFLICT = setOf("merge pull rebase cherry-pick revert");

/** Serves `merge` and `pull`. */
export function merge<Origin>(context: Context<Origin>): void {
  const { step, tree, output, origin } = context;
  const rebases = step.verb === "pull" && (output.has(SAYS.rebased) || output.has(SAYS.couldNotApply));
  if (rebases) rebase(context);
  if (rebases || aborts(context) || stops(context, "merge")) return;
  if (hasFlag(step.words, "--continue")) {
    continueWithCommits(context);
    return;
  }
  if (hasFlag(step.words, "--squash", "--no-commit")) return;
  const merged = step.verb === "merge" ? tree.tipOf(operands(step.words, VALUED)[0] ?? "") : undefined;
  if (output.has(SAYS.merged)) record(context, { subject: subjectOf(step), merged });
  else if (output.has(SAYS.fastForwarded) || (step.outcome === "succeeded" && !output.has(SAYS.nothingToMerge))) {
    const isAhead = merged !== undefined && (tree.tip === undefined || lineage(merged).includes(tree.tip));
    tree.tip = isAhead ? merged : { kind: "gap", parent: tree.tip, merged, origin };
    // Only commits that the remote already has can be fast-forwarded from by a pull.
    if (step.verb === "pull" && output.has(SAYS.fastForwarded)) tree.history.markPushed(tree.tip);
  }
}

export function rebase<Origin>(context: Context<Origin>): void {
  const { step, tree, edits, output, origin } = context;
  if (aborts(context)) return;
  const finished = output.all(SAYS.rebased).at(-1);
  if (hasFlag(step.words, "--continue") && (finished || output.has(SAYS.committed))) edits.take();
  if (!finished && (stops(context, "rebase") || step.outcome !== "succeeded" || output.has(SAYS.nothingToMerge)))
    return;

  const branch = finished?.[1] ?? (step.verb === "rebase" ? operands(step.words, VALUED)[1] : undefined);
  if (branch !== undefined && tree.branch === undefined) tree.rename(branch);
  else if (branch !== undefined && branch !== tree.branch) tree.checkOut(branch, tree.tipOf(branch));
  tree.inProgress = undefined;
  // Replayed commits have new hashes, which the remote may lack. A pull replays only what wasn't pushed.
  for (const node of lineage(tree.tip)) {
    if (node.pushed && (step.verb === "pull" || node.branch !== tree.branch)) break;
    node.hash = undefined;
    if (node.pushed) node.pushed = undefined;
  }
  if (tree.tip?.kind === "seen" || tree.tip?.pushed) tree.tip = { kind: "gap", parent: tree.tip, origin };
}

/** Serves `cherry-pick` and `revert`. */
export function pick<Origin>(context: Context<Origin>): void {
  if (aborts(context)) return;
  continueWithCommits(context);
  stops(context, context.step.verb === "revert" ? "revert" : "cherry-pick");
}

function continueWithCommits<Origin>(context: Context<Origin>): void {
  const { step, tree, edits } = context;
  const banners = claimBanners(context);
  for (const banner of banners) recordBanner(context, banner);
  if (!hasFlag(step.words, "--continue", "--skip") || (banners.length === 0 && step.outcome !== "succeeded")) return;
  edits.take(edits.isStaged);
  tree.inProgress = undefined;
}

function aborts<Origin>({ step, tree, edits }: Context<Origin>): boolean {
  if (!hasFlag(step.words, "--abort", "--quit")) return false;
  if (step.outcome === "failed" && !tree.inProgress) return true;
  if (tree.inProgress) edits.take();
  tree.inProgress = undefined;
  return true;
}

function stops<Origin>({ tree, output, later, origin }: Context<Origin>, operation: Operation): boolean {
  const conflicts = output.all(SAYS.conflict);
  if (conflicts.length === 0 && !output.has(SAYS.couldNotApply) && !output.has(SAYS.stoppedToEdit)) return false;
  // In `git pull && git merge topic` the conflict is taken to be that of the last command which can have one.
  if (later.some(({ verb, words }) => MAY_CONFLICT.has(verb) && !hasFlag(words, "--abort"))) return false;
  const files = new Set(conflicts.map((match) => (match[1] ?? match[2] ?? "").trim()));
  tree.inProgress = { operation, files: [...files], origin };
  return true;
}
