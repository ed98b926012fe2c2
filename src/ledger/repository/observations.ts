import { keepsAll } from "../output/cuts.ts";
import { baseName } from "../shell/paths.ts";
import { flagValue, hasFlag, hasLetter, operands, setOf } from "../shell/words.ts";
import { DETACHED, type Operation } from "./checkout.ts";
import { GitOutput, isSameHash } from "./git-output.ts";
import { isShort, longEntries, type StatusEntry, shortEntries } from "./status-entries.ts";
import { type Context, matching, type Step } from "./steps.ts";

// What git prints of its own state, which overrules whatever was inferred from the commands.

interface StatusReport {
  readonly branch: string | undefined;
  readonly upstream: string | undefined;
  readonly ahead: number;
  /** Counted only where the branch is ahead too, so that a plain push would be rejected. */
  readonly behind: number;
  readonly entries: readonly StatusEntry[];
  readonly isClean: boolean;
  /** The lists that leave some of their files unnamed. */
  readonly cut?: readonly string[];
}

const LONG_UPSTREAM = /^Your branch is (?:up.to.date with|behind|ahead of) '(\S+)'(?:(?<!behind '\S+') by (\d+))?/m;
const LONG_DIVERGENCE = /^Your branch and '(\S+)' have diverged,\s+and have (\d+) and (\d+) different/m;
const OPERATIONS: readonly (readonly [RegExp, Operation])[] = [
  [/^(?:interactive )?rebase in progress|^You are currently (?:rebasing|editing a commit)/m, "rebase"],
  [/^You are currently cherry-picking/m, "cherry-pick"],
  [/^You are currently reverting/m, "revert"],
  [/^You have unmerged paths|^All conflicts fixed but you are still merging/m, "merge"],
];
const COMPACT_LIST = /(\w{6,9}): (\d+) files((?:\n {3}(?!\.{3} \+).*)*)/g;
const LOG_VALUED = setOf("-n --max-count");
const LIST_COMMITS = setOf("log show reflog blame cherry rev-list");
/** Flags under which a log's first entry is still the checked-out commit. */
const HARMLESS_FLAG =
  /^-(?:\d+|n\d*|p|s|-(?:oneline|(?:no-)?decorate|stat|shortstat|name-only|name-status|graph|max-count|format|pretty|date|no-patch|no-color|abbrev-commit|first-parent|summary)(?:=.*)?)$/s;

const keepsFirstLine = ({ effect }: Step): boolean =>
  effect.filters?.length !== 0 && (effect.filters ?? []).every(([program]) => program === "head" || program === "cat");
const keepsAllLines = ({ effect, output }: Context): boolean =>
  (effect.filters ?? []).every((filter) => keepsAll(filter, output.text));
const isAlone = ({ earlier, later }: Context): boolean =>
  later.length === 0 && earlier.every(({ effect }) => effect.type === "cd");

function readLongStatus({ output, checkout }: Context): StatusReport | undefined {
  const [text, branch = DETACHED, clean] = output.all("longStatus").at(-1) ?? [];
  if (text === undefined) return undefined;
  const operation = OPERATIONS.find(([pattern]) => pattern.test(text))?.[1];
  checkout.inProgress = operation && { operation, files: checkout.inProgress?.files ?? [] };
  const [, upstream, ahead = 0, behind = 0] = LONG_UPSTREAM.exec(text) ?? LONG_DIVERGENCE.exec(text) ?? [];
  const entries = longEntries(text);
  return { branch, upstream, ahead: Number(ahead), behind: Number(behind), entries, isClean: clean !== undefined };
}

/** @param heading A match of `shortBranch`. */
function placeIn(heading: RegExpExecArray | undefined): Pick<StatusReport, "branch" | "upstream" | "ahead" | "behind"> {
  const [, branch, upstream, ahead = 0, behind = 0, gone] = heading ?? [];
  return { branch, upstream: gone ? undefined : upstream, ahead: Number(ahead), behind: Number(behind) };
}

function readShortStatus(context: Context): StatusReport {
  const { output, words, outcome, later } = context;
  const entries = shortEntries(output, later[0]);
  // Markdown has `##` lines too.
  const headings = hasLetter(words, "b") || hasFlag(words, "--branch") ? output.all("shortBranch") : [];
  const heading = headings.findLast((match) => match[2]) ?? (headings.length === 1 ? headings[0] : undefined);
  // A clean tree prints nothing, which a cut, filtered or cleared output also does.
  const isEmpty = !isAlone(context) || /^(?:[(<].{0,40}no output.{0,40}|## .*)?$/i.test(output.text.trim());
  const isClean = entries.length === 0 && outcome === "succeeded" && keepsFirstLine(context) && isEmpty;
  return { entries, isClean, ...placeIn(heading) };
}

/** A hook may send a plain `git status` through rtk, so only the output tells. */
function readCompactStatus(context: Context): StatusReport | undefined {
  const [, mark, heading, body = ""] = context.output.all("compactStatus").at(-1) ?? [];
  const lists = [...body.matchAll(COMPACT_LIST)];
  const rows = lists.map(([, name, , paths = ""]) => paths.replace(/^ {3}/gm, name === "Untracked" ? "?? " : " M "));
  const short = new GitOutput(`## ${heading}${lists.length > 0 ? rows.join("") : body}`);
  const entries = shortEntries(short, undefined);
  const isClean = body.startsWith("\nclean") || (mark === "📌" && body === "" && keepsAllLines(context));
  if (!isClean && entries.length === 0) return undefined;
  const cut = lists.flatMap(([, name = "", count, paths = ""]) =>
    paths.split("\n").length > Number(count) ? [] : name,
  );
  return { entries, isClean, cut, ...placeIn(short.all("shortBranch")[0]) };
}

/** Status paths are relative to a directory that may be unknown, so a file's or a folder's name has to do. */
function listing(entries: readonly StatusEntry[]): (path: string) => boolean {
  const names = new Set(
    entries.map(({ path }) => (path.endsWith("/") ? `${baseName(path.slice(0, -1))}/` : baseName(path))),
  );
  return (path) =>
    names.has(baseName(path)) || names.has("./") || path.split("/").some((folder) => names.has(`${folder}/`));
}

export function seeStatus(context: Context): void {
  const { checkout, words, effect, output, earlier, later, origin } = context;
  const isRival = (other: Step): boolean => other.verb === "status" && isShort(other) === isShort(context);
  // Two short listings run together, so that neither can be told from the other.
  const isMixed = later.some(isRival) || (isShort(context) && earlier.some(isRival));
  if (isMixed || effect.filters?.length === 0 || context.outcome === "failed") return;
  const report = isShort(context) ? readShortStatus(context) : (readLongStatus(context) ?? readCompactStatus(context));
  if (!report) return;
  const { branch, upstream, ahead, behind, entries, isClean, cut = [] } = report;
  if (branch !== undefined) checkout.seeBranch(branch);
  if (upstream?.includes("/")) {
    if (ahead === 0) checkout.markPushed();
    else
      for (const commit of checkout
        .recentCommits()
        .filter((each) => each.branch === branch)
        .slice(0, -ahead))
        commit.pushed ||= undefined;
    checkout.ahead = ahead > 0 ? { upstream, count: ahead, behind, since: 0 } : undefined;
  }

  const isPartial = output.has("cutShort") || hasFlag(words, "-uno", "--untracked-files=no", "--porcelain=v2", "-z");
  // A harness that trims each command's output joins the last entry to the first line of a diffstat.
  if (entries.some(({ path }) => path.includes(" | "))) return;
  if (isPartial || (!isClean && (entries.length === 0 || !keepsAllLines(context)))) return;
  const isListed = listing(entries);
  const isNamed = matching(context, operands(words));
  for (const [path, edit] of checkout.edits) {
    if (!isNamed(path)) continue;
    if (isListed(path)) edit.changedIn = context.checkouts.stretch;
    else if (cut.some((list) => (list === "Untracked" ? checkout.mayBeUntracked(path, edit) : list !== "Staged")))
      continue;
    // Staged or unchanged, the index has it as it stands.
    else if (cut.includes("Staged")) edit.isStaged = true;
    else checkout.edits.delete(path);
  }
  if (cut.length > 0) checkout.status = undefined;
  if (operands(words).length > 0 || cut.length > 0) return;
  const paths = [...new Set(entries.map(({ path }) => path))].filter((path) => path !== "");
  checkout.wasListedUntracked = listing(entries.filter(({ isUntracked }) => isUntracked));
  for (const edit of checkout.edits.values()) edit.mayBeNew = false;
  checkout.perhapsEdited.clear();
  checkout.status = { paths, editedSince: new Set(), origin };
  const files = entries.filter(({ isConflicted }) => isConflicted).map(({ path }) => path);
  checkout.inProgress &&= { ...checkout.inProgress, files };
}

function listsFromHead(context: Context): boolean {
  const { words, checkout, earlier, later } = context;
  const format = flagValue(words, "--format", "--pretty") ?? "oneline";
  const [revision = "HEAD", ...rest] = operands(words, LOG_VALUED);
  const end = revision.includes("...") ? revision : (revision.split("..")[1] ?? revision) || "HEAD";
  // Another listing's lines would be taken for this one's, as where a range leaves this one empty.
  const rivals = revision.includes("..") ? [...earlier, ...later] : earlier;
  return (
    /^(?:oneline|medium|fuller|(?:t?format:)?%[hH](?:%d)? %s)$/.test(format) &&
    rest.length === 0 &&
    (end === "HEAD" || end === checkout.branch) &&
    keepsFirstLine(context) &&
    words.every((word) => word[0] !== "-" || HARMLESS_FLAG.test(word)) &&
    !rivals.some(({ verb }) => LIST_COMMITS.has(verb))
  );
}

/** Serves `log` and `show`. */
export function seeLog(context: Context): void {
  const { checkout, output, origin } = context;
  const [entry] = listsFromHead(context) && !checkout.inProgress ? output.all("logEntry") : [];
  if (!entry) return;
  const [hash, refs, subject] = [
    entry[1] ?? entry[4] ?? "",
    entry[2] ?? entry[5] ?? "",
    (entry[3] ?? entry[6])?.trim(),
  ];
  const branch = /^HEAD -> ([^,]+)/.exec(refs)?.[1];
  if (branch !== undefined) checkout.seeBranch(branch);
  const { head, movedBy, unseenSwitch: left } = checkout;
  if (left && (left.fromHash ? isSameHash(left.fromHash, hash) : refs.split(", ").includes(left.from)))
    left.keptCommit = true;
  const isSame = head?.hash ? isSameHash(head.hash, hash) : head && (head.subject ?? subject) === subject;
  if (head && !isSame && !movedBy) {
    // Someone committed out of sight, and may have taken the edits along and pushed.
    checkout.forget();
    checkout.doubtUnpushed();
    if (checkout.status?.origin !== origin) checkout.status = undefined;
    // Or else a quiet commit that was presumed to have worked did not.
    if (head.hash === undefined && head === checkout.commits.at(-1)) checkout.commits.pop();
  }
  const last = checkout.lastCommit;
  if (last && last.branch === checkout.branch)
    last.mayBeOvertaken = last.hash
      ? !isSameHash(last.hash, hash)
      : last.subject !== undefined && last.subject !== subject;
  checkout.head =
    head && isSame
      ? Object.assign(head, { hash: head.hash ?? hash, subject, origin: head.origin ?? origin })
      : { hash, subject, origin };
  checkout.movedBy = undefined;
  if (/(?:^|, )(?:origin|upstream)\//.test(refs)) checkout.markPushed();
}

/** Serves `branch` and `rev-parse`, where they print the checked-out branch. */
export function seeBranchName(context: Context): void {
  const { checkout, words, output, outcome, earlier, later } = context;
  const printsName = hasFlag(words, "--show-current") || words.join(" ") === "rev-parse --abbrev-ref HEAD";
  const lines = outcome === "succeeded" && keepsFirstLine(context) ? output.text.trim().split("\n") : [];
  const own = earlier.every(({ effect }) => effect.type === "cd")
    ? lines[0]
    : later.length === 0
      ? lines.at(-1)
      : undefined;
  const name = printsName
    ? own
    : isAlone(context)
      ? lines.find((line) => line.startsWith("* "))?.split(" ")[1]
      : undefined;
  if (name !== undefined && /^\w[\w./+#@-]*$/.test(name.trim())) checkout.seeBranch(name.trim());
}
