import type { CarriedEntry, ListedFile } from "../../ledger/carried/entries.ts";
import { rootBehind } from "../../ledger/carried/left-off.ts";
import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import { resolvePath } from "../../ledger/shell/paths.ts";
import { mayUndeclare } from "../../ledger/state/declarations.ts";
import type { FileRecord } from "../../ledger/state/files.ts";
import type { Page } from "../page.ts";
import { CUT } from "../print.ts";
import { listedBefore } from "./remainder.ts";

// Reads an earlier packet's lines of changed files.

const FILE_LINE = /^(.{1,200}?) \((created|moved from|edited|deleted(?:, and back|; perhaps)?|perhaps)/;
const MOVED = /^ \(moved from (.{1,200}?)(, and edited)?[;)]/;
const NAMES = /^.{1,600}?\): (.{1,2000})/;
const MOST_NAMES = 12;
/** Of a file that is back, or perhaps changed, it is not known what became. */
const STATUSES: Readonly<Record<string, ListedFile["status"]>> = {
  created: "created",
  "moved from": "created",
  edited: "edited",
  deleted: "deleted",
};

export function readFile(entry: CarriedEntry, text: string): CarriedEntry {
  const line = text.slice(entry.start, entry.end);
  const [, path = "", said = ""] = FILE_LINE.exec(line) ?? [];
  const [, movedFrom, edited] = MOVED.exec(line.slice(path.length)) ?? [];
  const status = STATUSES[said];
  return status ? { ...entry, leftOff: { files: [{ path, status, movedFrom, wasEditedBefore: !!edited }] } } : entry;
}

/** The lines of an earlier packet, each with its file. */
export function carriedFiles(page: Page, section: string): [LedgerEvent, FileRecord | undefined][] {
  const { files, earlier } = page.ledger;
  return listedBefore(page, section).map((line) => {
    const path = FILE_LINE.exec(textOf(line))?.[1];
    return [line, path === undefined ? undefined : files.find(resolvePath(rootBehind(earlier, line), path))];
  });
}

/** What a line gave as declared in its file, and the writes since have left alone. */
export function namesLeft(line: LedgerEvent, { writes }: FileRecord): string[] {
  if (writes.some(({ change }) => change !== "edited")) return [];
  const isTouched = (name: string): boolean => writes.some((write) => mayUndeclare(write, name));
  const names = NAMES.exec(textOf(line))?.[1]?.split(", ", MOST_NAMES) ?? [];
  return names.filter((text) => !text.includes(CUT) && !isTouched(text.split(" (", 1)[0] ?? ""));
}
