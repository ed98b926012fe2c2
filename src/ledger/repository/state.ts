import type { Span } from "../../span.ts";

/** `Origin` is whatever the caller uses to point back at a tool call. */
export interface Commit<Origin> {
  readonly hash?: string;
  readonly subject?: string;
  readonly branch?: string;
  /** Undefined where the conversation doesn't settle it. */
  readonly pushed: boolean | undefined;
  readonly origin: Origin;
}

export interface Push<Origin> {
  readonly ok: boolean;
  readonly branch?: string;
  readonly origin: Origin;
}

export interface Status<Origin> {
  readonly clean: boolean;
  /** The lines of that call's output which name changed files. */
  readonly lines: readonly Span[];
  readonly origin: Origin;
}

export type Operation = "merge" | "rebase" | "cherry-pick" | "revert";

/** An operation that stopped and waits to be continued or aborted. */
export interface InProgress<Origin> {
  readonly operation: Operation;
  /** The conflicted files not yet marked as resolved, as git names them. */
  readonly files: readonly string[];
  readonly origin: Origin;
}

export interface PullRequest<Origin> {
  readonly number: number;
  readonly url?: string;
  readonly state?: "open" | "merged" | "closed";
  readonly origin: Origin;
}

/** What the tool calls show of the repository where the work happens. What they don't settle is left out. */
export interface RepositoryState<Origin> {
  readonly directory?: string;
  readonly branch?: string;
  readonly detached: boolean;
  /** Those made in the conversation and not since amended or reset away, oldest first. */
  readonly commits: readonly Commit<Origin>[];
  /** The checked-out commit as git showed it, unless it is one of `commits`. */
  readonly head?: Commit<Origin>;
  readonly lastPush?: Push<Origin>;
  /** Paths edited and not since committed, stashed or restored. Empty doesn't prove a clean tree; `lastStatus` does. */
  readonly changedSince: readonly string[];
  /** Edited paths that wait in a stash. */
  readonly stashed: readonly string[];
  /** The last `git status` of the whole tree, if nothing since has outdated it. */
  readonly lastStatus?: Status<Origin>;
  readonly inProgress?: InProgress<Origin>;
  readonly pullRequests: readonly PullRequest<Origin>[];
}
