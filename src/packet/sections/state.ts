import type { CarriedEntry } from "../../ledger/carried/entries.ts";
import { textOf } from "../../ledger/event.ts";
import { type Checkout, type Commit, DETACHED, HELPER } from "../../ledger/repository/checkout.ts";
import { contains, isAbsolute, resolvePath } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import { runsGit } from "../../ledger/tools/action.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import { type Page, plural } from "../page.ts";
import type { Section } from "../section.ts";
import { EARLIER, pathList, pointerPiece } from "./describe.ts";
import { droppedSince } from "./dropped-since.ts";

/** How each sentence opens, for the writer and the reader alike. Stored packets hold these: add, don't reword. */
export const SAYS = {
  place: "In ",
  root: "Paths are from ",
  branch: "On branch ",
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
const IN_PROGRESS = " is in progress";
const ON_BRANCH = ", on branch ";
const DETACHED_HEAD = ", HEAD detached";
const PUSHED = ", pushed";
/** People push from their own terminals, so no push here is not the same as unpushed. */
const UNPUSHED = ", no push seen since";

const OPENINGS = [EARLIER, ...Object.values(SAYS).slice(3), `A [\\w-]+${IN_PROGRESS}`].join("|");
const SENTENCE = new RegExp(`(?:${EARLIER})?(\\S.*?\\.)(?= (?:${OPENINGS})|$)`, "gs");
const PLACE = new RegExp(
  `^(?:(?:${SAYS.place}|${SAYS.root})(.+?)(?:${ON_BRANCH}(\\S+)|${DETACHED_HEAD})?|${SAYS.branch}(\\S+))\\.$`,
);

const LONGEST_SUBJECT = 110;
const LONGEST_STATE = 20_000;
const MOST_LISTED = 6;
const MOST_OTHERS = 2;
/** Each compaction would otherwise add one more list of changed files. */
const MOST_CARRIED = 2;

export function commitPieces({ hash, subject }: Pick<Commit, "hash" | "subject">): Piece[] {
  return [
    ...(hash === undefined ? [] : [" ", excerpt(hash.slice(0, 10))]),
    ...(subject === undefined ? [] : [' "', excerpt(subject, LONGEST_SUBJECT), '"']),
  ];
}

function carried(page: Page, ...openings: string[]): string[] {
  return page
    .carried(state.name)
    .map(textOf)
    .filter((text) => openings.some((opening) => text.startsWith(opening)));
}

/** The sentences in which an earlier packet listed what was uncommitted. */
function carriedChanges(page: Page): string[] {
  return carried(page, SAYS.uncommitted, SAYS.changedSince, `${SAYS.status} [`);
}

function pathsListedIn(sentence: string): string[] {
  return sentence.replace(/^[^:]*: |(?: and \d+ more)?\.$/g, "").split(", ");
}

/** Those of the files in them whose edits git may have dropped since. */
export function droppedChanges(page: Page): Set<string> {
  return droppedSince(page, carriedChanges(page).flatMap(pathsListedIn));
}

/** A list that git gave is of its time, and stays whole for as long as any of it holds. */
function withoutDropped(sentence: string, dropped: ReadonlySet<string>): string[] {
  const paths = pathsListedIn(sentence);
  const left = paths.filter((path) => !dropped.has(path));
  if (left.length === 0) return [];
  return [sentence.startsWith(SAYS.status) ? sentence : sentence.replace(paths.join(", "), () => left.join(", "))];
}

/** The branch that an earlier packet gave, unless the work has moved since. */
function carriedBranch(page: Page): string | undefined {
  const { root, repository } = page.ledger;
  const [, place = root, named, branch = named] =
    PLACE.exec(carried(page, SAYS.place, SAYS.root, SAYS.branch).at(-1) ?? "") ?? [];
  return place === root && repository.checkout.movedBy !== "checkout" ? branch : undefined;
}

function place(page: Page): Piece[] {
  const { directory, root, repository } = page.ledger;
  const branch = repository.checkout.branch ?? carriedBranch(page);
  const isNamed = branch !== undefined && branch !== DETACHED;
  if (root === undefined) return isNamed ? [SAYS.branch, excerpt(branch)] : [];
  const folder = [directory === undefined ? SAYS.root : SAYS.place, { ...excerpt(root), abridges: false }];
  return [...folder, ...(isNamed ? [ON_BRANCH, excerpt(branch)] : [branch ? DETACHED_HEAD : ""])];
}

/** Where the work is elsewhere, since a bare `git commit` would run here. */
function sessionPlace({ ledger: { directory = "", actions, origins } }: Page): Piece[] {
  const session = resolvePath(undefined, actions.directory ?? "");
  const [own, work] = [session.toLowerCase(), resolvePath(undefined, directory).toLowerCase()];
  // With unlike roots, as in `~/a` and `/home/me/a`, they may be one folder.
  if (!isAbsolute(own) || own[0] !== work[0] || contains(work, own)) return [];
  // A `cd` further in may have lasted, which only a log would tell.
  const mayHaveMoved = contains(own, work) && origins.at(-1)?.message.directory === undefined;
  return mayHaveMoved ? [] : [SAYS.session, { ...excerpt(session), abridges: false }];
}

/** A harness keeps its directory when the folder goes, and commands then fail there. */
function vacatedPlace({ ledger: { actions, repository } }: Page): Piece[] {
  const session = resolvePath(undefined, actions.directory ?? "");
  const gone = [...repository.vacated.values()].find(({ root, isRetaken }) => !isRetaken && contains(root, session));
  if (!gone || !isAbsolute(session)) return [];
  return [SAYS.vacated, { ...excerpt(gone.root), abridges: false }, ` was ${gone.how}${pointerPiece(gone.origin)}`];
}

function pushMark({ pushed }: Commit): string {
  return pushed ? PUSHED : pushed === false ? UNPUSHED : "";
}

function lastCommit({ ledger: { repository } }: Page): Piece[] {
  const { head, movedBy, branch, commits } = repository.checkout;
  const commit = head ?? commits.at(-1);
  const isMade = !!commit && commits.includes(commit);
  if (!commit || (movedBy && !isMade) || (!head && commit.isPassed)) return [];
  const mover = movedBy === HELPER ? "; a helper may have committed since" : `; a git ${movedBy} came after it`;
  const isElsewhere = !!commit.branch && commit.branch !== DETACHED && branch !== undefined && commit.branch !== branch;
  return [
    isMade ? SAYS.commit : SAYS.head,
    ...commitPieces(commit),
    ...(isElsewhere ? [" on ", excerpt(commit.branch ?? "")] : []),
    pushMark(commit),
    movedBy && !isElsewhere ? mover : "",
  ];
}

function otherRepository({ root, head }: Readonly<Checkout>): Piece[] {
  if (!head) return [];
  const branch = head.branch && head.branch !== DETACHED ? [ON_BRANCH, excerpt(head.branch)] : [];
  const folder = { ...excerpt(root), abridges: false };
  return [SAYS.elsewhere, folder, ...branch, ", last", ...commitPieces(head), pushMark(head)];
}

function ahead({ ledger: { repository } }: Page): Piece[] {
  const { upstream = "", count = 0, since = 0 } = repository.checkout.ahead ?? {};
  const later = since > 0 ? `, and ${since} more made since` : "";
  return count > 0
    ? [SAYS.ahead, excerpt(upstream), ` by ${plural(count, "commit")} at the last git status${later}`]
    : [];
}

function trouble(page: Page): Piece[] {
  const { inProgress, lastPush } = page.ledger.repository.checkout;
  if (!inProgress) return lastPush?.ok === false ? [SAYS.pushFailed] : [];
  const files =
    inProgress.files.length > 0 ? [", with conflicts in ", ...pathList(page, inProgress.files, MOST_LISTED)] : [];
  return [`A ${inProgress.operation}${IN_PROGRESS}`, ...files];
}

/** What git listed, and then the edits that it can't have seen. */
function changes(page: Page): Piece[][] {
  const { changedSince, checkout } = page.ledger.repository;
  const { status } = checkout;
  const listedAs = (path: string): string | undefined =>
    status?.paths.find((listed) => `/${path}`.endsWith(`/${listed}`));
  const isNews = (path: string): boolean =>
    !isScratch(path) && (!status || (status.editedSince.has(path) && !listedAs(path)));
  const edits = pathList(page, changedSince.filter(isNews).reverse(), MOST_LISTED);
  if (!status?.paths.length)
    return [edits.length > 0 ? [SAYS.uncommitted, ...edits] : status ? [`${SAYS.status} showed a clean tree`] : []];
  const heading = `${SAYS.status}${pointerPiece(status.origin)} listed ${plural(status.paths.length, "uncommitted path")}: `;
  // The list is cut, so the agent's latest work leads.
  const latest = changedSince.slice(-MOST_LISTED).reverse();
  const leading = latest.flatMap((path) => listedAs(path) ?? []);
  return [
    [heading, ...pathList(page, [...leading, ...status.paths], MOST_LISTED)],
    edits.length > 0 ? [`${SAYS.changedSince}, too: `, ...edits] : [],
  ];
}

/** People merge in the browser, so what was seen is told in the past tense. */
export function pullRequest({ ledger: { repository } }: Page): Piece[] {
  const { pullRequest: seen, checkout } = repository;
  const isCurrent = seen && (seen.state !== "opened" || (seen.branch ?? checkout.branch) === checkout.branch);
  return isCurrent ? [`${SAYS.pullRequest}${seen.number} was ${seen.state}`] : [];
}

/** Until the session has moved on, or git has been told anything more of worktrees. */
function isStillVacated({ ledger: { actions } }: Page, sentence: string): boolean {
  const root = sentence.slice(SAYS.vacated.length, sentence.lastIndexOf(" was "));
  return (
    contains(root, resolvePath(undefined, actions.directory ?? root)) &&
    !actions.all.some((action) => runsGit(action, "worktree"))
  );
}

/** The sentences of an earlier packet that nothing since has outdated. */
function stillHolding(page: Page): string[] {
  const { repository, actions, root } = page.ledger;
  const { commits, head, lastPush, status, discarded } = repository.checkout;
  const branch = carriedBranch(page);
  const pushed = lastPush?.ok && (lastPush.branch ?? branch) === branch;
  const usedGit = actions.all.some((action) => runsGit(action));
  const commit = head || commits.length > 0 ? [] : carried(page, SAYS.commit, SAYS.head).slice(0, 1);
  const dropped = droppedChanges(page);
  const listed = carriedChanges(page)
    .slice(0, MOST_CARRIED)
    .flatMap((sentence) => withoutDropped(sentence, dropped));
  const session = carried(page, SAYS.session).filter((text) => text !== `${SAYS.session}${root}.`);
  return [
    ...commit.map((text) => (pushed ? text.replace(UNPUSHED, PUSHED) : text)),
    ...(commits.length > 0 || status ? [] : listed),
    ...(usedGit || status ? [] : carried(page, SAYS.ahead, SAYS.stashed, SAYS.perhapsStashed, SAYS.pushFailed, "A ")),
    ...(discarded ? [] : carried(page, SAYS.discarded).slice(0, 1)),
    ...(repository.commits.length > 0 ? [] : carried(page, SAYS.elsewhere).slice(0, MOST_OTHERS)),
    ...(repository.pullRequest ? [] : carried(page, SAYS.pullRequest).slice(0, 1)),
    ...(actions.directory === undefined ? session.slice(0, 1) : []),
    ...carried(page, SAYS.vacated).filter((text) => isStillVacated(page, text)),
  ];
}

/** A short computed paragraph. What the tool calls don't settle goes unsaid. */
function draft(page: Page, section: Block): void {
  const { repository, actions } = page.ledger;
  const { stashes, discarded } = repository.checkout;
  const listing = (opening: string, paths: string[]): Piece[] =>
    paths.length > 0 ? [opening, ...pathList(page, paths)] : [];
  const sentences = [
    place(page),
    lastCommit(page),
    ahead(page),
    trouble(page),
    ...changes(page),
    listing(
      SAYS.stashed,
      stashes.flatMap(({ paths }) => paths),
    ),
    listing(
      SAYS.perhapsStashed,
      stashes.flatMap(({ doubtedPaths }) => doubtedPaths),
    ),
    discarded ? [`${SAYS.discarded}${pointerPiece(discarded.origin)}: `, ...pathList(page, discarded.paths)] : [],
    pullRequest(page),
    ...repository.others.slice(-MOST_OTHERS).map(otherRepository),
    sessionPlace(page),
    vacatedPlace(page),
  ];
  for (const words of sentences.filter(({ length }) => length > 0)) {
    page.add(section, { head: [...words, "."], subject: page.computed("state", undefined, ""), tier: "status" });
  }
  for (const text of stillHolding(page)) {
    const head = [actions.all.length > 0 ? EARLIER : "", { ...excerpt(text), abridges: false }];
    page.add(section, {
      head,
      reports: page.carried(state.name),
      subject: page.computed("state", undefined, ""),
      tier: "status",
    });
  }
}

function readBack(entries: readonly CarriedEntry[], text: string): CarriedEntry[] {
  return entries.flatMap((entry) => {
    const paragraph = text.slice(entry.start, Math.min(entry.end, entry.start + LONGEST_STATE)).trimEnd();
    return [...paragraph.matchAll(SENTENCE)].map(({ 0: whole, 1: sentence = "", index }) => {
      const end = entry.start + index + whole.length;
      return { ...entry, start: end - sentence.length, end, root: PLACE.exec(sentence)?.[1] };
    });
  });
}

export const state: Section = { name: "state", heading: "## State of play", layout: "sentences", draft, readBack };
