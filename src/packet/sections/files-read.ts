import { baseName, relativeTo } from "../../ledger/shell/paths.ts";
import { isScratch } from "../../ledger/state/file-kinds.ts";
import { byLastTouch } from "../../ledger/state/files.ts";
import { type Block, excerpt } from "../block.ts";
import type { Section } from "../section.ts";
import { spanText } from "./describe.ts";

const LONGEST_NAME = 120;
const MOST_FILES = 200;
/** After this many steps, which lines were read no longer says where the work is. */
const FRESH_READ = 30;

/** Files that were opened and not changed, by folder and newest first. What they hold can be read again. */
export const filesRead: Section = {
  name: "read",
  heading: "## Files read",
  formerHeadings: ["## For look-up: files read or named, with names seen in them"],
  draft(page, heading): void {
    const { files, root } = page.ledger;
    const folders = new Map<string, Block>();
    const read = files.all.filter(({ status }) => status === "read").sort(byLastTouch);
    for (const [place, { path, lines, lastTouch, reads }] of read.slice(0, MOST_FILES).entries()) {
      const relative = relativeTo(root, path);
      const name = baseName(relative);
      const prefix = relative.slice(0, relative.length - name.length) || "./";
      const folder =
        folders.get(prefix) ?? page.add(heading, { head: [excerpt(prefix, LONGEST_NAME)], layout: "files" });
      folders.set(prefix, folder);
      page.add(folder, {
        head: [excerpt(name, LONGEST_NAME), lines && page.ageOf(lastTouch) <= FRESH_READ ? ` ${spanText(lines)}` : ""],
        subject: page.computed("readFile", lastTouch, name, { place, times: reads.length, minor: isScratch(path) }),
        reports: lastTouch && [lastTouch.call],
      });
    }
    page.carried(filesRead.name).forEach((line, at) => {
      page.addCarried(heading, line, "readFile", { place: read.length + at });
    });
  },
  closing: (_, leftOut) => (leftOut > 0 ? "\n… and others" : ""),
};
