import { Voice } from "../../bindings/engine.ts";
import { baseName, isAbsolute, relativeTo } from "../../ledger/shell/paths.ts";
import { byLastTouch, type FileRecord } from "../../ledger/state/files.ts";
import { type Name, readNames } from "../../ledger/state/names.ts";
import { type Action, onlyLooks } from "../../ledger/tools/action.ts";
import { type Block, excerpt } from "../block.ts";
import type { Fact } from "../policy.ts";
import { commandPieces, spanText } from "./describe.ts";
import type { Page } from "./page.ts";

const NAMES_CONSIDERED = 1100;
const LONGEST_COMMAND = 180;
const LONGEST_NAME = 120;
const MOST_NAMESAKES = 3;
const UNPLACED = /^(?:\.\.+\/|\/[^/]*$|[A-Z_]{4,}\/|(?:\/private)?\/(?:tmp|var\/folders)\/)|node_modules\//;
/** How search tools lead a line of context. */
const CONTEXT_PREFIX = /\.\w+-\d+(?:-|$)/;
/** After this many steps, which lines were read no longer says where the work is. */
const FRESH_READ = 30;
/** Behind this many others of its file, a name is worth half. */
const CROWD = 45;

function nameFact({ text, score, passage, prominence }: Name): Fact {
  return { kind: "name", speaker: "tool", text, age: passage.age, turnsAgo: 0, score, prominence };
}

function readText(page: Page, { status, lines, lastTouch }: FileRecord): string {
  if (status !== "read") return "";
  return lines && page.ageOf(lastTouch) <= FRESH_READ ? ` (read ${spanText(lines)})` : " (read)";
}

/** A changed file has its line elsewhere, and stands here only above its names. */
function fileFact(page: Page, file: FileRecord, name: Name | undefined): Fact | undefined {
  if (file.writes.length > 0) return undefined;
  const text = file.path.split("/").slice(-2).join("/");
  if (name) return { ...nameFact(name), text };
  return file.lastTouch && page.computed("file-reference", file.lastTouch, text, 0.6);
}

/** Grouped by folder, so that each prefix is stated once. */
function addFiles(page: Page, section: Block, names: readonly Name[]): Map<FileRecord, Block> {
  const { files, root } = page.ledger;
  // One file is several anchors, as it is spelled from different folders.
  const pathNames = new Map<FileRecord | undefined, Name>();
  for (const name of names) {
    if (name.isPath) pathNames.set(name.file, { ...name, score: name.score + (pathNames.get(name.file)?.score ?? 0) });
  }
  const homes = new Set(names.map(({ file }) => file));
  const blocks = new Map<FileRecord, Block>();
  const folders = new Map<string, Block>();
  const named = new Map<string, number>();
  for (const file of files.all.filter((file) => file.lastTouch || homes.has(file)).sort(byLastTouch)) {
    // A bare name, an import's path, a variable, a temporary file or a package's innards, never opened, leads nowhere.
    if (!file.lastTouch && (!file.path.includes("/") || UNPLACED.test(file.path))) continue;
    const path = relativeTo(root, file.path);
    const fileName = baseName(path);
    // A listing of many like-named files is one fact, not twenty.
    const namesakes = file.lastTouch ? 0 : (named.get(fileName) ?? 0);
    named.set(fileName, namesakes + 1);
    if (namesakes >= MOST_NAMESAKES) continue;
    const prefix = path.slice(0, path.length - fileName.length) || "./";
    const folder =
      folders.get(prefix) ?? page.draft.add(section, { head: [excerpt(prefix, LONGEST_NAME)], layout: "files" });
    folders.set(prefix, folder);
    const block = page.draft.add(folder, {
      head: [excerpt(fileName, LONGEST_NAME), readText(page, file)],
      layout: "names",
      fact: fileFact(page, file, pathNames.get(file)),
      reports: file.lastTouch && [file.lastTouch.call],
    });
    blocks.set(file, block);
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
    const fact = { ...nameFact(name), prominence: name.prominence * 0.4 };
    page.draft.add(section, { head: commandPieces(action), reports: [action.call], fact });
  }
}

/** The exact names that the agent may want to type again, out of the story's way. None stands in a bare list. */
export function draftLookUp(page: Page): void {
  const names = readNames(page.ledger, NAMES_CONSIDERED);
  const section = page.section("index");
  const blocks = addFiles(page, section, names);
  for (const note of page.carriedNotes("index")) page.addNote(section, note, "file-reference", 0.6);

  const families = new Set(page.declared);
  const homeless: Name[] = [];
  for (const name of names) {
    // Names that differ only in their numbers are rows of data.
    const family = name.spoken ? name.text : name.text.replace(/\d+/g, "0");
    if (name.isPath || CONTEXT_PREFIX.test(name.text) || families.has(family)) continue;
    families.add(family);
    const home = name.file && blocks.get(name.file);
    if (!home) homeless.push(name);
    else {
      const fact = { ...nameFact(name), prominence: name.prominence / (1 + home.children.length / CROWD) };
      page.draft.add(home, { head: [excerpt(name.text, LONGEST_NAME)], fact });
    }
  }
  addCommands(page, homeless);
}
