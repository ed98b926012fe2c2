import { baseName } from "../shell/paths.ts";
import { flagValue, hasFlag, isLiteral, operands, setOf } from "../shell/words.ts";
import { DETACHED } from "./checkout.ts";
import { type Context, isQuiet, locate, matching } from "./steps.ts";

// What changes the files, the index or the place of work.

export const CREATING = setOf("-b -B -c -C -qb -qc --create --orphan");
export const NO_BRANCH = /^(?:[0-9a-f]{7,64}$|v?\d+\.\d|(?:origin|upstream|tags)\/|(?:FETCH_)?HEAD)|[~^]/;
const CLONE_VALUED = setOf("-b --branch --depth -o --origin -c --config --reference --filter");

/** Serves `add`, `rm` and `mv`. They print nothing, and mostly work even where the line fails later on. */
export function stage(context: Context): void {
  const { checkout, outcome, words } = context;
  if (outcome === "failed") return;
  const isNamed = matching(context, operands(words));
  for (const path of checkout.edits.keys()) if (isNamed(path)) checkout.edits.set(path, true);
  checkout.hasStaged = true;
  const { inProgress } = checkout;
  if (inProgress)
    checkout.inProgress = { ...inProgress, files: inProgress.files.filter((file) => !isNamed(locate(context, file))) };
}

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

/** Serves `restore` and `clean`. Which files were untracked is unknown, so none that it names can be vouched for. */
export function discard(context: Context): void {
  const { checkout, outcome, words } = context;
  const isNamed = matching(context, operands(words, setOf("-s --source")));
  if (outcome === "failed" || hasFlag(words, "--ours", "--theirs")) return;
  if (!hasFlag(words, "--staged", "-S") || hasFlag(words, "--worktree", "-W")) {
    noteLoss(context);
    checkout.forget(isNamed);
  } else for (const path of checkout.edits.keys()) if (isNamed(path)) checkout.edits.set(path, false);
}

export function stash(context: Context): void {
  const { checkout, outcome, output, words } = context;
  const action = words[1]?.startsWith("-") ? "push" : (words[1] ?? "push");
  if (outcome === "failed" && !output.has("conflict")) return;
  if (action === "push" || action === "save") {
    if (!output.has("stashed") && (output.has("nothingToStash") || !(outcome === "succeeded" || isQuiet(context))))
      return;
    const named = action === "save" ? [] : operands(words, setOf("-m --message")).filter((word) => word !== "push");
    checkout.stashes.push(checkout.forget(matching(context, named)));
  } else {
    // Where it is not plain that the newest came back, no stash can be said to hold the work.
    const isPlain = operands(words).length === 1 && (outcome === "succeeded" || output.has("unstashed"));
    if (!isPlain || action === "clear") checkout.stashes.length = 0;
    const paths = checkout.stashes.pop();
    if (action === "pop" || action === "apply") for (const path of paths ?? []) checkout.edits.set(path, false);
  }
}

/** Serves `checkout` and `switch`. */
export function checkOut(context: Context): void {
  const { checkout, verb, words, outcome, output, later, origin } = context;
  const created = flagValue(words, ...CREATING);
  const [target = "", ...others] = operands(words, CREATING);
  const expected = created ?? (hasFlag(words, "-t", "--track") ? target.slice(target.indexOf("/") + 1) : target);
  const isNamed = isLiteral(expected) && expected !== "-";
  const announced = output.all("switched").map((match) => match[1]);
  const isLast = !later.some((step) => step.verb === "checkout" || step.verb === "switch");
  const confirmed = isNamed ? announced.find((name) => name === expected) : isLast ? announced.at(-1) : undefined;
  const namesFiles =
    others.length > 0 ||
    hasFlag(words, "--", "--ours", "--theirs") ||
    (/^\.|\*|\/$|\.[A-Za-z]\w{0,5}$/.test(target) && !NO_BRANCH.test(target));

  if (verb === "checkout" && confirmed === undefined && created === undefined && namesFiles) discard(context);
  else if (
    confirmed !== undefined ||
    (outcome === "succeeded" &&
      (created !== undefined || isQuiet(context) || !output.text.trim() || NO_BRANCH.test(target)))
  ) {
    const detaches = !confirmed && !created && (NO_BRANCH.test(expected) || hasFlag(words, "--detach"));
    const { head, movedBy, branch } = checkout;
    const name = confirmed ?? (detaches ? DETACHED : isNamed ? expected : undefined);
    if (name === branch && name !== DETACHED && name !== undefined) return;
    checkout.switchTo(name);
    if (hasFlag(words, "-f", "--force", "--discard-changes")) checkout.forget();
    const landed = detaches ? output.all("headIsAt").at(-1) : undefined;
    if (landed) [checkout.head, checkout.movedBy] = [{ hash: landed[1], subject: landed[2], origin }, undefined];
    else if (created !== undefined && target === "") [checkout.head, checkout.movedBy] = [head, movedBy];
  } else if (
    outcome !== "failed" &&
    expected !== checkout.branch &&
    (outcome === "succeeded" || isQuiet(context) || context.effect.filters)
  ) {
    checkout.switchTo(undefined);
    checkout.forget(matching(context, [target]));
  }
}

export function renameBranch({ checkout, words, outcome }: Context): void {
  const [first, second] = operands(words);
  if (outcome !== "succeeded" || !hasFlag(words, "-m", "-M", "--move") || (second && first !== checkout.branch)) return;
  for (const commit of checkout.recentCommits()) if (commit.branch === checkout.branch) commit.branch = second ?? first;
  checkout.branch = second ?? first;
}

/** Serves `clone` and `init`, which each begin a repository of its own. */
export function beginRepository(context: Context): void {
  const [first, second] = operands(context.words, CLONE_VALUED);
  const root = locate(
    context,
    context.verb === "init" ? (first ?? ".") : (second ?? baseName(first ?? "").replace(/\.git$/, "")),
  );
  if (context.outcome !== "failed" && root !== context.checkout.root) context.checkouts.add(root, "repository");
}
