import { matchesOf } from "../../matches.ts";
import { afterLineNumber, linesOf, wholeOf } from "../../span.ts";
import type { Discard } from "../repository/thrown-away.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { outputText, type Write } from "../tools/action.ts";
import type { FileRecord } from "./files.ts";

const KEYWORDS = String.raw`(?:func(?: \([^)\n]{0,80}\))?|function|def|class|type|interface|struct|enum|trait|fn|fun|export const) `;

const LINE_UP_TO_NAME = String.raw`^[ \t]{0,8}(?:[a-z()]{2,10} ){0,3}?${KEYWORDS}`;
const AFTER_NAME = String.raw`[(<:[]| [={(<]| (?:struct|interface|extends|implements)\b|$`;
/** Looks for a gap between two words and only then back along its line, which is faster than trying each line. */
const DECLARED_NAME = new RegExp(
  String.raw`[a-z)] (?=[A-Za-z_]\w\w)(?<=(${LINE_UP_TO_NAME}))(\w{3,81})(?=${AFTER_NAME})`,
  "gm",
);

const BARE_NAME = /^\w+$/;
const MOST_WRITES = 64;
const MOST_READS = 8;

export interface Declaration {
  readonly name: string;
  /** `written` may or may not be new: a patch, a whole file or an edit of part of its line doesn't show which. */
  readonly change: "added" | "removed" | "written";
  /** The write that last spelled it out, and where its line starts in what that added. */
  readonly write: Write;
  readonly start: number;
}

const showsMore = ({ type }: ShellEffect): boolean => type !== "read" && type !== "cd";

/** To replace a bare name is to rename it, in its declaration too. */
function renames({ removed }: Write, name: string): boolean {
  return name.includes(removed) && BARE_NAME.test(removed);
}

function declaredIn(text: string): Map<string, number> {
  const starts = new Map<string, number>();
  for (const { 0: found, 1: lead = "", 2: name = "", index } of matchesOf(DECLARED_NAME, text))
    starts.set(name, index + found.length - name.length - lead.length);
  return starts;
}

/** Whether an edit may have taken out a name's declaration, and not just a use of it. */
export function mayUndeclare(write: Write, name: string): boolean {
  const { added, removed } = write;
  const isDropped = removed.includes(name) && !added.includes(name);
  // The keyword may stand just before the replaced text.
  return renames(write, name) || (isDropped && (removed.startsWith(name) || declaredIn(removed).has(name)));
}

function withoutLineNumbers(text: string): string {
  const lines = linesOf(text, wholeOf(text));
  return lines.map((line) => text.slice(afterLineNumber(text, line), line.end)).join("\n");
}

/** A removal may be undone out of sight, or left behind on another branch. A later read then shows the name again. */
function withoutDisproved(declarations: readonly Declaration[], { reads, writes }: FileRecord): Declaration[] {
  const removals = declarations.filter(({ change }) => change === "removed");
  const disproved = new Set<Declaration>();
  for (const { action, writesBefore } of reads.slice(-MOST_READS)) {
    const earlier = removals.filter(({ write }) => writes.lastIndexOf(write) < writesBefore);
    if (earlier.length === 0 || action.reads.length > 1 || action.effects.some(showsMore)) continue;
    const names = declaredIn(withoutLineNumbers(outputText(action)));
    for (const removal of earlier) if (names.has(removal.name)) disproved.add(removal);
  }
  return declarations.filter((declaration) => !disproved.has(declaration));
}

/** The net effect of a file's writes on what it declares, newest first. A name that came and went is left out. */
export function declarationsOf(file: FileRecord, thrownAway: ReadonlyMap<Write, Discard>): Declaration[] {
  const writes = thrownAway.size > 0 ? file.writes.filter((write) => thrownAway.get(write) !== "sure") : file.writes;
  const declarations = new Map<string, Declaration>();
  // To write a file whole, or to delete it, leaves nothing of the earlier writes.
  const lastWhole = writes.findLastIndex(({ change }) => change !== "edited");
  for (const write of writes.slice(Math.max(0, lastWhole, writes.length - MOST_WRITES))) {
    const { added, removed, change } = write;
    for (const name of declarations.keys()) if (renames(write, name)) declarations.delete(name);
    const before = declaredIn(removed);
    const after = declaredIn(added);
    for (const name of before.keys()) {
      if (after.has(name) || declarations.delete(name)) continue;
      declarations.set(name, { name, change: "removed", write, start: 0 });
    }
    for (const [name, start] of after) {
      const known = declarations.get(name)?.change;
      const isLocal = change === "created" && /\s/.test(added.charAt(start));
      if (known === "removed") declarations.delete(name);
      else if (!isLocal && (known || !before.has(name))) {
        const isNew = removed !== "" && !removed.includes(name);
        declarations.set(name, { name, change: known ?? (isNew ? "added" : "written"), write, start });
      }
    }
  }
  return withoutDisproved([...declarations.values()], file).sort(
    (a, b) => writes.lastIndexOf(b.write) - writes.lastIndexOf(a.write),
  );
}
