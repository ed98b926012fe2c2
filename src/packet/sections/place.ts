import type { LeftOff } from "../../ledger/carried/entries.ts";
import { DETACHED } from "../../ledger/repository/checkout.ts";
import { contains, isAbsolute, resolvePath } from "../../ledger/shell/paths.ts";
import { runsGit } from "../../ledger/tools/action.ts";
import { excerpt, type Piece, verbatim } from "../block.ts";
import type { Page } from "../page.ts";
import { pointerPiece } from "./describe.ts";
import { ON_BRANCH, PLACES, SAYS } from "./state-sentences.ts";

// The sentences of the state of play that say where the work is.

const DETACHED_HEAD = ", HEAD detached";
const PLACE = new RegExp(
  `^(?:(${PLACES.directory}|${PLACES.root}|${SAYS.session})(.+?)(?:${ON_BRANCH}(\\S+)|(${DETACHED_HEAD}))?|${PLACES.branch}(\\S+))\\.$`,
);

export function readPlace(sentence: string): LeftOff | undefined {
  const [whole, opening, folder, named, detached, branch = named ?? (detached && DETACHED)] =
    PLACE.exec(sentence) ?? [];
  if (whole === undefined) return undefined;
  return {
    ...(folder && (opening === SAYS.session ? { session: folder } : { root: folder })),
    ...(folder && opening === PLACES.directory && { directory: folder }),
    ...(branch && { branch }),
  };
}

/** Whether the work is in another checkout than when an earlier packet was written. */
export function hasMovedOn({ ledger: { directory, earlier } }: Page): boolean {
  return earlier.directory !== undefined && directory !== earlier.directory;
}

export function place(page: Page): Piece[] {
  const { directory, root, repository } = page.ledger;
  const { branch } = repository.checkout;
  const isNamed = branch !== undefined && branch !== DETACHED;
  if (root === undefined) return isNamed ? [PLACES.branch, excerpt(branch)] : [];
  const folder = [directory === undefined ? PLACES.root : PLACES.directory, verbatim(root)];
  return [...folder, ...(isNamed ? [ON_BRANCH, excerpt(branch)] : [branch ? DETACHED_HEAD : ""])];
}

/** Where the work is elsewhere, since a bare `git commit` would run here. */
export function sessionPlace({ ledger: { directory = "", actions, origins } }: Page): Piece[] {
  const session = resolvePath(undefined, actions.directory ?? "");
  const [own, work] = [session.toLowerCase(), resolvePath(undefined, directory).toLowerCase()];
  // With unlike roots, as in `~/a` and `/home/me/a`, they may be one folder.
  if (!isAbsolute(own) || own[0] !== work[0] || contains(work, own)) return [];
  // A `cd` further in may have lasted, which only a log would tell.
  const mayHaveMoved = contains(own, work) && origins.at(-1)?.message.directory === undefined;
  return mayHaveMoved ? [] : [SAYS.session, verbatim(session)];
}

/** A harness keeps its directory when the folder goes, and commands then fail there. */
export function vacatedPlace({ ledger: { actions, repository } }: Page): Piece[] {
  const session = resolvePath(undefined, actions.directory ?? "");
  const gone = [...repository.vacated.values()].find(({ root, isRetaken }) => !isRetaken && contains(root, session));
  if (!gone || !isAbsolute(session)) return [];
  return [SAYS.vacated, verbatim(gone.root), ` was ${gone.how}${pointerPiece(gone.origin)}`];
}

/** Until the session has moved on, or git has been told anything more of worktrees. */
export function isStillVacated({ ledger: { actions } }: Page, sentence: string): boolean {
  const root = sentence.slice(SAYS.vacated.length, sentence.lastIndexOf(" was "));
  return (
    contains(root, resolvePath(undefined, actions.directory ?? root)) &&
    !actions.all.some((action) => runsGit(action, "worktree"))
  );
}
