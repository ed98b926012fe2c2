import { flagValue, hasFlag, hasLetter, operands, setOf, type Words } from "../../shell/words.ts";
import { EVERY_PATH, type PathTest } from "../edits.ts";
import { SAYS } from "../git-output.ts";
import { findByHash, lineage, type Node } from "../history.ts";
import { isQuiet, isSilenced, type Step } from "../steps.ts";
import { DETACHED } from "../work-tree.ts";
import { type Context, matching } from "./context.ts";

const MESSAGE_FLAG = /^(?:-[a-zA-Z]{0,4}m|--message)$/;
const COMMIT_VALUED = setOf("-F --file -C -c --author --date --fixup --squash --trailer --cleanup -t");
const PRINT_BANNERS = setOf("commit cherry-pick revert");

export function commit<Origin>(context: Context<Origin>): void {
  const { step, tree, edits, output, origin } = context;
  const subject = subjectOf(step);
  const banners = isQuiet(step) ? [] : claimBanners(context, subject);
  if (banners.length === 0 && !committedInSilence(context)) {
    if (step.outcome === "failed" || !isSilenced(step) || output.has(SAYS.hookFailed)) return;
    // It may have worked all the same, so neither the edits nor the tip can be vouched for.
    edits.take(committedPaths(context));
    if (hasFlag(step.words, "--amend") && tree.tip) tree.history.drop(tree.tip);
    tree.tip = { kind: "gap", parent: hasFlag(step.words, "--amend") ? tree.tip?.parent : tree.tip, origin };
    return;
  }
  const paths = edits.take(committedPaths(context));
  if (banners.length === 0) record(context, { subject }, paths);
  for (const banner of banners) recordBanner(context, banner, paths);
  tree.hasStaged = false;
  if (tree.inProgress?.operation !== "rebase") tree.inProgress = undefined;
}

function committedInSilence<Origin>({ step, output }: Context<Origin>): boolean {
  if (step.outcome !== "succeeded") return false;
  if (step.effect.filters?.length) return output.has(SAYS.commitTotals);
  return isSilenced(step) || (step.isProven && !output.has(SAYS.committed));
}

/** Each committing step of a line takes one banner, and the last takes the rest, as a loop or a range prints several. */
export function claimBanners<Origin>({ banners, later }: Context<Origin>, subject?: string): RegExpExecArray[] {
  const rivals = later.filter(({ verb }) => PRINT_BANNERS.has(verb));
  if (rivals.length === 0) return banners.splice(0);
  const printed = banners[0]?.[3];
  return printed !== subject && rivals.some((rival) => subjectOf(rival) === printed) ? [] : banners.splice(0, 1);
}

export function recordBanner<Origin>(context: Context<Origin>, banner: RegExpExecArray, paths: string[] = []): void {
  const [, branch = "", hash, subject] = banner;
  // An edit that outlived this commit is still uncommitted, so a change of branch is no reason to forget it.
  context.tree.observeBranch(branch === "detached HEAD" ? DETACHED : branch);
  record(context, { hash, subject: subject?.trim() }, paths);
}

export function record<Origin>(
  { step, tree, origin }: Context<Origin>,
  known: Pick<Node<Origin>, "hash" | "subject" | "merged">,
  paths: readonly string[] = [],
): void {
  const amends = hasFlag(step.words, "--amend");
  // In a rebase these replay commits that are already listed.
  if (
    tree.inProgress?.operation === "rebase" &&
    (amends || lineage(tree.tip).some(({ subject }) => subject === known.subject))
  )
    return;
  const replaced = amends && tree.tip?.kind !== "gap" ? tree.tip : undefined;
  if (replaced) tree.history.drop(replaced);
  tree.tip = tree.history.add({
    ...known,
    kind: "made",
    subject: known.subject ?? replaced?.subject,
    branch: tree.branch === DETACHED ? undefined : tree.branch,
    // Amending across a gap may have replaced the commit below it, which is then no ancestor.
    parent: amends ? replaced?.parent : tree.tip,
    paths: [...new Set(paths.concat(replaced?.paths ?? []))],
    origin,
  });
}

export function subjectOf({ words, effect }: Step): string | undefined {
  const flag = words.findIndex((word) => MESSAGE_FLAG.test(word));
  const message = flag > 0 ? words[flag + 1] : (flagValue(words, "--message", "-m") ?? effect.input);
  const subject = message?.trimStart().split("\n", 1)[0]?.trim();
  return subject && !/^\$|\$[({]/.test(subject) ? subject : undefined;
}

function committedPaths<Origin>(context: Context<Origin>): PathTest {
  const { step, tree, edits } = context;
  const words = step.words.filter((_, index) => !MESSAGE_FLAG.test(step.words[index - 1] ?? ""));
  const named = operands(words, COMMIT_VALUED);
  if (named.length > 0) return matching(context, named);
  if (hasLetter(words, "a") || hasFlag(words, "--all")) return EVERY_PATH;
  return tree.hasStaged || hasFlag(words, "--amend", "--allow-empty") ? edits.isStaged : EVERY_PATH;
}

export function reset<Origin>(context: Context<Origin>): void {
  const { step, tree, edits, output, origin } = context;
  const isHard = hasFlag(step.words, "--hard");
  const landed = isHard ? output.all(SAYS.headIsAt).at(-1) : undefined;
  if (step.outcome !== "succeeded" && !landed) return;
  const { revision, paths } = resetTarget(step.words);
  if (isHard) edits.take();
  else if (!hasFlag(step.words, "--soft")) edits.put(edits.paths(matching(context, paths)), false);
  if (paths.length > 0) return;
  if (tree.inProgress?.operation !== "rebase") tree.inProgress = undefined;

  const nodes = lineage(tree.tip);
  const count = commitsAbove(nodes, revision, landed?.[1]);
  // Where the target is unknown, only what is on the remote is sure to outlive the reset.
  const undone =
    count === undefined ? nodes.filter((node) => !node.pushed && node.branch === tree.branch) : nodes.slice(0, count);
  for (const node of undone) {
    tree.history.drop(node);
    if (!isHard && count !== undefined) edits.put(node.paths ?? [], hasFlag(step.words, "--soft"));
  }
  tree.tip = count === undefined ? undefined : nodes[count];
  if (landed && !tree.tip?.hash && tree.tip?.kind !== "made") {
    tree.tip = { kind: "seen", hash: landed[1], subject: landed[2], parent: tree.tip, origin };
  }
}

function resetTarget(words: Words): { revision: string; paths: Words } {
  const [first = "HEAD", ...rest] = operands(words);
  const movesHead = hasFlag(words, "--hard", "--soft", "--mixed", "--keep", "--merge");
  const isRevision =
    movesHead || /^(?:HEAD|ORIG_HEAD|@|origin\/|upstream\/|\$|(?:[0-9a-f]{6,64}|main|master)(?:$|[~^]))/.test(first);
  return isRevision ? { revision: first, paths: rest } : { revision: "HEAD", paths: [first].concat(rest) };
}

/** How many of a branch's newest known commits lie above a revision. */
function commitsAbove<Origin>(nodes: readonly Node<Origin>[], revision: string, hash = revision): number | undefined {
  const target = findByHash(nodes[0], hash);
  if (target) return nodes.indexOf(target);
  const [relative, tildes, carets = ""] = /^(?:HEAD|@)(?:~(\d+)|([~^]*))$/.exec(revision) ?? [];
  if (!relative) return undefined;
  const count = tildes ? Number(tildes) : carets.length;
  const gap = nodes.findIndex(({ kind }) => kind === "gap");
  return gap >= 0 ? Math.min(gap, count) : count;
}
