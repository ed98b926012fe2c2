import { beginRepository, branch, checkout, worktree } from "./branches.ts";
import { commit, reset } from "./commits.ts";
import type { Handler } from "./context.ts";
import { clean, restore, stage, stash } from "./files.ts";
import { merge, pick, rebase } from "./merges.ts";
import { push } from "./push.ts";
import { seeBranchName, seeLog } from "./see-log.ts";
import { seeStatus } from "./see-status.ts";

/** What each git verb does to the known state. */
export const CHANGES = new Map<string, Handler>([
  ["add", stage],
  ["rm", stage],
  ["mv", stage],
  ["restore", restore],
  ["clean", clean],
  ["stash", stash],
  ["commit", commit],
  ["reset", reset],
  ["checkout", checkout],
  ["switch", checkout],
  ["branch", branch],
  ["worktree", worktree],
  ["clone", beginRepository],
  ["init", beginRepository],
  ["submodule", beginRepository],
  ["merge", merge],
  ["pull", merge],
  ["rebase", rebase],
  ["cherry-pick", pick],
  ["revert", pick],
  ["push", push],
]);

/** What each git verb that changes nothing shows of it. */
export const OBSERVATIONS = new Map<string, Handler>([
  ["status", seeStatus],
  ["log", seeLog],
  ["show", seeLog],
  ["branch", seeBranchName],
  ["rev-parse", seeBranchName],
]);
