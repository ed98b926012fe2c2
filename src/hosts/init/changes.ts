import { chmod, lstat, mkdir, readdir, readFile, realpath, rename, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";

/** The empty text stands for a file that doesn't exist. */
export interface FileEdit {
  readonly path: string;
  readonly edit: (text: string) => string;
}

export interface Change {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

/** Every file that is ours alone says this, and no file that doesn't is ever overwritten or deleted. */
export const SIGNATURE = "Written by context-ledger init";
const BYTE_ORDER_MARK = "\ufeff";

export function ownFile(path: string, content: string | undefined): FileEdit {
  function edit(text: string): string {
    if (text === "" || text.includes(SIGNATURE)) return content ?? "";
    if (content === undefined) return text;
    throw new ContextLedgerError("malformed-input", "This file was not written by init: move it away first");
  }
  return { path, edit };
}

async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return Buffer.alloc(0);
    throw unreadableFile(error);
  });
  const text = bytes.toString();
  if (Buffer.from(text).equals(bytes)) return text;
  throw new ContextLedgerError("malformed-input", "This is not UTF-8 text");
}

/** Works every change out before any is made, so one file that can't be parsed leaves them all alone. */
export async function planChanges(edits: readonly FileEdit[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const { path, edit } of edits) {
    try {
      const before = await readText(path);
      const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
      const edited = edit(before.slice(mark.length));
      if (mark + edited !== before) changes.push({ path, before, after: edited && mark + edited });
    } catch (error) {
      if (!(error instanceof ContextLedgerError)) throw error;
      throw placed(new ContextLedgerError(error.code, `${error.message}. Nothing was changed`), path);
    }
  }
  return changes;
}

/** Settings are often links into a folder of dotfiles, and often private: both must stay so. */
async function writeAtomically(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const mode = (await stat(target).catch(() => undefined))?.mode;
  const temporary = `${target}.${process.pid}.tmp`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await writeFile(temporary, text, { mode, flush: true });
    if (mode !== undefined) await chmod(temporary, mode);
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Also removes the folders below `root` that this leaves empty. */
async function removeFile(path: string, root: string): Promise<void> {
  if ((await lstat(path)).isSymbolicLink()) {
    return writeAtomically(path, path.endsWith(".json") ? "{}\n" : "");
  }
  await rm(path);
  for (let folder = dirname(path); folder.length > root.length; folder = dirname(folder)) {
    if ((await readdir(folder)).length > 0) return;
    await rmdir(folder).catch(() => undefined);
  }
}

export async function applyChange({ path, after }: Change, root: string): Promise<void> {
  try {
    await (after === "" ? removeFile(path, root) : writeAtomically(path, after));
  } catch (error) {
    const { code = "unknown cause" } = error as NodeJS.ErrnoException;
    throw new ContextLedgerError("unreadable-file", `${path}: The file can't be written (${code})`, { cause: error });
  }
}
