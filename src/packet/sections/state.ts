import type { Ledger } from "../../ledger/ledger.ts";
import type { Commit, RepositoryState } from "../../ledger/repository/state.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import { type Action, bodyText } from "../../ledger/tools/action.ts";
import type { Computed } from "../../rank/candidate.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import { joined, type Page } from "../page.ts";
import type { Section } from "../section.ts";
import { pathList } from "./describe.ts";

const LONGEST_SUBJECT = 110;
const MOST_LISTED = 8;
/** Each compaction would otherwise add one more list of changed files. */
const MOST_CARRIED = 2;
const PUSHED = ", pushed";
const UNPUSHED = ", no push seen since";

type Repository = RepositoryState<Action>;

export function commitPieces({ hash, subject }: Commit<Action>): Piece[] {
  return [
    ...(hash === undefined ? [] : [" ", excerpt(hash.slice(0, 10))]),
    ...(subject === undefined ? [] : [' "', excerpt(subject, LONGEST_SUBJECT), '"']),
  ];
}

function place({ ledger: { directory, root, repository, carriedState } }: Page): Piece[] {
  const name = repository.branch ?? (repository.commits.length === 0 ? carriedState?.branch : undefined);
  const branch = name === undefined ? [] : ["branch ", excerpt(name)];
  if (root === undefined) return branch.length > 0 ? ["On ", ...branch, "."] : [];
  const folder = [directory === undefined ? "Paths are from " : "In ", { ...excerpt(root), abridges: false }];
  if (repository.detached) return [...folder, ", HEAD detached."];
  return branch.length > 0 ? [...folder, ", on ", ...branch, "."] : [...folder, "."];
}

function lastCommit({ head, commits }: Repository): Piece[] {
  const commit = head ?? commits.at(-1);
  if (!commit) return [];
  // People push from their own terminals, so no push here is not the same as unpushed.
  const push = commit.pushed ? PUSHED : commit.pushed === false ? UNPUSHED : "";
  return [head ? "HEAD was last seen at" : "Last commit", ...commitPieces(commit), `${push}.`];
}

function trouble(page: Page): Piece[] {
  const { inProgress, lastPush } = page.ledger.repository;
  if (!inProgress) return lastPush?.ok === false ? ["The last push failed."] : [];
  const files =
    inProgress.files.length > 0 ? [", with conflicts in ", ...pathList(page, inProgress.files, MOST_LISTED)] : [];
  return [`A ${inProgress.operation} is in progress`, ...files, "."];
}

function changes(page: Page): Piece[] {
  const { changedSince, lastStatus, commits } = page.ledger.repository;
  const changed = changedSince.filter((path) => !isScratch(path)).toReversed();
  if (lastStatus?.clean) return ["git status showed a clean tree."];
  if (changed.length === 0) return [];
  return [
    commits.length > 0 ? "Changed since, uncommitted: " : "Uncommitted, as far as seen: ",
    ...pathList(page, changed, 6),
    ".",
  ];
}

function status({ lastStatus }: Repository): Piece[] {
  if (!lastStatus || lastStatus.lines.length === 0) return [];
  const text = lastStatus.origin.outputs.map(bodyText).join("\n");
  const lines = lastStatus.lines.slice(0, MOST_LISTED).map((span) => ['"', { text, ...span }, '"']);
  return ["git status: ", ...joined(lines, ", "), lastStatus.lines.length > MOST_LISTED ? " and more." : "."];
}

function pullRequests({ pullRequests: all }: Repository): Piece[] {
  const last = all.at(-1);
  // People merge in the browser, so what was seen is told in the past tense.
  return last?.state ? [`PR #${last.number} was ${last.state === "open" ? "opened" : last.state}.`] : [];
}

/** The sentences of an earlier packet that nothing since has outdated. */
function stillHolding({ carriedState, repository, actions }: Ledger): string[] {
  if (!carriedState) return [];
  const { commit, uncommitted, pullRequest, troubles } = carriedState;
  const { commits, head, lastPush, lastStatus, pullRequests } = repository;
  const pushed = lastPush?.ok && (lastPush.branch ?? carriedState.branch) === carriedState.branch;
  const usedGit = actions.all.some(({ effects }) => effects.some(({ type }) => type === "git"));
  return [
    head || commits.length > 0 ? undefined : pushed ? commit?.replace(UNPUSHED, PUSHED) : commit,
    ...(commits.length > 0 || lastStatus ? [] : uncommitted.slice(0, MOST_CARRIED)),
    ...(usedGit ? [] : troubles),
    pullRequests.length > 0 ? undefined : pullRequest,
  ].filter((sentence) => sentence !== undefined);
}

/** A short computed paragraph. What the tool calls don't settle goes unsaid. */
function draftState(page: Page, section: Block): void {
  const { repository, actions } = page.ledger;
  const stashed = repository.stashed.length > 0 ? ["Stashed: ", ...pathList(page, repository.stashed), "."] : [];
  const subject = (minor: boolean): Computed => page.computed("state", undefined, "", { minor });
  for (const head of [
    place(page),
    lastCommit(repository),
    trouble(page),
    changes(page),
    stashed,
    pullRequests(repository),
  ]) {
    if (head.length > 0) page.add(section, { head, subject: subject(false), tier: "status" });
  }
  const statusLines = status(repository);
  if (statusLines.length > 0) page.add(section, { head: statusLines, subject: subject(true) });

  for (const text of stillHolding(page.ledger)) {
    const head = [actions.all.length > 0 ? "Earlier: " : "", { ...excerpt(text), abridges: false }];
    page.add(section, { head, reports: page.carried("state"), subject: subject(false), tier: "status" });
  }
}

export const state: Section = { name: "state", heading: "## State of play", layout: "sentences", draft: draftState };
