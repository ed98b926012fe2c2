import { hasFlag, hasLetter, operands, setOf } from "../shell/words.ts";
import type { Edit, Stash } from "./checkout.ts";
import { type Context, isQuiet, matching } from "./steps.ts";

const NEWEST = "stash@{0}";

function putAway(context: Context, pathspecs: readonly string[]): void {
  const { checkout, words } = context;
  const has = (letter: string, flag: string): boolean => hasLetter(words, letter) || hasFlag(words, flag);
  const [onlyStaged, keepsStaged] = [has("S", "--staged"), has("k", "--keep-index")];
  const takesIgnored = has("a", "--all");
  const takesUntracked = takesIgnored || has("u", "--include-untracked");
  const isNamed = matching(context, pathspecs);
  const taken = [...checkout.edits].filter(
    ([path, { isStaged }]) => isNamed(path) && (isStaged ? !keepsStaged : !onlyStaged),
  );
  const isWithinReach = ([path, edit]: [string, Edit]): boolean =>
    (takesUntracked || !checkout.mayBeUntracked(path, edit)) && (takesIgnored || !checkout.mayBeIgnored(path));
  const sure = has("p", "--patch") ? [] : taken.filter(isWithinReach);
  for (const [path] of taken) checkout.edits.delete(path);
  if (keepsStaged) checkout.setCopied(isNamed);
  const mayBeTracked = ([, edit]: [string, Edit]): boolean => edit.mayBeNew || edit.stagedWrites > 0;
  const paths = sure.map(([path]) => path);
  const doubtedPaths = taken.filter((each) => mayBeTracked(each) && !isWithinReach(each)).map(([path]) => path);
  const mayHaveStayed = new Set(taken.map(([path]) => path));
  for (const path of paths) mayHaveStayed.delete(path);
  checkout.stashes.push({ edits: new Map(taken), paths, doubtedPaths, mayHaveStayed, holdsMore: keepsStaged });
  if (pathspecs.length === 0) checkout.endMerge();
}

/** @param isKept The stash stays, with a copy. */
function bringBack({ checkout, checkouts }: Context, isKept: boolean): void {
  const newest = checkout.stashes.at(-1);
  if (!newest || newest.holdsMore) checkouts.thrownAway.bringBack();
  const inStash = new Set(newest?.paths);
  for (const [path, edit] of newest?.edits ?? []) {
    if (!inStash.has(path) && !newest?.mayHaveStayed.has(path)) continue;
    const copiedWrites = isKept ? edit.writes.length : edit.copiedWrites;
    checkout.edits.set(path, { ...edit, isStaged: false, stagedWrites: 0, copiedWrites });
  }
}

/** Its edits may have been copied out first, in more ways than can be followed. */
function drop({ checkouts }: Context, stashes: readonly Stash[]): void {
  for (const { edits } of stashes)
    for (const { writes, copiedWrites } of edits.values())
      for (const [at, write] of writes.entries()) checkouts.thrownAway.add(write, "doubtful", at < copiedWrites);
}

export function stash(context: Context): void {
  const { checkout, outcome, output, words } = context;
  const action = words[1]?.startsWith("-") ? "push" : (words[1] ?? "push");
  if (outcome === "failed" && !output.has("conflict")) return;
  if (action === "push" || action === "save") {
    const named = action === "save" ? [] : operands(words, setOf("-m --message")).filter((word) => word !== "push");
    const isRuledOut = output.has("nothingToStash") || !!checkout.inProgress?.files.length;
    const mayHaveWorked = !isRuledOut && (outcome === "succeeded" || isQuiet(context));
    if (output.has("stashed") || mayHaveWorked) putAway(context, named);
    return;
  }
  // Where it is not plain that the newest came back, no stash can be said to hold the work.
  const [, which = NEWEST] = operands(words);
  const isPlain = which === NEWEST && (outcome === "succeeded" || output.has("unstashed"));
  if (isPlain && (action === "drop" || action === "clear"))
    drop(context, checkout.stashes.slice(action === "drop" ? -1 : 0));
  if (!isPlain || action === "clear") checkout.stashes.length = 0;
  if (action === "pop" || action === "apply") bringBack(context, action === "apply");
  checkout.stashes.pop();
  if (isPlain && action === "apply")
    checkout.stashes.push({ edits: new Map(), paths: [], doubtedPaths: [], mayHaveStayed: new Set(), holdsMore: true });
}
