import { flagValue, hasFlag, operands, setOf } from "../../shell/words.ts";
import { SAYS, sameHash } from "../git-output.ts";
import { lineage } from "../history.ts";
import type { Step } from "../steps.ts";
import { type Context, observeBranch } from "./context.ts";

interface LogEntry {
  readonly hash: string;
  readonly subject: string;
  readonly refs: readonly string[];
}

const MAX_ENTRIES = 100;
const LIST_COMMITS = setOf("log show reflog blame cherry rev-list");
/** Flags under which the first entry is still the checked-out commit. */
const HARMLESS_FLAG =
  /^-(?:\d+|n\d*|p|s|-(?:oneline|(?:no-)?decorate|stat|shortstat|name-only|name-status|graph|max-count|format|pretty|date|no-patch|no-color|abbrev-commit|first-parent|summary)(?:=.*)?)$/s;

/** Serves `log` and `show`. */
export function seeLog<Origin>(context: Context<Origin>): void {
  const { step, tree, output, earlier, later } = context;
  const format = flagValue(step.words, "--format", "--pretty");
  if (format !== undefined && !/^(?:oneline|medium|fuller|(?:t?format:)?%[hH](?:%d)? %s)$/.test(format)) return;
  if (earlier.some(({ verb }) => LIST_COMMITS.has(verb)) || step.effect.filters?.length === 0) return;
  const entries = output.all(SAYS.logEntry).slice(0, MAX_ENTRIES).map(toEntry);
  // A later listing's lines would be taken for this one's if a range left this one empty.
  const mayBeEmpty = step.words.some((word) => word.includes("..")) && later.some(({ verb }) => LIST_COMMITS.has(verb));
  const startsAtHead = listsFromHead(step, tree.branch) && !mayBeEmpty;
  const [first] = entries;
  if (first && startsAtHead) seeHead(context, first, entries);

  for (const node of lineage(tree.tip).slice(0, MAX_ENTRIES)) {
    if (startsAtHead && node.kind === "made") node.hash ??= onlyHashOf(entries, node.subject);
    const entry = entries.find(({ hash }) => sameHash(hash, node.hash));
    if (entry?.refs.some((ref) => /^(?:origin|upstream)\//.test(ref))) tree.history.markPushed(node);
  }
}

function toEntry(match: RegExpExecArray): LogEntry {
  const refs = (match[2] ?? match[5])?.split(", ") ?? [];
  return { hash: match[1] ?? match[4] ?? "", subject: (match[3] ?? match[6] ?? "").trim(), refs };
}

function onlyHashOf(entries: readonly LogEntry[], subject: string | undefined): string | undefined {
  const alike = entries.filter((entry) => entry.subject === subject);
  return alike.length === 1 ? alike[0]?.hash : undefined;
}

function listsFromHead({ words, effect }: Step, branch: string | undefined): boolean {
  const [revision = "HEAD", ...rest] = operands(words, setOf("-n --max-count"));
  const end = revision.includes("...") ? revision : (revision.split("..")[1] ?? revision) || "HEAD";
  if (rest.length > 0 || (end !== "HEAD" && end !== branch)) return false;
  if (effect.filters?.some(([program]) => program !== "head" && program !== "cat")) return false;
  return words.every((word) => word[0] !== "-" || HARMLESS_FLAG.test(word));
}

function seeHead<Origin>(
  context: Context<Origin>,
  { hash, subject, refs }: LogEntry,
  entries: readonly LogEntry[],
): void {
  const { tree, edits, origin } = context;
  if (tree.inProgress?.operation === "rebase") return;
  const branch = refs.find((ref) => ref.startsWith("HEAD -> "))?.slice("HEAD -> ".length);
  if (branch !== undefined) observeBranch(context, branch);
  const { tip } = tree;
  if (sameHash(tip?.hash, hash)) return;
  if (tip?.kind === "made" && tip.hash === undefined && (tip.subject ?? subject) === subject) {
    tip.hash = hash;
    tip.subject = subject;
    return;
  }
  if (tip?.kind === "made" && tip.hash === undefined && sameHash(tip.parent?.hash, hash)) {
    // The head never moved, so a silent commit that was presumed to have worked did not.
    tree.history.drop(tip);
    tree.tip = tip.parent;
    edits.put(tip.paths ?? [], true);
    return;
  }
  if (tip && tip.kind !== "gap") {
    // Someone committed out of sight, and may have taken the edits along and pushed.
    edits.take();
    tree.history.doubtUnpushed();
    tree.lastStatus = tree.lastStatus?.origin === origin ? tree.lastStatus : undefined;
  }
  if (tip?.subject === subject) {
    tip.hash = hash;
    tip.pushed = undefined;
    return;
  }
  const follows =
    tip?.kind === "gap" || entries.some((entry) => sameHash(entry.hash, tip?.hash) || entry.subject === tip?.subject);
  tree.tip = { kind: "seen", hash, subject, parent: follows ? tip : undefined, origin };
}

/** Serves `branch` and `rev-parse`, where they print the checked-out branch. */
export function seeBranchName<Origin>(context: Context<Origin>): void {
  const { step, output, earlier, later } = context;
  if (step.outcome !== "succeeded" || step.effect.filters?.length === 0) return;
  const printsName = hasFlag(step.words, "--show-current") || step.words.join(" ") === "rev-parse --abbrev-ref HEAD";
  const isFirst = earlier.every(({ effect }) => effect.type === "cd");
  const isLast = later.length === 0;
  const lines = output.text.trim().split("\n");
  let name: string | undefined;
  if (printsName) name = isFirst ? lines[0] : isLast ? lines.at(-1) : undefined;
  else if (step.verb === "branch" && isFirst && isLast)
    name = lines.find((line) => line.startsWith("* "))?.split(" ")[1];
  if (name !== undefined && /^\w[\w./+#@-]*$/.test(name.trim())) observeBranch(context, name.trim());
}
