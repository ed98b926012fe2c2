import { Voice } from "../../bindings/engine.ts";
import { baseName, isAbsolute, relativeTo } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/checks.ts";
import { declarationChanges } from "../../ledger/state/declarations.ts";
import type { FileRecord } from "../../ledger/state/files.ts";
import { type Name, readNames } from "../../ledger/state/names.ts";
import { characterBoundary } from "../../span.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import type { Fact } from "../policy.ts";
import { CUT } from "../print.ts";
import { spanText } from "./describe.ts";
import type { Page } from "./page.ts";

const NAMES_CONSIDERED = 700;
const LONGEST_NAME = 120;
/** Characters of its source line on either side of a name that has no file. */
const CONTEXT = 28;
const MOST_NAMESAKES = 3;
/** After this many steps, which lines were read no longer says where the work is. */
const FRESH_READ = 30;
const MOST_DECLARATIONS = 8;
/** A source line costs several times what its name does. */
const HOMELESS = 0.8;

function isChanged({ status }: FileRecord): boolean {
  return status !== "read" && status !== "seen";
}

function statusText({ status, writes: { length: edits }, lines }: FileRecord, isFresh: boolean): string {
  if (status === "seen") return "";
  const times = status === "edited" && edits > 1 ? ` ${edits}×` : "";
  return ` (${status}${times}${lines && isFresh ? ` ${spanText(lines)}` : ""})`;
}

function nameFact({ text, score, passage, prominence }: Name): Fact {
  return { kind: "name", speaker: "tool", text, age: passage.age, turnsAgo: 0, score, prominence };
}

function sourceLine({ passage, mention, line }: Name): Piece[] {
  const { text } = passage;
  const before = text.slice(Math.max(line.start, mention.start - CONTEXT), mention.start);
  const after = text.slice(mention.end, Math.min(line.end, mention.end + CONTEXT));
  const wholeWordsBefore = before.length < CONTEXT ? before.length : before.length - before.indexOf(" ") - 1;
  const wholeWordsAfter = after.length < CONTEXT ? after.length : Math.max(0, after.lastIndexOf(" "));
  const start = characterBoundary(text, mention.start - wholeWordsBefore);
  const end = characterBoundary(text, mention.end + wholeWordsAfter);
  return [
    start > line.start && text[start] !== "/" ? `"${CUT}` : '"',
    { text, start, end, abridges: true },
    end < line.end ? `${CUT}"` : '"',
  ];
}

function addDeclarations(page: Page, parent: Block, file: FileRecord): void {
  for (const [name, change] of [...declarationChanges(file.writes)].slice(-MOST_DECLARATIONS)) {
    const fact = page.computed("file-reference", file.lastTouch, name, change === "removed" ? 1.6 : 1.1);
    page.draft.add(parent, { head: [`${change} `, excerpt(name)], fact });
  }
}

/** Changed files have a line each. The others are grouped by folder, so that each prefix is stated once. */
function addFiles(page: Page, section: Block, names: readonly Name[]): Map<FileRecord, Block> {
  const { files, root } = page.ledger;
  // One file is several anchors, as it is spelled from different folders.
  const pathNames = new Map<FileRecord | undefined, Name>();
  for (const name of names) {
    if (name.isPath) pathNames.set(name.file, { ...name, score: name.score + (pathNames.get(name.file)?.score ?? 0) });
  }
  const homes = new Set(names.map(({ file }) => file));
  const touched = (file: FileRecord): number => file.lastTouch?.call.origin.sequence ?? -1;
  const listed = files.all
    .filter((file) => file.lastTouch || homes.has(file))
    .sort((a, b) => Number(isChanged(b)) - Number(isChanged(a)) || touched(b) - touched(a));

  const blocks = new Map<FileRecord, Block>();
  const folders = new Map<string, Block>();
  const named = new Map<string, number>();
  for (const file of listed) {
    const path = relativeTo(root, file.path);
    const name = pathNames.get(file);
    if (isChanged(file)) {
      const fact = page.computed(
        "file-reference",
        file.lastTouch,
        path,
        isScratch(file.path) || (file.status === "deleted" && file.reads === 0) ? 0.5 : 2,
      );
      const head = [page.path(file.path), statusText(file, false)];
      const block = page.draft.add(section, {
        head,
        layout: "names",
        fact,
        reports: file.lastTouch && [file.lastTouch.call],
      });
      addDeclarations(page, block, file);
      blocks.set(file, block);
      continue;
    }
    // A bare name or an import's path, never opened, could lie anywhere.
    if (!file.lastTouch && (!file.path.includes("/") || file.path.startsWith("../"))) continue;
    const prefix = path.slice(0, path.length - baseName(path).length) || "./";
    // A listing of many like-named files is one fact, not twenty.
    const namesakes = file.lastTouch ? 0 : (named.get(baseName(path)) ?? 0);
    named.set(baseName(path), namesakes + 1);
    if (namesakes >= MOST_NAMESAKES) continue;
    const folder =
      folders.get(prefix) ?? page.draft.add(section, { head: [excerpt(prefix, LONGEST_NAME)], layout: "files" });
    folders.set(prefix, folder);
    const fact = name
      ? { ...nameFact(name), text: file.path.split("/").slice(-2).join("/") }
      : file.lastTouch && page.computed("file-reference", file.lastTouch, path, 0.6);
    const head = [excerpt(baseName(path), LONGEST_NAME), statusText(file, page.ageOf(file.lastTouch) <= FRESH_READ)];
    blocks.set(
      file,
      page.draft.add(folder, { head, layout: "names", fact, reports: file.lastTouch && [file.lastTouch.call] }),
    );
  }
  return blocks;
}

/** Files with the names worked on in them, then the names that have only their source line. */
export function draftFiles(page: Page): void {
  const names = readNames(page.ledger.survey, page.ledger.files, NAMES_CONSIDERED);
  const section = page.section("files");
  const blocks = addFiles(page, section, names);
  for (const note of page.carriedNotes("files")) page.addNote(section, note, "file-reference", 1);

  const families = new Set<string>();
  const homeless = page.section("names");
  for (const name of names) {
    const home = name.file && blocks.get(name.file);
    // Names that differ only in their numbers are rows of data.
    const family = name.text.replace(/\d+/g, "0");
    if (name.isPath || (families.has(family) && !name.spoken)) continue;
    families.add(family);
    if (home) page.draft.add(home, { head: [excerpt(name.text, LONGEST_NAME)], fact: nameFact(name) });
    else if (name.passage.voice === Voice.call && !isAbsolute(name.text))
      page.draft.add(homeless, {
        head: sourceLine(name),
        fact: { ...nameFact(name), prominence: name.prominence * HOMELESS },
      });
  }
}
