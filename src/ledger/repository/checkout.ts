import { contains, relativeTo } from "../shell/paths.ts";
import type { Action, Write } from "../tools/action.ts";

export interface Commit {
  hash?: string | undefined;
  subject?: string | undefined;
  branch?: string | undefined;
  /** False where no push was seen since, and undefined where one may have happened out of sight. */
  pushed?: boolean | undefined;
  /** A rebase has replayed it, or else dropped it as empty. */
  isReplayed?: boolean;
  /** A log has since shown another commit at the tip of its branch, or one may have been made there unseen. */
  mayBeOvertaken?: boolean;
  /** An amend may have replaced it, so a later push says nothing of it. */
  mayBeAmended?: boolean;
  /** Absent for an earlier packet's, until a call shows it again. */
  origin: Action | undefined;
}

/** The agent's uncommitted changes to one file. */
export interface Edit {
  /** Oldest first. The index has so many of them. */
  readonly writes: Write[];
  stagedWrites: number;
  /** Whether the index has the file as it stands. */
  isStaged: boolean;
  /** It comes from an earlier packet, which doesn't say. */
  mayBeStaged?: boolean | undefined;
  /** Whether the index has it in any form. */
  isSurelyAdded: boolean;
  /** The first of the writes made the file. */
  readonly isNew: boolean;
  /** The first was an append, which makes a file where there is none, and no `git status` has told which. */
  mayBeNew: boolean;
  /** So many of the writes may have been committed out of sight. */
  doubtedWrites: number;
  /** So many are in a stash, a saved diff or a backup as well. */
  copiedWrites: number;
  /** The stretch in which the file was last known to differ from HEAD. */
  changedIn: number;
}

export type EditTraits = Pick<Edit, "isNew" | "mayBeNew" | "isStaged" | "mayBeStaged">;

export interface Stash {
  /** All that may be in it. */
  readonly edits: ReadonlyMap<string, Edit>;
  /** Those that are sure to be. */
  readonly paths: readonly string[];
  /** Those that are in it if git tracked them, which an append or an unsure `git add` leaves open. */
  readonly doubtedPaths: readonly string[];
  /** Those that may have stayed in the tree instead, for as long as nothing has committed or removed them there. */
  readonly mayHaveStayed: Set<string>;
  /** It has a copy of edits that stayed in the tree. */
  readonly holdsMore: boolean;
}

export function isUntracked({ isNew, isStaged, stagedWrites }: Edit): boolean {
  return isNew && !isStaged && stagedWrites === 0;
}

/** A change of branch that no call shows. */
export interface UnseenSwitch {
  readonly from: string;
  readonly fromHash: string | undefined;
  /** A log has shown both branches at one commit, so the files are the same. */
  keptCommit: boolean;
  isDated: boolean;
}

export type Operation = "merge" | "rebase" | "cherry-pick" | "revert";

/** Git's own name for the place of a detached head, which no branch may take. */
export const DETACHED = "HEAD";
/** Stands for git's verb where a helper may have moved HEAD. */
export const HELPER = "helper";
/** Each git command is held against every uncommitted path, so only the newest are followed. */
const MOST_EDITS = 500;
const MOST_STASHES = 4;
const OFTEN_IGNORED = /\/(?:node_modules|\.?venv|vendor|dist|build|out|target)\/|\/\.env(?:\.\w+)?$|\.local(?:\.\w+)?$/;

/** What is known of one working tree. What the tool calls don't settle is left out. */
export class Checkout {
  /** The highest directory known to lie in it, or "." while the conversation has named none. */
  root: string;
  /** Only one that was `found` may reach above its root. A `guessed` worktree is known by its folder's name alone. */
  kind: "found" | "guessed" | "worktree" | "repository";
  branch: string | undefined;
  /** Whether the call at hand has shown or set the branch. */
  wasBranchSeen = false;
  unseenSwitch: UnseenSwitch | undefined;
  /** The branch that `git branch` has made at HEAD, and in which stretch. */
  branchAtHead: { readonly name: string; readonly stretch: number } | undefined;
  /** Those made in the conversation, oldest first. A repository's worktrees share the list. */
  readonly commits: Commit[];
  /** The last one made, by an earlier packet's word. */
  earlierCommit: Commit | undefined;
  /** The commit that was last made or seen here, and the verb that has moved HEAD since, if any has. */
  head: Commit | undefined;
  movedBy: string | undefined;
  /** False where that command may never have run, or has not ended. */
  isMoveSure = true;
  /** Git's last count of the commits that the upstream lacks and of those that only it has, and how many were made after it. */
  ahead: { readonly upstream: string; readonly count: number; readonly behind: number; since: number } | undefined;
  lastPush: { readonly ok: boolean; readonly branch: string | undefined } | undefined;
  /** The agent's edits that are not known to be committed, stashed or undone, the latest last. */
  readonly edits = new Map<string, Edit>();
  /** The paths of writes that may have been passed over, until git lists or changes the files. */
  readonly perhapsEdited = new Set<string>();
  /** The last whole `git status`, until git changes the files or the index. */
  status: { readonly paths: readonly string[]; readonly editedSince: Set<string>; readonly origin: Action } | undefined;
  /** The last changes that git listed and was then told to throw away, which were none of the agent's edits. */
  discarded: { readonly paths: readonly string[]; readonly origin: Action } | undefined;
  /** Whether the last `git status` may have listed a file as untracked, until all are staged. */
  wasListedUntracked: ((path: string) => boolean) | undefined;
  /** Whether the agent has staged anything since the last commit. */
  hasStaged = false;
  /** Whether the work has ever been here. */
  wasWorkedIn = false;
  readonly stashes: Stash[] = [];
  /** An operation that stopped, and the conflicted files not yet marked as resolved. */
  inProgress: { readonly operation: Operation; readonly files: readonly string[] } | undefined;

  constructor(root: string, kind: Checkout["kind"], commits: Commit[] = []) {
    this.root = root;
    this.kind = kind;
    this.commits = commits;
  }

  get isWorktree(): boolean {
    return this.kind === "worktree" || this.kind === "guessed";
  }

  /** A worktree that was made by a relative path, from an unknown directory, is placed by the first path through it. */
  placeBy(path: string): void {
    const folder = `/${this.root.replace(/^(?:\.\.\/)+/, "")}`;
    const at = `${path}/`.indexOf(`${folder}/`);
    if (at >= 0) this.root = path.slice(0, at) + folder;
  }

  relocate(root: string): void {
    const edits = [...this.edits];
    this.edits.clear();
    for (const [path, edit] of edits)
      this.edits.set(contains(this.root, path) ? root + path.slice(this.root.length) : path, edit);
    this.root = root;
    this.kind = "worktree";
    this.status = undefined;
  }

  addEdit(path: string, write: Write | undefined, traits: EditTraits, stretch: number): void {
    const { isNew, mayBeNew, isStaged, mayBeStaged } = traits;
    const edit = this.edits.get(path) ?? {
      writes: [],
      stagedWrites: 0,
      isStaged,
      isSurelyAdded: false,
      isNew,
      mayBeNew,
      doubtedWrites: 0,
      copiedWrites: 0,
      changedIn: stretch,
    };
    if (edit.changedIn !== stretch) [edit.doubtedWrites, edit.changedIn] = [edit.writes.length, stretch];
    if (write) edit.writes.push(write);
    edit.isStaged = isStaged;
    edit.mayBeStaged = mayBeStaged;
    if (isStaged) [edit.stagedWrites, edit.isSurelyAdded] = [edit.writes.length, true];
    this.edits.delete(path);
    this.edits.set(path, edit);
    if (this.edits.size > MOST_EDITS) this.edits.delete(this.edits.keys().next().value as string);
    this.status?.editedSince.add(path);
  }

  addDoubtfulEdit(path: string): void {
    if (this.perhapsEdited.size < MOST_EDITS) this.perhapsEdited.add(path);
  }

  /** By custom, since no transcript need show `.gitignore`. */
  mayBeIgnored(path: string): boolean {
    return OFTEN_IGNORED.test(`/${relativeTo(this.root, path)}`);
  }

  mayBeUntracked(path: string, edit: Edit): boolean {
    const wasOutside = edit.isNew || edit.mayBeNew || this.wasListedUntracked?.(path) === true;
    return wasOutside && !edit.isSurelyAdded;
  }

  /** @param isSure The command that staged them is known to have run. */
  setStaged(test: (path: string, edit: Edit) => boolean, isStaged: boolean, isSure = true): void {
    for (const [path, edit] of this.edits) {
      if (!test(path, edit)) continue;
      [edit.isStaged, edit.stagedWrites] = [isStaged, isStaged ? edit.writes.length : 0];
      edit.isSurelyAdded = isStaged && (isSure || edit.isSurelyAdded);
    }
  }

  setCopied(test: (path: string) => boolean): void {
    for (const [path, edit] of this.edits) if (test(path)) edit.copiedWrites = edit.writes.length;
  }

  /** Of a file that was edited after it was staged, only the later writes are left. */
  commitIndex(): void {
    this.hasStaged = false;
    for (const [path, edit] of this.edits) {
      if (edit.stagedWrites === 0 || edit.isStaged) continue;
      const writes = edit.writes.slice(edit.stagedWrites);
      const doubtedWrites = Math.max(0, edit.doubtedWrites - edit.stagedWrites);
      const copiedWrites = Math.max(0, edit.copiedWrites - edit.stagedWrites);
      const rest = { writes, doubtedWrites, copiedWrites, stagedWrites: 0, isNew: false, mayBeNew: false };
      this.edits.set(path, { ...edit, ...rest });
    }
  }

  /** Removes the edits that are no longer known to be uncommitted. */
  forget(test: (path: string) => boolean = () => true): void {
    for (const path of this.edits.keys()) if (test(path)) this.edits.delete(path);
    for (const path of this.perhapsEdited) if (test(path)) this.perhapsEdited.delete(path);
    for (const { mayHaveStayed } of this.stashes.slice(-MOST_STASHES))
      for (const path of mayHaveStayed) if (test(path)) mayHaveStayed.delete(path);
  }

  /** Git gives up a stopped merge, pick or revert when HEAD is reset or switched. A rebase goes on. */
  endMerge(): void {
    if (this.inProgress?.operation !== "rebase") this.inProgress = undefined;
  }

  /** The newest of the commits. Bounds the cost of a conversation that has very many. */
  recentCommits(): Commit[] {
    const recent = this.commits.slice(-200);
    return this.earlierCommit ? [this.earlierCommit, ...recent] : recent;
  }

  get lastCommit(): Commit | undefined {
    return this.commits.at(-1) ?? this.earlierCommit;
  }

  /** Something may have been pushed out of sight, so no commit can be called unpushed any longer. */
  doubtUnpushed(): void {
    for (const commit of this.recentCommits()) commit.pushed ||= undefined;
    this.ahead = undefined;
  }

  /** @param sentCommits Whether git reported new commits on the remote, and not just that it is up to date. */
  markPushed(branch = this.branch, sentCommits = false): void {
    for (const commit of this.recentCommits().filter((each) => each.branch === branch && !each.mayBeAmended)) {
      commit.pushed ||= sentCommits || !commit.isReplayed || undefined;
    }
    if (this.head && branch === this.branch && !this.movedBy) this.head.pushed = true;
  }

  move(verb: string, isSure = true): void {
    this.isMoveSure = isSure || (this.isMoveSure && verb === this.movedBy);
    this.movedBy = verb;
    this.ahead = this.status = this.branchAtHead = undefined;
  }

  switchTo(branch: string | undefined, isSure = true): void {
    const last = this.lastCommit;
    const mayHaveCommitted = this.movedBy === "commit" || this.movedBy === HELPER;
    if (last && last.branch === this.branch && mayHaveCommitted) last.mayBeOvertaken = true;
    this.move("checkout", isSure);
    this.branch = branch;
    this.wasBranchSeen = true;
    this.head = this.lastPush = undefined;
  }

  /** Takes in the branch that git or the log names. Whoever switched it out of sight may have committed as well. */
  seeBranch(branch: string): void {
    this.wasBranchSeen = true;
    if (branch === this.branch || (branch === DETACHED && this.inProgress?.operation === "rebase")) return;
    if (this.branch !== undefined) {
      const fromHash = this.movedBy ? undefined : this.head?.hash;
      this.unseenSwitch = { from: this.branch, fromHash, keptCommit: false, isDated: false };
      this.switchTo(branch);
      this.forget();
      this.doubtUnpushed();
    } else if (this.movedBy !== "checkout") for (const commit of this.recentCommits()) commit.branch ??= branch;
    this.branch = branch;
  }
}
