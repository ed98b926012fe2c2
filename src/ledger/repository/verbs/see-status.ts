import { baseName } from "../../shell/paths.ts";
import { hasFlag, hasLetter, operands } from "../../shell/words.ts";
import { SAYS } from "../git-output.ts";
import { lineage } from "../history.ts";
import { readLongStatus, readShortStatus, type StatusReport } from "../status.ts";
import type { Step } from "../steps.ts";
import { type Context, matching, observeBranch } from "./context.ts";

const NO_OUTPUT = /^(?:\(.{0,40}no output\)|<.{0,40}no output.{0,40}>|## .*)?$/i;

export function seeStatus<Origin>(context: Context<Origin>): void {
  const { step, tree, edits, output, earlier, later, origin } = context;
  const isRival = (other: Step): boolean => other.verb === "status" && isShort(other) === isShort(step);
  if (later.some(isRival) || step.effect.filters?.length === 0 || step.outcome === "failed") return;
  const report = isShort(step)
    ? readShortStatus(output, hasLetter(step.words, "b") || hasFlag(step.words, "--branch"))
    : readLongStatus(output);
  // Two short listings run together, so that neither can be told from the other.
  if (!report || (isShort(step) && earlier.some(isRival))) return;
  seeBranch(context, report);

  const named = operands(step.words);
  const isWhole =
    step.effect.filters === undefined &&
    !output.has(SAYS.cutShort) &&
    !hasFlag(step.words, "-uno", "--untracked-files=no", "--porcelain=v2", "-z");
  const clean = report.saysClean || (isShort(step) && report.entries.length === 0 && printedNothing(context));
  if (!clean && (report.entries.length === 0 || !isWhole)) return;
  const isNamed = matching(context, named);
  const isListed = listing(report);
  edits.take((path) => isNamed(path) && !isListed(path));
  if (named.length === 0) tree.lastStatus = { clean, lines: report.entries.map(({ line }) => line), origin };
  if (named.length === 0 && tree.inProgress) {
    const files = report.entries.filter(({ isConflicted }) => isConflicted).map(({ path }) => path);
    tree.inProgress =
      clean && tree.inProgress.operation !== "rebase" && isShort(step) ? undefined : { ...tree.inProgress, files };
  }
}

function isShort({ words }: Step): boolean {
  return hasLetter(words, "s") || words.some((word) => word === "--short" || word.startsWith("--porcelain"));
}

/** A clean tree makes a short status print nothing, which a cut, filtered or cleared output also does. */
function printedNothing<Origin>({ step, output, earlier, later }: Context<Origin>): boolean {
  const keepsALine = (step.effect.filters ?? []).every(([program]) => program === "head" || program === "cat");
  if (step.outcome !== "succeeded" || !keepsALine || output.has(SAYS.cutShort)) return false;
  if (hasFlag(step.words, "-uno", "--untracked-files=no", "--porcelain=v2", "-z")) return false;
  const isAlone = later.length === 0 && earlier.every(({ effect }) => effect.type === "cd");
  return !isAlone || NO_OUTPUT.test(output.text.trim());
}

function seeBranch<Origin>(context: Context<Origin>, { branch, upstream, operation }: StatusReport): void {
  const { tree, origin } = context;
  if (operation === "none") tree.inProgress = undefined;
  else if (operation && operation !== tree.inProgress?.operation) tree.inProgress = { operation, files: [], origin };
  if (branch !== undefined) observeBranch(context, branch);
  if (!upstream?.name.includes("/")) return;
  // Unseen commits only make the known ones older, so whatever lies below the count is on the remote.
  tree.history.markPushed(
    lineage(tree.tip).filter(({ kind }) => upstream.ahead === 0 || kind !== "gap")[upstream.ahead],
  );
}

/** Status paths are relative to a directory that may be unknown, so a file's or a folder's name has to do. */
function listing({ entries }: StatusReport): (path: string) => boolean {
  const names = new Set(
    entries.flatMap(({ path }) => path.split(" -> ").map((side) => baseName(side.replace(/\/$/, "")))),
  );
  const folders = new Set(
    entries.filter(({ path }) => path.endsWith("/")).map(({ path }) => baseName(path.slice(0, -1))),
  );
  return (path) =>
    names.has(baseName(path)) || folders.has(".") || path.split("/").some((segment) => folders.has(segment));
}
