import type { LeftOff } from "../../ledger/carried/entries.ts";
import { resolvePath } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import type { Piece } from "../block.ts";
import { type Page, plural } from "../page.ts";
import { pathList, pointerPiece, readPathList } from "./describe.ts";
import { carried, SAYS } from "./state-sentences.ts";

// The sentences of the state of play that say what is uncommitted.

const MOST_LISTED = 6;
const LISTING = new RegExp(`^(?:${SAYS.uncommitted}|(?:${SAYS.changedSince}|${SAYS.status} )[^:]*: )(.+)\\.$`, "s");

export function readChanges(sentence: string): LeftOff | undefined {
  const list = LISTING.exec(sentence)?.[1];
  if (list === undefined) return undefined;
  const { paths, more } = readPathList(list);
  return { uncommitted: paths, unlisted: more };
}

function pathsListedIn({ ledger: { earlier } }: Page, sentence: string): string[] {
  return (readChanges(sentence)?.uncommitted ?? []).map((path) => resolvePath(earlier.root, path));
}

/** What git listed for an earlier packet, for as long as all of it holds. */
export function standingListing(page: Page): string[] {
  const { checkout, commits } = page.ledger.repository;
  const listing = checkout.status || commits.length > 0 ? [] : carried(page, `${SAYS.status} `).slice(-1);
  return listing.filter(
    (sentence) => readChanges(sentence) && pathsListedIn(page, sentence).every((path) => checkout.edits.has(path)),
  );
}

/** The edits that no listing of git's tells of, the latest first. */
function unlistedEdits(page: Page, isListed: (path: string) => boolean): Piece[] {
  const { repository, earlier } = page.ledger;
  const [listing] = standingListing(page);
  const told = new Set(listing === undefined ? [] : pathsListedIn(page, listing));
  const paths = repository.changedSince.filter((path) => !isScratch(path) && !isListed(path) && !told.has(path));
  const counted = (earlier.unlisted ?? 0) - (readChanges(listing ?? "")?.unlisted ?? 0);
  const perhapsMore = repository.hasUnlisted && !repository.checkout.status ? counted : 0;
  return pathList(page, paths.reverse(), MOST_LISTED, perhapsMore);
}

/** What git listed, and then the edits that it can't have seen. */
export function changes(page: Page): Piece[][] {
  const { changedSince, checkout } = page.ledger.repository;
  const { status } = checkout;
  const listedAs = (path: string): string | undefined =>
    status?.paths.find((listed) => `/${path}`.endsWith(`/${listed}`));
  const edits = unlistedEdits(page, (path) => !!status && (!status.editedSince.has(path) || !!listedAs(path)));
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
