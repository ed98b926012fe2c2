import { resolvePath } from "../shell/paths.ts";
import { flagValue, hasFlag, hasLetter, operands, setOf } from "../shell/words.ts";
import { type Checkout, type Commit, DETACHED, type Operation } from "./checkout.ts";
import { overwrite } from "./discard.ts";
import { createdFiles, isSameHash } from "./git-output.ts";
import { type Context, hasRun, isQuiet, matching, type Step } from "./steps.ts";

// What moves HEAD. There is no commit graph here: on real logs, a count of unpushed commits that was
// replayed from the commands agreed with git's own in 7 cases of 20, because people commit and push out of sight.

const MESSAGE_FLAG = /^(?:-[a-zA-Z]{0,4}m|--message)$/;
const COMMIT_VALUED = setOf("-F --file -C -c --author --date --fixup --squash --trailer --cleanup -t");
const PRINT_BANNERS = setOf("commit cherry-pick revert");
const LIST_NO_FILES = setOf("add rm mv status push");
const MOST_DROPPED = 200;
const MAY_CONFLICT = setOf("merge pull rebase cherry-pick revert");

function subjectOf({ words, effect }: Step): string | undefined {
  const flag = words.findIndex((word) => MESSAGE_FLAG.test(word));
  const message = flag > 0 ? words[flag + 1] : (flagValue(words, "--message", "-m") ?? effect.input);
  const subject = message?.trimStart().split("\n", 1)[0]?.trim();
  return subject && !/^\$|\$[({]/.test(subject) ? subject : undefined;
}

/** Where HEAD is in doubt, an amend may have replaced the branch's newest commit. */
function doubtTip(checkout: Checkout): void {
  const tip = checkout.recentCommits().findLast(({ branch }) => branch === checkout.branch);
  if (tip && !tip.mayBeOvertaken) [tip.mayBeAmended, tip.pushed] = [true, tip.pushed || undefined];
}

function record({ checkout, words, origin }: Context, hash: string | undefined, subject: string | undefined): void {
  const { head, commits, branch, ahead, movedBy } = checkout;
  const amends = hasFlag(words, "--amend");
  if (amends && !movedBy && head === commits.at(-1)) commits.pop();
  else if (amends && (movedBy || !head)) doubtTip(checkout);
  if (ahead && !amends) ahead.since++;
  else checkout.ahead = undefined;
  checkout.head = {
    hash,
    subject: subject ?? (amends && !movedBy ? head?.subject : undefined),
    branch,
    pushed: false,
    origin,
  };
  checkout.movedBy = checkout.branchAtHead = undefined;
  commits.push(checkout.head);
}

/** Each committing step of a line takes one banner, and the last takes the rest, as a loop prints several. */
function recordBanners(context: Context): boolean {
  const { banners, later, checkout } = context;
  const rivals = later.filter(({ verb }) => PRINT_BANNERS.has(verb));
  const isAnothers =
    banners[0]?.[3] !== subjectOf(context) && rivals.some((rival) => subjectOf(rival) === banners[0]?.[3]);
  const own = isQuiet(context) || isAnothers ? [] : banners.splice(0, rivals.length > 0 ? 1 : banners.length);
  for (const [, branch = "", hash, subject] of own) {
    const name = branch === "detached HEAD" ? DETACHED : branch;
    // An edit that outlived this commit is still uncommitted, whoever switched the branch.
    if (checkout.branch !== undefined && name !== checkout.branch && !checkout.inProgress) checkout.switchTo(name);
    checkout.seeBranch(name);
    record(context, hash, subject?.trim());
  }
  return own.length > 0;
}

/** The commit may have worked, so HEAD can't be vouched for, nor the commit that it would have amended. */
function doubtHead(context: Context, subject: string | undefined): void {
  const { checkout, words } = context;
  const { head, movedBy } = checkout;
  if (head && !movedBy && hasFlag(words, "--amend")) {
    head.hash = undefined;
    if (subject !== undefined && subject !== head.subject) head.subject = undefined;
    if (head.pushed) head.pushed = undefined;
  }
  checkout.move("commit", hasRun(context));
}

/** With nothing to commit, git prints the status. */
function foundCleanTree({ output, earlier, later }: Context): boolean {
  const isOwn = ![...earlier, ...later].some(({ verb }) => verb === "status" || verb === "commit");
  return isOwn && output.all("longStatus").at(-1)?.[2] !== undefined;
}

/** Git names the files that a commit adds or removes, whoever staged them. */
function forgetListed({ checkout, output, earlier, later }: Context): void {
  if ([...earlier, ...later].some(({ verb }) => verb !== "" && !LIST_NO_FILES.has(verb))) return;
  for (const [, path = ""] of output.all("modeChange")) checkout.edits.delete(resolvePath(checkout.root, path));
}

/** What an earlier packet left may have been staged before it, unless the commit has no file to spare. */
function wasInIndex({ checkout: { edits }, output }: Context): (path: string) => boolean {
  const staged = [...edits.values()].filter(({ isStaged }) => isStaged).length;
  const committed = Number.parseInt(output.all("commitTotals")[0]?.[0] ?? "", 10);
  return (path) => {
    const { isStaged = false, mayBeStaged = false } = edits.get(path) ?? {};
    return isStaged || (mayBeStaged && !(committed <= staged));
  };
}

export function commit(context: Context): void {
  const { checkout, outcome, output, effect } = context;
  const words = context.words.filter((_, at) => !MESSAGE_FLAG.test(context.words[at - 1] ?? ""));
  if (!recordBanners(context)) {
    const isShown = effect.filters?.length ? output.has("commitTotals") : isQuiet(context) || !output.has("committed");
    const subject = subjectOf(context);
    // A hook may refuse in any words.
    const isConfirmed =
      !context.isPresumed ||
      output.has("commitTotals") ||
      output.all("logEntry").some((entry) => subject !== undefined && (entry[3] ?? entry[6])?.trim() === subject);
    const wouldShow = !isQuiet(context) && effect.filters === undefined && !output.has("cutShort");
    if (outcome === "succeeded" && isShown && isConfirmed) record(context, undefined, subject);
    else if (outcome !== "failed" && !wouldShow) doubtHead(context, subject);
    else {
      if (foundCleanTree(context)) checkout.forget();
      return;
    }
  }
  const named = operands(words, COMMIT_VALUED);
  // Where the agent staged none of its edits, someone else chose what went in.
  const takesAll =
    hasLetter(words, "a") || hasFlag(words, "--all") || !(checkout.hasStaged || hasFlag(words, "--allow-empty"));
  checkout.forget(named.length > 0 || takesAll ? matching(context, named) : wasInIndex(context));
  forgetListed(context);
  checkout.commitIndex();
  checkout.endMerge();
}

/** The commits of this branch may have been replaced or dropped. Those that a pull replays keep their subjects. */
function rewrite(context: Context, replays: boolean): void {
  const { checkout, verb, output } = context;
  const dropped = output.all("droppedCommit").slice(-MOST_DROPPED);
  const isAffected = ({ branch, pushed }: Commit): boolean =>
    branch === checkout.branch && !(pushed && verb === "pull");
  for (const commit of checkout.recentCommits().filter(isAffected)) {
    const isKept = replays && !dropped.some(([, hash = ""]) => isSameHash(hash, commit.hash ?? hash));
    if (isKept) [commit.hash, commit.isReplayed] = [undefined, true];
    else commit.branch = "";
    if (commit.pushed || !isKept) commit.pushed = undefined;
  }
  checkout.move(verb, hasRun(context));
}

export function reset(context: Context): void {
  const { checkout, words, outcome, output, origin, later } = context;
  const isHard = hasFlag(words, "--hard");
  const landed = isHard && !later.some(({ verb }) => verb === "reset") ? output.all("headIsAt").at(-1) : undefined;
  if (outcome === "failed") return;
  const [first = "HEAD", ...rest] = operands(words);
  const isRevision =
    hasFlag(words, "--hard", "--soft", "--mixed") ||
    /^(?:(?:ORIG_)?HEAD|@|origin\/|upstream\/|\$|(?:[0-9a-f]{6,64}|main|master)(?:$|[~^]))/.test(first);
  const isNamed = matching(context, isRevision ? rest : [first, ...rest]);
  if (isHard) overwrite(context, () => true, first);
  else if (!hasFlag(words, "--soft") && outcome === "succeeded") checkout.setStaged(isNamed, false);
  if (!isRevision || rest.length > 0) return;
  checkout.endMerge();
  if (first === "HEAD") return;
  rewrite(context, false);
  if (landed) [checkout.head, checkout.movedBy] = [{ hash: landed[1], subject: landed[2], origin }, undefined];
}

/** Serves `merge`, `pull`, `rebase`, `cherry-pick`, `revert` and the verbs that rewrite history. */
export function integrate(context: Context): void {
  const { checkout, verb, words, outcome, output, later } = context;
  const rebases =
    verb === "rebase" ||
    verb.startsWith("filter-") ||
    (verb === "pull" && (output.has("rebased", "stopped") || hasFlag(words, "--rebase")));
  // In `git pull && git merge topic` a conflict is taken to be that of the last command which can have one.
  const stops =
    output.has("conflict", "stopped") &&
    !later.some((step) => MAY_CONFLICT.has(step.verb) && !hasFlag(step.words, "--abort"));
  const ends = hasFlag(words, "--abort", "--quit", "--continue", "--skip");
  const committed = (PRINT_BANNERS.has(verb) || (verb === "merge" && ends)) && recordBanners(context);
  if (outcome === "failed" && !stops && !committed) return;
  if (ends && checkout.inProgress) checkout.forget();
  if (stops && !hasFlag(words, "--abort")) {
    const files = new Set(output.all("conflict").map((match) => (match[1] ?? match[2] ?? "").trim()));
    checkout.inProgress = {
      operation: rebases ? "rebase" : verb === "pull" ? "merge" : (verb as Operation),
      files: [...files],
    };
    return;
  }
  if (ends || outcome === "succeeded") checkout.inProgress = undefined;
  const isIdle = output.has("nothingToMerge") && !output.has("rebased");
  if (committed || isIdle || hasFlag(words, "--abort", "--squash", "--no-commit")) return;
  // Git makes a file only where there is none, so any change to it was its removal.
  if (checkout.edits.size > 0 && (verb === "pull" || verb === "merge"))
    for (const path of createdFiles(output)) checkout.edits.delete(resolvePath(checkout.root, path));
  const branch = output.all("rebased").at(-1)?.[1];
  if (rebases && branch !== undefined) checkout.seeBranch(branch);
  if (rebases) rewrite(context, true);
  else checkout.move(verb, hasRun(context));
}
