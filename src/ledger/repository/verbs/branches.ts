import { baseName } from "../../shell/paths.ts";
import { flagValue, hasFlag, isLiteral, operands, setOf } from "../../shell/words.ts";
import { SAYS } from "../git-output.ts";
import { findByHash } from "../history.ts";
import { isSilenced } from "../steps.ts";
import { DETACHED } from "../work-tree.ts";
import { type Context, locate, matching } from "./context.ts";

const CREATING_FLAGS = ["-b", "-B", "-c", "-C", "-qb", "-qc", "--create", "--orphan"];
const CREATING = new Set(CREATING_FLAGS);
const NO_BRANCH = /^(?:[0-9a-f]{7,64}$|v?\d+\.\d|(?:origin|upstream|tags)\/|(?:FETCH_)?HEAD)|[~^]/;
const CLONE_VALUED = setOf("-b --branch --depth -o --origin -c --config --reference --filter");

/** Serves `checkout` and `switch`. */
export function checkout<Origin>(context: Context<Origin>): void {
  const { step, tree, edits, output, later, origin } = context;
  const created = flagValue(step.words, ...CREATING_FLAGS);
  const named = operands(step.words, CREATING);
  const [target = ""] = named;
  const announced = output.all(SAYS.switched).map((match) => match[1] ?? "");
  const expected = created ?? (hasFlag(step.words, "-t", "--track") ? target.slice(target.indexOf("/") + 1) : target);
  const isLast = !later.some(({ verb }) => verb === "checkout" || verb === "switch");
  const isNamed = isLiteral(expected) && expected !== "-";
  const confirmed = isNamed ? announced.find((name) => name === expected) : isLast ? announced.at(-1) : undefined;
  const landed =
    NO_BRANCH.test(target) || hasFlag(step.words, "--detach") ? output.all(SAYS.headIsAt).at(-1) : undefined;

  if (confirmed === undefined && created === undefined && restoresFiles(context, named)) {
    const choosesSide = hasFlag(step.words, "--ours", "--theirs");
    if (!choosesSide && (step.outcome === "succeeded" || output.has(SAYS.restored)))
      edits.take(matching(context, named));
    return;
  }
  if (confirmed === undefined && !landed && step.outcome !== "succeeded") {
    if (isSilenced(step) && step.outcome === "unknown" && expected !== tree.branch) tree.checkOut(undefined, undefined);
    return;
  }
  if (hasFlag(step.words, "-f", "--force", "--discard-changes")) edits.take();
  const start = tree.tipOf(target || "HEAD") ?? findByHash(tree.tip, target);
  if (confirmed === undefined && created === undefined && (NO_BRANCH.test(target) || hasFlag(step.words, "--detach"))) {
    tree.checkOut(DETACHED, start ?? (landed && { kind: "seen", hash: landed[1], subject: landed[2], origin }));
    return;
  }
  const branch = confirmed ?? (isNamed ? expected : undefined);
  tree.checkOut(branch, created !== undefined ? start : branch === undefined ? undefined : tree.tipOf(branch));
}

function restoresFiles<Origin>(context: Context<Origin>, named: readonly string[]): boolean {
  const { step, output, edits, tree } = context;
  if (step.verb === "switch" || named.length === 0) return false;
  if (hasFlag(step.words, "--", "--ours", "--theirs") || named.length > 1) return true;
  const [target = ""] = named;
  if (tree.history.tips.has(target) || target === tree.branch || NO_BRANCH.test(target)) return false;
  if (/^\.|\*|\/$|\.[A-Za-z]\w{0,5}$/.test(target) || output.has(SAYS.restored)) return true;
  return isLiteral(target) && edits.paths(matching(context, named)).length > 0;
}

export function branch<Origin>({ step, tree }: Context<Origin>): void {
  const named = operands(step.words);
  const [first = "", second] = named;
  if (
    step.outcome !== "succeeded" ||
    hasFlag(step.words, "-u") ||
    step.words.some((word) => word.includes("-upstream"))
  )
    return;
  const { tips } = tree.history;
  if (hasFlag(step.words, "-d", "-D", "--delete")) {
    for (const name of named) tips.delete(name);
  } else if (hasFlag(step.words, "-m", "-M", "--move") && (second === undefined || first === tree.branch)) {
    tree.rename(second ?? first);
  } else {
    const start = tree.tipOf(second ?? "HEAD");
    if (start) tips.set(first, start);
  }
}

export function worktree<Origin>(context: Context<Origin>): void {
  const { step, tree, trees } = context;
  const [action, path, start] = operands(step.words, CREATING);
  if (path === undefined || step.outcome !== "succeeded") return;
  if (action === "remove") trees.remove(locate(context, path));
  if (action !== "add") return;
  const created = flagValue(step.words, "-b", "-B");
  const detaches = hasFlag(step.words, "--detach", "-d") || NO_BRANCH.test(start ?? "");
  const name = created ?? (detaches ? DETACHED : (start ?? baseName(path)));
  const added = trees.create(locate(context, path), true, tree.history);
  added.checkOut(isLiteral(name) ? name : undefined, tree.tipOf(start ?? "HEAD"));
}

/** Serves `clone`, `init` and `submodule add`, which each begin a repository of its own. */
export function beginRepository<Origin>(context: Context<Origin>): void {
  const { step, tree, trees } = context;
  const named = operands(step.words, CLONE_VALUED);
  if (step.outcome === "failed" || (step.verb === "submodule" && named.shift() !== "add")) return;
  const path = step.verb === "init" ? (named[0] ?? ".") : (named[1] ?? baseName(named[0] ?? "").replace(/\.git$/, ""));
  const root = locate(context, path);
  if (root !== tree.root) trees.create(root, true);
}
