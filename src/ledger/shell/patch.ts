import type { Span } from "../../span.ts";
import type { FileChange } from "./effect.ts";

/** What a patch does to one file. A move is the deletion of one path and the creation of another. */
export interface PatchedFile {
  readonly path: string;
  readonly change: FileChange;
  /** The added lines, without their `+`. */
  readonly added: Span[];
}

const ENVELOPE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;
const ENVELOPE_CHANGES: Readonly<Record<string, FileChange>> = { "Update File": "edited", "Delete File": "deleted" };
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const NO_FILE = "/dev/null";

/** Reads a patch in the `*** Begin Patch` envelope or as a unified diff. Any other text gives no files. */
export function readPatch(text: string): PatchedFile[] {
  return /^\*\*\* (?:Add|Update|Delete) File: /m.test(text) ? readEnvelope(text) : readUnifiedDiff(text);
}

function readEnvelope(text: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  forEachLine(text, (start, end) => {
    const file = files.at(-1);
    if (text[start] === "+") file?.added.push({ start: start + 1, end });
    else if (text[start] === "*") {
      const [, header, path] = ENVELOPE_HEADER.exec(text.slice(start, end)) ?? [];
      if (!header || !path) return;
      if (header === "Move to" && file) files[files.length - 1] = { ...file, change: "deleted" };
      files.push(patchedFile(path.trim(), ENVELOPE_CHANGES[header] ?? "created"));
    }
  });
  return files;
}

function readUnifiedDiff(text: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let source: string | undefined;
  let renamedTo: string | undefined;
  let linesToAdd = 0;
  forEachLine(text, (start, end) => {
    const line = text.slice(start, end);
    // Handwritten hunks miscount their lines, so the count only decides what could also be a file's header.
    const isHeader =
      source !== undefined && line.startsWith("+++ ") && (linesToAdd <= 0 || text.startsWith("\n@@", end));
    if (isHeader && source !== undefined) {
      const target = headerPath(line);
      if (target === NO_FILE) files.push(patchedFile(source, "deleted"));
      else if (target !== renamedTo) files.push(patchedFile(target, source === NO_FILE ? "created" : "edited"));
      renamedTo = undefined;
    } else if (line.startsWith("@@")) {
      const hunk = HUNK_HEADER.exec(line);
      linesToAdd = hunk ? Number(hunk[2] ?? 1) : 0;
    } else if (line.startsWith("rename from ")) {
      files.push(patchedFile(line.slice("rename from ".length), "deleted"));
    } else if (line.startsWith("rename to ")) {
      renamedTo = line.slice("rename to ".length);
      files.push(patchedFile(renamedTo, "created"));
    } else if (line[0] === "+" || line[0] === " ") {
      if (line[0] === "+") files.at(-1)?.added.push({ start: start + 1, end });
      linesToAdd--;
    }
    source = line.startsWith("--- ") ? headerPath(line) : undefined;
  });
  return files;
}

/** The path of a `---` or `+++` line, without timestamp, quotes, or git's `a/` and `b/`. */
function headerPath(line: string): string {
  const [path = ""] = line.slice(4).split("\t", 1);
  return path
    .trim()
    .replace(/^"|"$/g, "")
    .replace(/^[ab]\//, "");
}

function patchedFile(path: string, change: FileChange): PatchedFile {
  return { path, change, added: [] };
}

function forEachLine(text: string, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    visit(start, end > start && text[end - 1] === "\r" ? end - 1 : end);
    start = end + 1;
  }
}
