import { relative } from "node:path";
import { DETACHED } from "../../ledger/repository/checkout.ts";
import { type Block, excerpt, type Piece, verbatim } from "../../packet/block.ts";
import { joined, type Page, plural } from "../../packet/page.ts";
import type { Section } from "../../packet/section.ts";
import { pathList } from "../../packet/sections/describe.ts";
import { SECTIONS } from "../../packet/sections/index.ts";
import { commitPieces, pullRequest, state } from "../../packet/sections/state.ts";
import { PLACES, SAYS } from "../../packet/sections/state-sentences.ts";
import type { GitCommit, GitState } from "./git.ts";
import type { WorkingTree } from "./working-tree.ts";

const MOST_PATHS = 12;
const MOST_COMMITS = 5;
const SHORT_HASH = 7;

function paths(page: Page, { directory }: WorkingTree, list: readonly string[]): Piece[] {
  const names = list.map((path) => relative(directory, path));
  return pathList(page, names, MOST_PATHS);
}

function commit({ hash, subject }: GitCommit): Piece[] {
  return commitPieces({ hash: hash.slice(0, SHORT_HASH), subject });
}

function upstreamOf({ upstream }: GitState): Piece[] {
  if (!upstream || upstream.ahead + upstream.behind === 0) return [];
  const { name, ahead, behind } = upstream;
  const lag = behind > 0 ? `, and behind it by ${behind} at the last fetch` : "";
  return [SAYS.ahead, excerpt(name), ` by ${plural(ahead, "commit")}${lag}`];
}

/** In the words of the inferred section, so that a later packet reads it back as one. */
function gitSentences(page: Page, tree: WorkingTree, git: GitState): Piece[][] {
  const { branch, head, operation, conflicts, uncommitted, stashes } = git;
  const shared = git.upstream?.ahead === 0 ? [", which ", excerpt(git.upstream.name), " has too"] : [];
  const inConflict = conflicts.length > 0 ? [", with conflicts in ", ...paths(page, tree, conflicts)] : [];
  const listed = [`lists ${plural(uncommitted.length, "uncommitted path")}: `, ...paths(page, tree, uncommitted)];
  return [
    [PLACES.directory, verbatim(tree.directory), ...(branch ? [", on branch ", excerpt(branch)] : [", HEAD detached"])],
    head ? [SAYS.commit, ...commit(head), ...shared] : [],
    upstreamOf(git),
    operation ? [`A ${operation} is in progress`, ...inConflict] : [],
    [`${SAYS.status} `, ...(uncommitted.length > 0 ? listed : ["shows a clean tree"])],
    stashes > 0 ? [`${SAYS.stashed}${plural(stashes, "set")} of changes`] : [],
    pullRequest(page),
  ];
}

function differences(page: Page, tree: WorkingTree): Piece[][] {
  const { git, changedSince } = tree;
  if (tree.seemsUnrelated) return [["Few of its files are here, so this may be another project"]];
  const { branch } = page.ledger.repository.checkout;
  const commits = git?.moved?.commits ?? [];
  const shown = joined(commits.slice(0, MOST_COMMITS).map(commit), ",");
  const more = commits.length > MOST_COMMITS ? ` and ${commits.length - MOST_COMMITS} more` : "";
  const hasLeftBranch = git && branch !== undefined && branch !== DETACHED && branch !== git.branch;
  return [
    hasLeftBranch ? ["The log ended on another branch, ", excerpt(branch)] : [],
    commits.length > 0 ? [`${plural(commits.length, "commit")} since the log ended:`, ...shown, more] : [],
    git?.moved && commits.length === 0 ? ["HEAD has moved back since the log ended"] : [],
    changedSince.length > 0 ? ["Files changed since the log ended: ", ...paths(page, tree, changedSince)] : [],
  ].filter(({ length }) => length > 0);
}

function handoffSentences(page: Page, tree: WorkingTree, recallCommand?: string): Piece[][] {
  const { root = "", checks, jobs } = page.ledger;
  const { endedMs, git, isLogsOwn } = tree;
  const changes = differences(page, tree);
  return [
    ["Another agent did this work, and you take it over"],
    recallCommand
      ? ["For the original behind a [pointer], or to search, run `", verbatim(recallCommand), " POINTER_OR_WORDS`"]
      : [],
    endedMs ? [`The log ended at ${new Date(endedMs).toISOString().replace(/T(.{5}).*/, " $1")} UTC`] : [],
    git ? ["The state of play is from git, as of this handoff"] : [],
    isLogsOwn ? [] : ["The log was written in ", verbatim(root), ", and its paths are from there"],
    ...changes,
    changes.length > 0 && checks.length > 0 && !tree.seemsUnrelated
      ? ["Every check below ran before those changes"]
      : [],
    changes.length === 0 && git && endedMs ? ["No commit or change to a file was seen since the log ended"] : [],
    jobs.running.length > 0 ? ["The handles below were the other agent's, and your tools don't know them"] : [],
  ];
}

function paragraph(sentences: (page: Page) => Piece[][]): Pick<Section, "layout" | "draft"> {
  function draft(page: Page, heading: Block): void {
    for (const words of sentences(page).filter(({ length }) => length > 0)) {
      page.add(heading, { head: [...words, "."], subject: page.computed("state", undefined, ""), tier: "status" });
    }
  }
  return { layout: "sentences", draft };
}

/** The packet's sections, with git's own state in place of the inferred one, and what is new since the log ended. */
export function handoffSections(tree: WorkingTree, recallCommand?: string): Section[] {
  const { git } = tree;
  const now = git ? { ...state, ...paragraph((page) => gitSentences(page, tree, git)) } : state;
  // It is true only now. A later packet doesn't know this heading, and carries none of its sentences.
  const handoff = {
    name: "handoff",
    heading: "## Handoff",
    ...paragraph((page) => handoffSentences(page, tree, recallCommand)),
  };
  return SECTIONS.flatMap((section) => (section === state ? [now, handoff] : section));
}
