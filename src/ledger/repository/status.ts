import type { Span } from "../../span.ts";
import { type GitOutput, SAYS } from "./git-output.ts";
import type { Operation } from "./state.ts";
import { DETACHED } from "./work-tree.ts";

export interface StatusEntry {
  readonly line: Span;
  readonly path: string;
  readonly isConflicted: boolean;
}

export interface StatusReport {
  readonly branch?: string;
  /** The upstream branch, and by how many commits the local one is ahead of it. */
  readonly upstream?: { readonly name: string; readonly ahead: number };
  readonly entries: readonly StatusEntry[];
  readonly saysClean: boolean;
  /** Only the long form tells: an operation, or "none". */
  readonly operation?: Operation | "none";
}

// Harnesses trim their output, which takes the leading space from the first line.
const SHORT_ENTRY = /(?:^([MTADRCU][ MTADU]| [MTADR]|\?\?)|(?<![\s\S])[MTD]) (\S.*)/gm;
const SHORT_BRANCH =
  /^## (?:No commits yet on )?(\S{1,255}?)(?:\.{3}(\S{1,255})(?: \[(?:ahead (\d{1,9}))?(gone)?.{0,80}\])?| \(no branch\))?$/gm;
const LONG_ENTRY =
  /^\t(?:((?:both|added by|deleted by) \w+)|modified|new file|deleted|renamed|copied|typechange): +(.+)|^\t(.+)/;
const LONG_UPSTREAM = /^Your branch is (?:up.to.date with|behind|ahead of) '(\S+)'(?: by (\d+))?/;
const LONG_PROSE =
  /^(?:$| {2}\(| {3}\w|Your branch|and have|Changes |Untracked |Unmerged |No commits|You |All conflicts|Last command|Next command|No commands|Cherry-pick|Revert)/;
const OPERATIONS: readonly (readonly [RegExp, Operation])[] = [
  [/^(?:interactive )?rebase in progress|^You are currently (?:rebasing|editing a commit)/, "rebase"],
  [/^You are currently cherry-picking/, "cherry-pick"],
  [/^You are currently reverting/, "revert"],
  [/^You have unmerged paths|^All conflicts fixed but you are still merging/, "merge"],
];

/** Reads `git status --short`. The `##` line is looked for only if it was asked for, since Markdown has such lines too. */
export function readShortStatus(output: GitOutput, withBranch: boolean): StatusReport {
  const entries = output.all(SHORT_ENTRY).map((match) => ({
    line: trimmed(match[0], match.index),
    path: unquote(match[2] ?? ""),
    isConflicted: /U|AA|DD/.test(match[1] ?? ""),
  }));
  const headings = withBranch ? output.all(SHORT_BRANCH) : [];
  const [, branch, name, ahead, gone] =
    headings.findLast((match) => match[2]) ?? (headings.length === 1 ? headings[0] : []) ?? [];
  const upstream = name && !gone ? { name, ahead: Number(ahead ?? 0) } : undefined;
  return { branch, upstream, entries, saysClean: false };
}

/** Reads the last report of a plain `git status`, up to the first line that is no part of it. */
export function readLongStatus(output: GitOutput): StatusReport | undefined {
  const heading = output.all(SAYS.onBranch).at(-1);
  if (!heading) return undefined;
  const entries: StatusEntry[] = [];
  let upstream: StatusReport["upstream"];
  let operation: Operation | undefined;
  let saysClean = false;
  for (const { 0: line, index } of output.text.slice(heading.index).matchAll(/^.+/gm)) {
    const entry = LONG_ENTRY.exec(line);
    const tracking = LONG_UPSTREAM.exec(line);
    operation ??= OPERATIONS.find(([pattern]) => pattern.test(line))?.[1];
    if (tracking) upstream = { name: tracking[1] ?? "", ahead: line.includes(" ahead of ") ? Number(tracking[2]) : 0 };
    else if (entry) {
      const path = unquote(entry[2] ?? entry[3] ?? "");
      entries.push({ line: trimmed(line, heading.index + index), path, isConflicted: entry[1] !== undefined });
    } else if (index > 0 && !LONG_PROSE.test(line)) {
      saysClean = /^nothing to commit(?:,| \(create)/.test(line);
      break;
    }
  }
  return { branch: heading[1] ?? DETACHED, upstream, entries, saysClean, operation: operation ?? "none" };
}

function trimmed(line: string, start: number): Span {
  return { start: start + line.length - line.trimStart().length, end: start + line.trimEnd().length };
}

function unquote(path: string): string {
  return path.trim().replaceAll('"', "");
}
