import { matchesOf } from "../../matches.ts";
import { CUT_SHORT } from "../output/cuts.ts";

/** What git and the forges' tools print. A tool may return both streams in any order, so position means little. */
const SAYS = {
  trouble:
    /^(?:fatal|error): |^(?:nothing|no changes) (?:added )?to commit|^Aborting|^husky - .{1,40} failed|\.{4}Failed$|^CONFLICT |^hint: .*fast-forward/gm,
  notStaged: /^fatal: |^The following paths are ignored/gm,
  commitTotals: /^ ?(?:\d+ files? changed|(?:create|delete) mode \d{6} )/gm,
  modeChange: /^ ?(?:create|delete) mode \d{6} (.+)/gm,
  merged: /^(?:Fast-forward|Merge made by )/gm,
  committed: /^\[(detached HEAD|\S+)(?: \(root-commit\))? ([0-9a-f]{7,64})\] (.*)/gm,
  /** A fetch prints the like, with the remote's name before the target. */
  pushedRef:
    /^ ?([ +*!]?) {0,2}(?:\[(?:new branch|(?:remote )?rejected)\]|[0-9a-f]{7,64}\.{2,3}([0-9a-f]{7,64})) +(\S+) +-> (?!\S+\/\3(?:\s|$)|FETCH_HEAD)(\S+)/gm,
  nothingToPush: /^Everything up-to-date/gm,
  pushFailed:
    /^error: (?:failed to push|src refspec)|^fatal: (?:The current branch|The upstream branch|unable to access|Could not read from|Authentication|No configured push|could not read Username)/gm,
  /** Git translates its "fatal:" and "error:", but keeps their shape. */
  complaint: /^(?!remote:)\p{L}[\p{L} ]{0,23}(?:: |：)|^Killed/gmu,
  switched: /^(?:Switched to (?:a new |and reset )?branch|Already on|Reset branch) '(\S+)'/gm,
  branchDeleted: /^Deleted branch (\S+) \(was /gm,
  branchKept: /^error: (?:[Tt]he )?branch '\S+' (?:is not fully merged|not found)/gm,
  worktreeKept: /^fatal: '(.+)' (?:contains modified or untracked files|is (?:not a|a main) working tree)/gm,
  headIsAt: /^HEAD is now at ([0-9a-f]{7,64})(?:\.{3})? (.*)/gm,
  conflict: /^CONFLICT \([^)\n]{1,40}\): (?:Merge conflict in (.+)|(\S+))/gm,
  stopped: /could not apply [0-9a-f]{7}|Stopped at [0-9a-f]{7}/gim,
  rebased: /Successfully rebased and updated (?:refs\/heads\/(\S+)\.$)?/gm,
  droppedCommit: /(?:skipped previously applied commit|\bdropping) ([0-9a-f]{7,64})/g,
  nothingToMerge: /^Already up.to.date|^Current branch \S+ is up to date/gm,
  stashed: /^Saved working directory/gm,
  nothingToStash: /^No local changes to save/gm,
  unstashed: /^Dropped (?:refs\/)?stash/gm,
  longStatus:
    /^(?:On branch (\S+)|HEAD detached (?:at|from) \S+|Not currently on any branch|(?:interactive )?rebase in progress).*(?:\n(?:\t.*| {2,}[(\w].*|(?:Your? |and have|Changes |Untracked |Unmerged |No commi?|All conflicts|(?:Last|Next) command|Cherry-pick|Revert).*|(?=\n))){0,2000}(\nnothing to commit(?:,| \(create))?/gm,
  // Harnesses trim their output, which takes the leading space from the first line.
  shortEntry: /(?:^([MTADRCU][ MTADU]| [MTADR]|\?\?)|(?<![\s\S])[MTD]) (\S.*)/gm,
  /** What rtk prints in its place: a branch, and then short entries or, in older releases, lists that it cuts. */
  compactStatus:
    /^(📌|\*) (\S+(?: \[.{1,80}\])?)$((?:\n(?:.{0,4}\w{6,9}: \d+ files|[ MTADRCU?]{2} \S.*|clean — .*)){0,2000})/gm,
  shortBranch:
    /^## (?:No commits yet on )?(\S{1,255}?)(?:\.{3}(\S{1,255})(?: \[(?:ahead (\d{1,9})(?:, behind (\d{1,9}))?)?(gone)?.{0,80}\])?)?$/gm,
  logEntry:
    /^(?:\* )?([0-9a-f]{7,64}) (?:\(((?:HEAD|tag: |[\w.-]+\/)[^)\n]*)\) )?(.+)|^commit ([0-9a-f]{40,64})(?: \((.*)\))?\n(?:[A-Z]\w+: .*\n){1,6}\n {4}(.+)/gm,
  pullRequest: /^ {0,4}https?:\/\/\S{1,300}\/(?:pull|merge_requests)\/(\d+)\/?$/gm,
  forgeRefusal: /^(?:X |! (?:Issue|Pull request) .* already |GraphQL: |failed to )/gm,
  notOpened: /^(?:pull request create failed|a pull request for branch .* already exists)/gm,
  pullRequestState: /(?:^state:\t|"state": ?"|^(?:#?\d{1,9}:? )?)(MERGED|CLOSED)\b/gm,
  hash: /(?<![\w/-])(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}(?![\w/-])/g,
  notARepository: /^fatal: not a git repository/gim,
  cutShort: CUT_SHORT,
} as const;

/** Git abbreviates a hash to one length here and another there. */
export function isSameHash(one: string, other: string): boolean {
  return one.startsWith(other) || other.startsWith(one);
}

/** A command line's output. Each pattern is searched for once, however many of the line's commands ask. */
export class GitOutput {
  readonly text: string;
  #matches: Map<keyof typeof SAYS, RegExpExecArray[]> | undefined;

  constructor(text: string) {
    this.text = text;
  }

  all(what: keyof typeof SAYS): readonly RegExpExecArray[] {
    this.#matches ??= new Map();
    const found = this.#matches.get(what) ?? matchesOf(SAYS[what], this.text);
    this.#matches.set(what, found);
    return found;
  }

  has(...any: (keyof typeof SAYS)[]): boolean {
    return any.some((what) => this.all(what).length > 0);
  }
}

/** The files that a merge made, from the root. */
export function createdFiles(output: GitOutput): string[] {
  return output.all("modeChange").flatMap(([line, path = ""]) => (line.includes("create mode") ? path : []));
}
