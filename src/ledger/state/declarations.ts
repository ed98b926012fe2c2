import { matchesOf } from "../../matches.ts";
import type { Write } from "../tools/action.ts";
import type { FileRecord } from "./files.ts";

const KEYWORDS = String.raw`(?:func(?: \([^)\n]{0,80}\))?|function|def|class|type|interface|struct|enum|trait|fn|fun|export const) `;

const AFTER_KEYWORD = new RegExp(String.raw`(?<=\b${KEYWORDS})`, "y");
const DECLARED_NAME = new RegExp(
  String.raw`^[ \t]{0,8}(?=[a-z()])(?:[a-z()]{2,10} ){0,3}?${KEYWORDS}([A-Za-z_]\w{2,80})(?=[(<:[]| [={(<]| (?:struct|interface|extends|implements)\b|$)`,
  "gm",
);

const BARE_NAME = /^\w+$/;
const MOST_WRITES = 64;

export interface Declaration {
  readonly name: string;
  /** `written` may or may not be new: a patch, or a file written whole, doesn't show what it replaced. */
  readonly change: "added" | "removed" | "written";
  /** The write that last spelled it out, and where its line starts in what that added. */
  readonly write: Write;
  readonly start: number;
}

/** Whether the name at this offset is being declared, in most languages. */
export function declares(text: string, offset: number): boolean {
  AFTER_KEYWORD.lastIndex = offset;
  return text.charCodeAt(offset - 1) === 0x20 && AFTER_KEYWORD.test(text);
}

function declaredIn(text: string): Map<string, number> {
  const starts = new Map<string, number>();
  for (const { 1: name, index } of matchesOf(DECLARED_NAME, text)) starts.set(name as string, index);
  return starts;
}

/** The net effect of a file's writes on what it declares, newest first. A name that came and went is left out. */
export function declarationsOf({ writes }: FileRecord): Declaration[] {
  const declarations = new Map<string, Declaration>();
  // To write a file whole, or to delete it, leaves nothing of the earlier writes.
  const lastWhole = writes.findLastIndex(({ change }) => change !== "edited");
  for (const write of writes.slice(Math.max(0, lastWhole, writes.length - MOST_WRITES))) {
    const { added, removed, change } = write;
    // To replace a bare name is to rename it, in its declaration too.
    if (BARE_NAME.test(removed))
      for (const name of declarations.keys()) if (name.includes(removed)) declarations.delete(name);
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
        declarations.set(name, { name, change: known ?? (removed === "" ? "written" : "added"), write, start });
      }
    }
  }
  return [...declarations.values()].sort((a, b) => writes.lastIndexOf(b.write) - writes.lastIndexOf(a.write));
}
