/** What git and the forges' tools print. A tool may return both streams in any order, so position means little. */
export const SAYS = {
  trouble:
    /^(?:fatal|error): |^(?:nothing|no changes) (?:added )?to commit|^Aborting|^husky - .{1,40} failed|\.{4}Failed$|^CONFLICT |^hint: .*fast-forward/gm,
  hookFailed: /^husky - .{1,40} failed|\.{4}Failed$/gm,
  commitTotals: /^ ?(?:\d+ files? changed|(?:create|delete) mode \d{6} )/gm,
  committed: /^\[(detached HEAD|\S+)(?: \(root-commit\))? ([0-9a-f]{7,64})\] (.*)/gm,
  pushedRef: /^ ?([ +*!=-]?) {0,2}(\[[a-z ]+\]|[0-9a-f]{7,64}\.{2,3}[0-9a-f]{7,64}) +(\S+) +-> (\S+)|^(To|From) \S+$/gm,
  nothingToPush: /^Everything up-to-date/gm,
  /** Git translates its "fatal:" and "error:", but keeps their shape. */
  complaint: /^(?!remote:)\p{L}[\p{L} ]{0,23}(?:: |：)/gmu,
  beyondRemoteNotes: /^(?!remote:|[Bb]ranch .{1,300} set up to track )[ \t]{0,40}\S/gm,
  pushFailed:
    /^error: (?:failed to push|src refspec)|^fatal: (?:The current branch|The upstream branch|unable to access|Could not read from|Authentication|No configured push|could not read Username)/gm,
  switched: /^(?:Switched to (?:a new |and reset )?branch|Already on|Reset branch) '(\S+)'/gm,
  headIsAt: /^HEAD is now at ([0-9a-f]{7,64})(?:\.{3})? (.*)/gm,
  restored: /^Updated \d+ paths? from/gm,
  conflict: /^CONFLICT \([^)\n]{1,40}\): (?:Merge conflict in (.+)|(\S+))/gm,
  couldNotApply: /could not apply [0-9a-f]{7}/gim,
  stoppedToEdit: /Stopped at [0-9a-f]{7}/gm,
  rebased: /Successfully rebased and updated (?:refs\/heads\/(\S+)\.$)?/gm,
  merged: /^Merge made by /gm,
  fastForwarded: /^Fast-forward$/gm,
  nothingToMerge: /^Already up.to.date|^Current branch \S+ is up to date/gm,
  stashed: /^Saved working directory/gm,
  nothingToStash: /^No local changes to save/gm,
  unstashed: /^Dropped (?:refs\/)?stash/gm,
  onBranch:
    /^(?:On branch (\S+)|HEAD detached (?:at|from) \S+|Not currently on any branch|(?:interactive )?rebase in progress)/gm,
  logEntry:
    /^(?:\* )?([0-9a-f]{7,64}) (?:\(((?:HEAD|tag: |[\w.-]+\/)[^)\n]*)\) )?(.+)|^commit ([0-9a-f]{40,64})(?: \((.*)\))?\n(?:[A-Z]\w+: .*\n){1,6}\n {4}(.+)/gm,
  pullRequest: /^ {0,4}(https?:\/\/\S{1,300}\/(?:pull|merge_requests)\/(\d+))\/?$/gm,
  notARepository: /^fatal: not a git repository/gim,
  cutShort: /truncated|content cleared/gim,
} as const;

/** A command line's output. Each pattern is searched for once, however many of the line's commands ask. */
export class GitOutput {
  readonly text: string;
  private readonly matches = new Map<RegExp, readonly RegExpExecArray[]>();

  constructor(text: string) {
    this.text = text;
  }

  all(pattern: RegExp): readonly RegExpExecArray[] {
    const found = this.matches.get(pattern) ?? [...this.text.matchAll(pattern)];
    this.matches.set(pattern, found);
    return found;
  }

  has(pattern: RegExp): boolean {
    return this.all(pattern).length > 0;
  }
}

export interface PushedRef {
  readonly source: string;
  readonly target: string;
  readonly accepted: boolean;
  readonly isTag: boolean;
  /** The commit that the remote branch moved to. A new branch shows none. */
  readonly hash: string | undefined;
}

/** The lines of a push's report. A fetch prints the like under "From", and a pager may have cut either heading. */
export function pushedRefs(output: GitOutput): PushedRef[] {
  const refs: PushedRef[] = [];
  let heading: string | undefined;
  for (const [, flag, summary, source = "", target = "", direction] of output.all(SAYS.pushedRef)) {
    if (direction) heading = direction;
    else if (heading ? heading === "To" : !target.endsWith(`/${source}`)) {
      refs.push({
        source,
        target,
        accepted: flag !== "!",
        isTag: summary === "[new tag]",
        hash: summary?.split(/\.+/)[1],
      });
    }
  }
  return refs;
}

export function sameHash(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && (one.startsWith(other) || other.startsWith(one));
}
