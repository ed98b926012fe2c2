import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import { relativeTo } from "../../ledger/shell/paths.ts";
import { type Declaration, declarationsOf } from "../../ledger/state/declarations.ts";
import { commentOf, definitionOf } from "../../ledger/state/definitions.ts";
import { holdsProse, holdsTests, isScratch } from "../../ledger/state/file-kinds.ts";
import { byLastTouch, type FileRecord } from "../../ledger/state/files.ts";
import type { Write } from "../../ledger/tools/action.ts";
import type { Marks } from "../../rank/candidate.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import { CUT } from "../print.ts";
import type { Section } from "../section.ts";
import { listedBefore, remainder } from "./remainder.ts";
import { droppedChanges } from "./state.ts";

/** Older files than these could never win a place for their declarations. */
const MOST_DETAILED_FILES = 40;
const MOST_DECLARATIONS = 12;
const MOST_DEFINITIONS = 5;
const LONGEST_COMMENT = 220;
const LOSSES = {
  "folder moved": "its folder has since been moved",
  "worktree removed": "its worktree has since been removed",
} as const;
const DISCARDS = {
  sure: "git was then told to drop its uncommitted edits",
  doubtful: "git may since have dropped its edits",
} as const;

function statusPieces(page: Page, { status, perhaps, movedFrom, wasEditedBefore, lost, writes }: FileRecord): Piece[] {
  const edits = writes.length;
  if (edits === 0) return [` (perhaps ${perhaps})`];
  const doubt = perhaps ? `; perhaps ${perhaps} since` : "";
  if (status === "read" || status === "restored") return [` (deleted, and back since${doubt})`];
  const discard = status === "deleted" ? undefined : page.ledger.repository.thrownAway.get(writes.at(-1) as Write);
  const loss = lost ? LOSSES[lost] : discard && DISCARDS[discard];
  const ending = `${loss ? `; ${loss}` : ""}${doubt})`;
  if (!movedFrom || status !== "created")
    return [` (${status}${status === "edited" && edits > 1 ? ` ${edits}×` : ""}`, ending];
  const isEdited = edits > 1 || wasEditedBefore;
  return [" (moved from ", page.path(movedFrom.path), isEdited ? ", and edited" : "", ending];
}

function addNames(page: Page, line: Block, file: FileRecord, declarations: readonly Declaration[]): void {
  declarations.forEach(({ name, change }, place) => {
    const subject = page.computed("declaration", file.lastTouch, name, { place });
    page.add(line, { head: change === "written" ? [excerpt(name)] : [excerpt(name), ` (${change})`], subject });
    page.told.add(name);
  });
}

/** What the agent built, in its own words: a new declaration with its comment. */
function addDefinition(page: Page, line: Block, file: FileRecord, declaration: Declaration, marks: Marks): void {
  const text = declaration.write.added;
  const comment = commentOf(declaration);
  const { start, end, isWhole } = definitionOf(declaration, file);
  const explanation: Piece[] = comment.start < comment.end ? [{ text, ...comment, most: LONGEST_COMMENT }, "\n "] : [];
  const head = ['\n + "', ...explanation, { text, start, end }, isWhole ? '"' : ` ${CUT}"`];
  // A bare signature adds little to the name.
  if (!isWhole && explanation.length === 0) return;
  const subject = page.computed("declaration", file.lastTouch, text.slice(comment.start, end), marks);
  page.add(line, { head, subject });
}

/** What a command leaves in a scratch file is a by-product, and the step that ran it names the file. */
function isByProduct({ path, writes }: FileRecord): boolean {
  return isScratch(path) && writes.every(({ added }) => added === "");
}

/** A file that is removed unread was as a rule in the way. */
function isTidiedAway({ status, perhaps, reads }: FileRecord): boolean {
  return (status === "seen" ? perhaps : status) === "deleted" && reads.length === 0;
}

function addCarriedFiles(page: Page, heading: Block, firstPlace: number): void {
  const pathOf = (line: LedgerEvent): string => textOf(line).split(" (", 1)[0] ?? "";
  const lines = listedBefore(page, filesChanged.name).filter(
    (line) => !page.ledger.files.find(pathOf(line))?.writes.length,
  );
  const dropped = droppedChanges(page);
  lines.forEach((line, at) => {
    const [marks, path] = [{ place: firstPlace + at }, pathOf(line)];
    if (!dropped.has(path) || !textOf(line).startsWith(`${path} (edited`))
      page.addCarried(heading, line, "changedFile", marks, "record");
    else {
      const head = [excerpt(path), ` (edited; ${DISCARDS.doubtful})`];
      page.add(heading, {
        head,
        reports: [line],
        subject: page.computed("changedFile", line, path, marks),
        tier: "record",
      });
    }
  });
}

/** A line for each changed file, newest first, with what its changes declared. */
export const filesChanged: Section = {
  name: "files",
  heading: "## Files changed",
  draft(page, heading): void {
    const { files, root, repository } = page.ledger;
    const uncommitted = new Set(repository.changedSince.map((path) => files.find(path)));
    // A move is told once, under the new name.
    const moved = new Set(
      files.all.map((file) => (file.status === "created" && !isByProduct(file) ? file.movedFrom : undefined)),
    );
    const isFormerName = (file: FileRecord): boolean =>
      file.status === "deleted" && (moved.has(file) || file.movedFrom?.status === "deleted");
    const changed = files.all
      .filter((file) => (file.writes.length > 0 || file.perhaps) && !isByProduct(file) && !isFormerName(file))
      .sort(byLastTouch);
    for (const [place, file] of changed.entries()) {
      const { path, lastTouch, writes } = file;
      const minor = isScratch(path) || isTidiedAway(file);
      const unresolved = uncommitted.has(file);
      const name = relativeTo(root, path);
      const line = page.add(heading, {
        head: [page.path(path), ...statusPieces(page, file)],
        layout: "names",
        subject: page.computed("changedFile", lastTouch, name, { minor, unresolved, place, times: writes.length }),
        tier: minor ? undefined : "record",
        reports: lastTouch && [lastTouch.call],
      });
      if (minor || place >= MOST_DETAILED_FILES || holdsProse(path)) continue;

      const declarations = declarationsOf(file, repository.thrownAway).slice(0, MOST_DECLARATIONS);
      addNames(page, line, file, declarations);
      // A test's name says what it is for.
      const defined = holdsTests(name) ? [] : declarations.filter(({ change }) => change !== "removed");
      defined.slice(0, MOST_DEFINITIONS).forEach((declaration, before) => {
        addDefinition(page, line, file, declaration, { minor: true, unresolved, place: before });
      });
    }
    addCarriedFiles(page, heading, changed.length);
  },
  closing: (page, leftOut) => remainder(page, filesChanged.name, leftOut, "file"),
};
