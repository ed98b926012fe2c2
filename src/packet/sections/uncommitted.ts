import type { LeftOff } from "../../ledger/carried/entries.ts";
import { resolvePath } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import type { Piece } from "../block.ts";
import { type Page, plural } from "../page.ts";
import { pathList, pointerPiece, readPathList } from "./describe.ts";
import { carried, MOST_LISTED, SAYS } from "./state-sentences.ts";

// The sentences of the state of play that say what is uncommitted.

const LISTING = new RegExp(`^(?:${SAYS.uncommitted}|(?:${SAYS.changedSince}|${SAYS.status} )[^:]*: )(.+)\\.$`, "s");
const PERHAPS = "perhaps ";
const DOUBTS = new RegExp(`(?:^|; )${PERHAPS}`);

export function readChanges(sentence: string): LeftOff | undefined {
  // A doubt is carried on by the file's own line.
  const list = LISTING.exec(sentence)?.[1]?.split(DOUBTS, 1)[0];
  if (!list) return undefined;
  const { paths, hasMore } = readPathList(list);
  return sentence.startsWith(SAYS.status) ? { listedByGit: paths, hasMore } : { uncommitted: paths, hasMore };
}

/** What git listed for an earlier packet, for as long as all of it may hold. */
export function standingListing(page: Page): string[] {
  const { earlier, repository } = page.ledger;
  const { checkout, commits, inherited } = repository;
  const holds =
    !checkout.status && commits.length === 0 && [...inherited.keys()].every((path) => checkout.edits.has(path));
  return holds && earlier.listedByGit ? carried(page, `${SAYS.status} `).slice(-1) : [];
}

/** The edits that no listing of git's tells of, the latest first. */
function unlistedEdits(page: Page, isListed: (path: string) => boolean): Piece[] {
  const { repository, earlier } = page.ledger;
  const stands = standingListing(page).length > 0;
  const told = new Set(stands ? earlier.listedByGit?.map((path) => resolvePath(earlier.root, path)) : []);
  const paths = repository.changedSince.filter((path) => !isScratch(path) && !isListed(path) && !told.has(path));
  return pathList(page, paths.reverse(), MOST_LISTED, repository.hasUnlisted && !stands && !repository.checkout.status);
}

/** The sure edits, and then those that a condition may have passed over. */
function withDoubts(page: Page, edits: readonly Piece[]): Piece[] {
  const { repository, files } = page.ledger;
  const { perhapsEdited, edits: sure } = repository.checkout;
  const paths = [...perhapsEdited].filter((path) => !sure.has(path) && !isScratch(path) && files.find(path)?.perhaps);
  if (paths.length === 0) return [...edits];
  return [...edits, edits.length > 0 ? "; " : "", PERHAPS, ...pathList(page, paths.reverse())];
}

/** What git listed, and then the edits that it can't have seen. */
export function changes(page: Page): Piece[][] {
  const { changedSince, checkout } = page.ledger.repository;
  const { status } = checkout;
  const listedAs = (path: string): string | undefined =>
    status?.paths.find((listed) => `/${path}`.endsWith(`/${listed}`));
  const isListed = (path: string): boolean => !!status && (!status.editedSince.has(path) || !!listedAs(path));
  const edits = withDoubts(page, unlistedEdits(page, isListed));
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
