import { Voice } from "../../bindings/engine.ts";
import { baseName, isAbsolute, relativeTo } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/checks.ts";
import { declarationChanges } from "../../ledger/state/declarations.ts";
import type { FileRecord } from "../../ledger/state/files.ts";
import { type Name, readNames } from "../../ledger/state/names.ts";
import { type Action, onlyLooks } from "../../ledger/tools/action.ts";
import { type Block, excerpt } from "../block.ts";
import type { Fact } from "../policy.ts";
import { commandPieces, spanText } from "./describe.ts";
import type { Page } from "./page.ts";

const NAMES_CONSIDERED = 700;
const LONGEST_COMMAND = 180;
const LONGEST_NAME = 120;
const MOST_NAMESAKES = 3;
const UNPLACED = /^(?:\.\.\/|\/[^/]*$|(?:\/private)?\/(?:tmp|var\/folders)\/)/;
/** After this many steps, which lines were read no longer says where the work is. */
const FRESH_READ = 30;
const MOST_DECLARATIONS = 8;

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

function addDeclarations(page: Page, parent: Block, file: FileRecord): void {
  for (const [name, change] of [...declarationChanges(file.writes)].slice(-MOST_DECLARATIONS)) {
    const fact = page.computed("file-reference", file.lastTouch, name, change === "removed" ? 1.6 : 1.1);
    page.draft.add(parent, { head: [excerpt(name), ` (${change})`], fact });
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
    // A bare name, an import's path or a temporary file, never opened, leads nowhere.
    if (!file.lastTouch && (!file.path.includes("/") || UNPLACED.test(file.path))) continue;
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

/** A name that belongs to no file is shown in the command that used it, and only if that fits on a line. */
function addCommands(page: Page, names: readonly Name[]): void {
  const section = page.section("commands");
  for (const note of page.carriedNotes("commands")) page.addNote(section, note, "tool-call", 0.3);
  const shown = new Set<Action>();
  for (const name of names) {
    const { action, voice } = name.passage;
    if (voice !== Voice.call || action?.role !== "run" || action.outcome !== "ok" || shown.has(action)) continue;
    const isRoutine =
      onlyLooks(action) ||
      action.call.kind === "effect" ||
      action.effects.some(({ type }) => type === "git" || type === "write");
    if (isRoutine || isAbsolute(name.text) || action.target.length - name.mention.start > LONGEST_COMMAND) continue;
    shown.add(action);
    page.draft.add(section, { head: commandPieces(action), reports: [action.call], fact: nameFact(name) });
  }
}

/** Files with the names worked on in them. A name never stands in a bare list. */
export function draftFiles(page: Page): void {
  const names = readNames(page.ledger.survey, page.ledger.files, NAMES_CONSIDERED);
  const section = page.section("files");
  const blocks = addFiles(page, section, names);
  for (const note of page.carriedNotes("files")) page.addNote(section, note, "file-reference", 1);

  const families = new Set<string>();
  const homeless: Name[] = [];
  for (const name of names) {
    // Names that differ only in their numbers are rows of data.
    const family = name.text.replace(/\d+/g, "0");
    if (name.isPath || (families.has(family) && !name.spoken)) continue;
    families.add(family);
    const home = name.file && blocks.get(name.file);
    if (home?.children.some(({ spec }) => spec.fact?.text === name.text)) continue;
    if (home) page.draft.add(home, { head: [excerpt(name.text, LONGEST_NAME)], fact: nameFact(name) });
    else homeless.push(name);
  }
  addCommands(page, homeless);
}
