import type { CarriedEntry, LeftOff } from "../../ledger/carried/entries.ts";
import { textOf } from "../../ledger/event.ts";
import { type Checkout, type Commit, DETACHED, HELPER } from "../../ledger/repository/checkout.ts";
import { MASK } from "../../ledger/secrets.ts";
import { runsGit } from "../../ledger/tools/action.ts";
import { type Block, excerpt, type Piece, verbatim } from "../block.ts";
import { type Page, plural } from "../page.ts";
import { CUT } from "../print.ts";
import { rebased } from "../rebase.ts";
import type { Section } from "../section.ts";
import { EARLIER, pathList, pointerPiece } from "./describe.ts";
import { hasMovedOn, isStillVacated, place, readPlace, sessionPlace, vacatedPlace } from "./place.ts";
import { carried, MOST_LISTED, ON_BRANCH, SAYS, STATE } from "./state-sentences.ts";
import { changes, readChanges, standingListing } from "./uncommitted.ts";

const IN_PROGRESS = " is in progress";
const PUSHED = ", pushed";
/** People push from their own terminals, so no push here is not the same as unpushed. */
const UNPUSHED = ", no push seen since";
const MOVER = /(?:; a (?:helper may have committed since|git [\w-]+ (?:came|may have come) after it))?\.$/;
const COMMIT = new RegExp(
  `^(?:(${SAYS.commit})|${SAYS.head})(?: ([0-9a-f]{7,10}))?(?: "(.*)")?(?: on ([^\\s,;]+))?(${PUSHED}|${UNPUSHED})?(;.*)?\\.$`,
);

const OPENINGS = [EARLIER, ...Object.values(SAYS), `A [\\w-]+${IN_PROGRESS}`].join("|");
/** Sticky, or else words without an end would be searched again from each of their characters. */
const SENTENCE = new RegExp(` ?(?:${EARLIER})?(\\S.*?\\.)(?= (?:${OPENINGS})|$)`, "gsy");

const LONGEST_SUBJECT = 110;
const LONGEST_STATE = 20_000;
const MOST_OTHERS = 2;

export function commitPieces({ hash, subject }: Pick<Commit, "hash" | "subject">): Piece[] {
  return [
    ...(hash === undefined ? [] : [" ", excerpt(hash.slice(0, 10))]),
    ...(subject === undefined ? [] : [' "', excerpt(subject, LONGEST_SUBJECT), '"']),
  ];
}

function pushMark({ pushed }: Commit): string {
  return pushed ? PUSHED : pushed === false ? UNPUSHED : "";
}

function moverOf({ movedBy, isMoveSure }: Readonly<Checkout>): string {
  if (movedBy === HELPER) return "; a helper may have committed since";
  return `; a git ${movedBy} ${isMoveSure ? "came" : "may have come"} after it`;
}

function lastCommit({ ledger: { repository } }: Page): Piece[] {
  const { head, movedBy, branch, commits, earlierCommit } = repository.checkout;
  const commit = head ?? commits.at(-1);
  const isMade = !!commit && (commit === earlierCommit || commits.includes(commit));
  if (!commit?.origin || (movedBy && !isMade) || (!head && commit.mayBeOvertaken)) return [];
  const isElsewhere = !!commit.branch && commit.branch !== DETACHED && branch !== undefined && commit.branch !== branch;
  return [
    isMade ? SAYS.commit : SAYS.head,
    ...commitPieces(commit),
    ...(isElsewhere ? [" on ", excerpt(commit.branch ?? "")] : []),
    pushMark(commit),
    movedBy && !(isElsewhere && movedBy === "checkout") ? moverOf(repository.checkout) : "",
  ];
}

function readCommit(sentence: string): LeftOff | undefined {
  const [, made, hash, quoted, branch, mark, mover] = COMMIT.exec(sentence) ?? [];
  const subject = quoted?.includes(CUT) || quoted?.includes(MASK) ? undefined : quoted;
  if (hash === undefined && subject === undefined) return undefined;
  const pushed = mark === undefined ? undefined : mark === PUSHED;
  return { commit: { hash, subject, branch, pushed, isMade: !!made, isHead: !branch && !mover } };
}

function otherRepository({ root, head }: Readonly<Checkout>): Piece[] {
  if (!head) return [];
  const branch = head.branch && head.branch !== DETACHED ? [ON_BRANCH, excerpt(head.branch)] : [];
  const folder = verbatim(root);
  return [SAYS.elsewhere, folder, ...branch, ", last", ...commitPieces(head), pushMark(head)];
}

function ahead({ ledger: { repository } }: Page): Piece[] {
  const { upstream = "", count = 0, behind = 0, since = 0 } = repository.checkout.ahead ?? {};
  const later = since > 0 ? `, and ${since} more made since` : "";
  const diverged = behind > 0 ? ` and behind by ${behind}` : "";
  return count > 0
    ? [SAYS.ahead, excerpt(upstream), ` by ${plural(count, "commit")}${diverged} at the last git status${later}`]
    : [];
}

function trouble(page: Page): Piece[] {
  const { inProgress, lastPush } = page.ledger.repository.checkout;
  if (!inProgress) return lastPush?.ok === false ? [SAYS.pushFailed] : [];
  const files =
    inProgress.files.length > 0 ? [", with conflicts in ", ...pathList(page, inProgress.files, MOST_LISTED)] : [];
  return [`A ${inProgress.operation}${IN_PROGRESS}`, ...files];
}

/** People merge in the browser, so what was seen is told in the past tense. */
export function pullRequest({ ledger: { repository } }: Page): Piece[] {
  const { pullRequest: seen, checkout } = repository;
  const isCurrent = seen && (seen.state !== "opened" || (seen.branch ?? checkout.branch) === checkout.branch);
  return isCurrent ? [`${SAYS.pullRequest}${seen.number} was ${seen.state}`] : [];
}

/** An earlier packet's commit, until another is seen in its checkout. */
function carriedCommit(page: Page): string[] {
  const { earlier, repository } = page.ledger;
  const { commits, head, earlierCommit, lastPush, movedBy } = repository.checkout;
  const [text] = carried(page, SAYS.commit, SAYS.head);
  if (text === undefined) return [];
  const isMade = text.startsWith(SAYS.commit);
  if (hasMovedOn(page)) {
    const isOvertaken = repository.others.some(({ root }) => root === earlier.directory);
    const elsewhere = `${SAYS.elsewhere}${earlier.directory}, last${text.slice(SAYS.commit.length)}`;
    return isMade && !isOvertaken ? [elsewhere.replace(UNPUSHED, "")] : [];
  }
  if (head?.origin || commits.length > 0 || (movedBy && !isMade) || earlierCommit?.mayBeOvertaken) return [];
  // A sentence that names no commit whole can't be followed through a push.
  const marked = text.replace(UNPUSHED, earlierCommit ? pushMark(earlierCommit) : lastPush?.ok ? "" : UNPUSHED);
  return [movedBy ? `${marked.replace(MOVER, "")}${moverOf(repository.checkout)}.` : marked];
}

/** The sentences of an earlier packet that nothing since has outdated. */
function stillHolding(page: Page): string[] {
  const { repository, actions } = page.ledger;
  const { status, discarded } = repository.checkout;
  const isUntouched = !status && !hasMovedOn(page) && !actions.all.some((action) => runsGit(action));
  return [
    ...carriedCommit(page),
    ...standingListing(page),
    ...(isUntouched ? carried(page, SAYS.ahead, SAYS.stashed, SAYS.perhapsStashed, SAYS.pushFailed, "A ") : []),
    ...(discarded ? [] : carried(page, SAYS.discarded).slice(0, 1)),
    ...(repository.commits.length > 0 ? [] : carried(page, SAYS.elsewhere).slice(0, MOST_OTHERS)),
    ...(repository.pullRequest ? [] : carried(page, SAYS.pullRequest).slice(0, 1)),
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
  const lines = new Map(page.carried(STATE).map((line) => [textOf(line), line]));
  const holding = stillHolding(page).map((text) => [
    actions.all.length > 0 ? EARLIER : "",
    verbatim(rebased(page.ledger, text, lines.get(text), STATE)),
  ]);
  for (const head of [...sentences.filter(({ length }) => length > 0).map((words) => [...words, "."]), ...holding]) {
    const subject = page.computed("state", undefined, "");
    page.add(section, { head, reports: page.carried(STATE), subject, tier: "status" });
  }
}

function readBack(entries: readonly CarriedEntry[], text: string): CarriedEntry[] {
  return entries.flatMap((entry) => {
    const paragraph = text.slice(entry.start, Math.min(entry.end, entry.start + LONGEST_STATE)).trimEnd();
    return [...paragraph.matchAll(SENTENCE)].map(({ 0: whole, 1: sentence = "", index }) => {
      const end = entry.start + index + whole.length;
      return {
        ...entry,
        start: end - sentence.length,
        end,
        leftOff: readPlace(sentence) ?? readCommit(sentence) ?? readChanges(sentence),
      };
    });
  });
}

export const state: Section = { name: STATE, heading: "## State of play", layout: "sentences", draft, readBack };
