import type { CarriedEntry, ListedFile } from "../../ledger/carried/entries.ts";
import { textOf } from "../../ledger/event.ts";
import { baseName, relativeTo, resolvePath } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import { byLastTouch } from "../../ledger/state/files.ts";
import { type Block, excerpt } from "../block.ts";
import type { Section } from "../section.ts";
import { spanText } from "./describe.ts";

const LONGEST_NAME = 120;
const MOST_FILES = 200;
/** After this many steps, which lines were read no longer says where the work is. */
const FRESH_READ = 30;
const OTHERS = "… and others";
const LINE_RANGE = / L(\d{1,9})(?:-(\d{1,9}))?$/;
const FOLDER_LINE = /^(?!.*(?: \(read\b|: ))(.{0,120}?\/) (.+)$/;

function filesIn(line: string): ListedFile[] {
  const [, folder, names] = FOLDER_LINE.exec(line) ?? [];
  return (names?.split(" · ") ?? []).map((name) => {
    const range = LINE_RANGE.exec(name);
    const lines = range ? { first: Number(range[1]), last: Number(range[2] ?? range[1]) } : undefined;
    return { path: folder + name.slice(0, range?.index), status: "read", lines };
  });
}

function readFolder(entry: CarriedEntry, text: string): CarriedEntry {
  return { ...entry, leftOff: { files: filesIn(text.slice(entry.start, entry.end)) } };
}

/** Files that were opened and not changed, by folder and newest first. What they hold can be read again. */
export const filesRead: Section = {
  name: "read",
  heading: "## Files read",
  formerHeadings: ["## For look-up: files read or named, with names seen in them"],
  draft(page, heading): void {
    const { files, root, earlier } = page.ledger;
    const carried = page.carried(filesRead.name);
    const listedIn = new Map(
      carried.flatMap((line) => filesIn(textOf(line)).map(({ path }) => [resolvePath(earlier.root, path), line])),
    );
    const folders = new Map<string, Block>();
    const read = files.all.filter(({ status }) => status === "read").sort(byLastTouch);
    for (const [place, { path, lines, lastTouch, reads }] of read.slice(0, MOST_FILES).entries()) {
      const relative = relativeTo(root, path);
      const name = baseName(relative);
      const prefix = relative.slice(0, relative.length - name.length) || "./";
      const folder =
        folders.get(prefix) ?? page.add(heading, { head: [excerpt(prefix, LONGEST_NAME)], layout: "files" });
      folders.set(prefix, folder);
      const source = lastTouch?.call ?? listedIn.get(path);
      page.add(folder, {
        head: [excerpt(name, LONGEST_NAME), lines && page.ageOf(source) <= FRESH_READ ? ` ${spanText(lines)}` : ""],
        subject: page.computed("readFile", source, name, {
          place,
          times: reads.length,
          minor: isScratch(path),
        }),
        reports: source && [source],
      });
    }
    // Released packets listed names beside the files.
    for (const line of carried.filter((line) => !FOLDER_LINE.test(textOf(line)) && textOf(line) !== OTHERS))
      page.addCarried(heading, line, "readFile", { place: read.length });
  },
  readBack: (entries, text) => entries.map((entry) => readFolder(entry, text)),
  closing: (_, leftOut) => (leftOut > 0 ? `\n${OTHERS}` : ""),
};
