import { CREATING } from "../shell/git.ts";
import { baseName } from "../shell/paths.ts";
import { flagValue, hasFlag, hasLetter, isLiteral, operands, setOf } from "../shell/words.ts";
import { DETACHED, isUntracked } from "./checkout.ts";
import { discard, overwrite } from "./discard.ts";
import { type Context, hasRun, isQuiet, isSure, locate, matching } from "./steps.ts";

// What changes the files, the index or the place of work.

export const NO_BRANCH = /^(?:[0-9a-f]{7,64}$|v?\d+\.\d|(?:origin|upstream|tags)\/|(?:FETCH_)?HEAD)|[~^]/;
const CLONE_VALUED = setOf("-b --branch --depth -o --origin -c --config --reference --filter");

/** Serves `add`, `rm` and `mv`. They print nothing, and mostly work even where the line fails later on. */
export function stage(context: Context): void {
  const { checkout, outcome, words, effect, earlier, output } = context;
  if (outcome === "failed") return;
  const isReached =
    (effect.joiner === ";" && !effect.isConditional) || earlier.every((step) => step.effect.type === "cd");
  const hasWorked = outcome === "succeeded" || (isReached && !output.has("notStaged"));
  const isNamed = matching(context, operands(words));
  const onlyTracked = hasFlag(words, "-u", "--update");
  checkout.setStaged((path, edit) => isNamed(path) && !(onlyTracked && isUntracked(edit)), true, hasWorked);
  checkout.hasStaged = true;
  if (!onlyTracked && operands(words).every((spec) => spec === ".")) checkout.wasListedUntracked = undefined;
  const { inProgress } = checkout;
  if (inProgress)
    checkout.inProgress = { ...inProgress, files: inProgress.files.filter((file) => !isNamed(locate(context, file))) };
}

/** Serves `checkout` and `switch`. */
export function checkOut(context: Context): void {
  const { checkout, checkouts, effect, verb, words, outcome, output, later, origin } = context;
  const created = flagValue(words, ...CREATING);
  const [target = "", ...others] = operands(words, CREATING);
  const expected = created ?? (hasFlag(words, "-t", "--track") ? target.slice(target.indexOf("/") + 1) : target);
  const isNamed = isLiteral(expected) && expected !== "-";
  const announced = output.all("switched").map((match) => match[1]);
  const isLast = !later.some((step) => step.verb === "checkout" || step.verb === "switch");
  const confirmed = isNamed ? announced.find((name) => name === expected) : isLast ? announced.at(-1) : undefined;
  const namesFiles =
    others.length > 0 ||
    checkout.edits.has(locate(context, target)) ||
    hasFlag(words, "--", "--ours", "--theirs") ||
    (/^\.|\*|\/$|\.[A-Za-z]\w{0,5}$/.test(target) && !NO_BRANCH.test(target));

  if (verb === "checkout" && confirmed === undefined && created === undefined && namesFiles) discard(context);
  else if (
    confirmed !== undefined ||
    (outcome === "succeeded" &&
      (created !== undefined || isQuiet(context) || !output.text.trim() || NO_BRANCH.test(target)))
  ) {
    const detaches = !confirmed && !created && (NO_BRANCH.test(expected) || hasFlag(words, "--detach"));
    const { head, movedBy, isMoveSure, branch, branchAtHead } = checkout;
    const name = confirmed ?? (detaches ? DETACHED : isNamed ? expected : undefined);
    if (confirmed || isSure(context)) checkout.endMerge();
    const isTwin = branchAtHead?.name === target && branchAtHead.stretch === checkouts.stretch;
    if (hasLetter(words, "f") || hasFlag(words, "--force", "--discard-changes"))
      overwrite(context, () => true, target === "" || target === branch ? "HEAD" : target);
    else if (isTwin || output.text.includes(`Already on '${target}'`))
      checkouts.idleSwitches.set(origin, new Set(checkouts.idleSwitches.get(origin)).add(effect));
    if (name === branch && name !== DETACHED && name !== undefined) return;
    checkout.switchTo(name);
    const landed = detaches ? output.all("headIsAt").at(-1) : undefined;
    if (landed) [checkout.head, checkout.movedBy] = [{ hash: landed[1], subject: landed[2], origin }, undefined];
    else if (isTwin || (created !== undefined && target === "")) Object.assign(checkout, { head, movedBy, isMoveSure });
  } else if (
    outcome !== "failed" &&
    expected !== checkout.branch &&
    (outcome === "succeeded" || isQuiet(context) || effect.filters)
  ) {
    checkout.switchTo(undefined, announced.length > 0 || hasRun(context));
    checkout.forget(matching(context, [target]));
  }
}

/** Serves `branch`, where it makes or renames one. */
export function nameBranch({ checkout, checkouts, words, outcome }: Context): void {
  const [first, second] = operands(words);
  if (outcome === "succeeded" && first && words.length === 2)
    checkout.branchAtHead = { name: first, stretch: checkouts.stretch };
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
