import { textOf } from "../../ledger/event.ts";
import type { Page } from "../page.ts";

export const STATE = "state";

/** How each sentence opens, for the writer and the reader alike. Stored packets hold these: add, don't reword. */
export const SAYS = {
  commit: "Last commit",
  head: "HEAD was last seen at",
  ahead: "Ahead of ",
  status: "git status",
  changedSince: "Changed since",
  uncommitted: "Uncommitted, as far as seen: ",
  stashed: "Stashed: ",
  perhapsStashed: "Perhaps stashed: ",
  pullRequest: "PR #",
  pushFailed: "The last push failed",
  discarded: "Discarded uncommitted changes",
  elsewhere: "Also committed in ",
  session: "The session was running in ",
  vacated: "The worktree ",
} as const;
/** Likewise for the first sentence. */
export const PLACES = { directory: "In ", root: "Paths are from ", branch: "On branch " } as const;
export const MOST_LISTED = 6;
export const ON_BRANCH = ", on branch ";

/** The sentences of an earlier packet's state that open in one of these ways. */
export function carried(page: Page, ...openings: string[]): string[] {
  return page.carriedOpening(STATE, ...openings).map(textOf);
}
