import { relativeTo } from "../../ledger/shell/paths.ts";
import { type Declaration, declarationsOf } from "../../ledger/state/declarations.ts";
import { commentOf, definitionOf } from "../../ledger/state/definitions.ts";
import { holdsProse, holdsTests, isScratch } from "../../ledger/state/file-kinds.ts";
import { byLastTouch, type FileRecord } from "../../ledger/state/files.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import { CUT } from "../print.ts";
import type { Page } from "./page.ts";

/** Older files than these could never win a place for their declarations. */
const MOST_DETAILED_FILES = 24;
const MOST_DECLARATIONS = 12;
const MOST_DEFINITIONS = 5;
const LONGEST_COMMENT = 220;
const PROMINENCE: Readonly<Record<Declaration["change"], number>> = { removed: 1.6, added: 1.1, written: 1 };

function statusText({ status, writes: { length: edits } }: FileRecord): string {
  return ` (${status}${status === "edited" && edits > 1 ? ` ${edits}×` : ""})`;
}

function addNames(page: Page, line: Block, file: FileRecord, declarations: readonly Declaration[]): void {
  declarations.forEach(({ name, change }, at) => {
    const fact = page.computed("file-reference", file.lastTouch, name, PROMINENCE[change] / (1 + at / 10));
    const head = change === "written" ? [excerpt(name)] : [excerpt(name), ` (${change})`];
    page.draft.add(line, { head, fact });
  });
}

/** What the agent built, in its own words: a new declaration with its comment. */
function addDefinition(page: Page, line: Block, file: FileRecord, declaration: Declaration, prominence: number): void {
  const text = declaration.write.added;
  const comment = commentOf(declaration);
  const { start, end, isWhole } = definitionOf(declaration, file);
  const explanation: Piece[] = comment.start < comment.end ? [{ text, ...comment, most: LONGEST_COMMENT }, "\n "] : [];
  const head = [' + "', ...explanation, { text, start, end }, isWhole ? '"' : ` ${CUT}"`];
  // A bare signature adds little to the name.
  const tells = isWhole || explanation.length > 0 ? 1 : 0.5;
  const fact = page.computed("file-reference", file.lastTouch, text.slice(comment.start, end), prominence * tells);
  page.draft.add(line.parent as Block, { head, fact }).needs.push(line);
}

/** A line for each changed file, newest first, with what its changes declared. */
export function draftFiles(page: Page): void {
  const { files, root, repository } = page.ledger;
  const section = page.section("files");
  const uncommitted = new Set(repository.changedSince.map((path) => files.find(path)));
  for (const [at, file] of files.all
    .filter(({ writes }) => writes.length > 0)
    .sort(byLastTouch)
    .entries()) {
    const { path, status, reads, lastTouch } = file;
    const isIncidental = isScratch(path) || (status === "deleted" && reads === 0);
    const line = page.draft.add(section, {
      head: [page.path(path), statusText(file)],
      layout: "names",
      fact: page.computed("file-reference", lastTouch, relativeTo(root, path), isIncidental ? 0.5 : 2),
      reports: lastTouch && [lastTouch.call],
    });
    if (isIncidental || at >= MOST_DETAILED_FILES || holdsProse(path)) continue;

    const declarations = declarationsOf(file).slice(0, MOST_DECLARATIONS);
    addNames(page, line, file, declarations);
    for (const { name } of declarations) page.declared.add(name);
    // A test's name says what it is for.
    const defined = holdsTests(relativeTo(root, path)) ? [] : declarations.filter(({ change }) => change !== "removed");
    defined.slice(0, MOST_DEFINITIONS).forEach((declaration, before) => {
      addDefinition(page, line, file, declaration, (uncommitted.has(file) ? 0.8 : 0.3) / (1 + before / 3));
    });
  }
  for (const note of page.carriedNotes("files")) page.addNote(section, note, "file-reference", 1);
}
