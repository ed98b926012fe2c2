import type { Write } from "../tools/action.ts";

const KEYWORDS = String.raw`(?:func(?: \([^)\n]{0,80}\))?|function|def|class|type|interface|struct|enum|trait|fn|fun|export const) `;

/** Matches the text before a name that is being declared, in most languages. */
export const BEFORE_DECLARED_NAME = new RegExp(String.raw`\b${KEYWORDS}$`);
const DECLARED_NAME = new RegExp(
  String.raw`^[ \t]{0,8}(?:[a-z()]{2,10} ){0,3}?${KEYWORDS}([A-Za-z_]\w{2,80})(?=[(<:[]| [={(<]| (?:struct|interface|extends|implements)\b|$)`,
  "gm",
);

function declaredIn(text: string): Set<string> {
  return new Set(Array.from(text.matchAll(DECLARED_NAME), ([, name]) => name as string));
}

/** The net effect of a file's edits on what it declares. A name that came and went again is in neither state. */
export function declarationChanges(writes: readonly Write[]): Map<string, "added" | "removed"> {
  const changes = new Map<string, "added" | "removed">();
  function note(name: string, change: "added" | "removed"): void {
    if (changes.has(name) && changes.get(name) !== change) changes.delete(name);
    else changes.set(name, change);
  }
  for (const { added, removed, change } of writes) {
    // A patch shows a changed signature as a new line, and a file written whole doesn't show what it replaced.
    if (change !== "edited" || removed === "") continue;
    const before = declaredIn(removed);
    const after = declaredIn(added);
    for (const name of before) if (!after.has(name)) note(name, "removed");
    for (const name of after) if (!before.has(name)) note(name, "added");
  }
  return changes;
}
