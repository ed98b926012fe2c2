import { isUtf8 } from "node:buffer";
import { chmod, chown, lstat, mkdir, readFile, realpath, rename, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";

/** The empty text stands for a file that doesn't exist. */
export interface FileEdit {
  readonly path: string;
  readonly edit: (text: string) => string;
}

export interface Change {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** Every file that is ours alone says this, and no file that doesn't is ever overwritten or deleted. */
export const SIGNATURE = "Written by context-ledger init";
const BYTE_ORDER_MARK = "\ufeff";
const OWNER_MAY_WRITE = 0o200;

/** @param content Gives what the file should hold, or nothing where it should not exist. */
export function ownFile(path: string, content: (text?: string) => string | undefined): FileEdit {
  function edit(text: string): string {
    if (text === "" || text.includes(SIGNATURE)) return content(text || undefined) ?? "";
    if (!content()) return text;
    throw new ContextLedgerError("malformed-input", "This file was not written by init: move it away first");
  }
  return { path, edit };
}

async function readText(path: string): Promise<string | undefined> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw unreadableFile(error);
  });
  if (!bytes || isUtf8(bytes)) return bytes?.toString();
  throw new ContextLedgerError("malformed-input", "This is not UTF-8 text: save it as UTF-8");
}

/** What one file says, for the sake of another. Whatever is wrong with it is reported when its own change is planned. */
export function peek<Found>(path: string, read: (text: string) => Found): Promise<Found | undefined> {
  return readText(path)
    .then((text = "") => read(text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text))
    .catch(() => undefined);
}

async function planChange({ path, edit }: FileEdit): Promise<Change[]> {
  const before = await readText(path);
  const mark = before?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const text = before?.slice(mark.length) ?? "";
  const edited = edit(text);
  if (edited === text) return [];
  // Neither a rename nor the superuser would be stopped by the mode.
  if (before !== undefined && ((await stat(path)).mode & OWNER_MAY_WRITE) === 0) {
    throw new ContextLedgerError("unreadable-file", "This file is read-only");
  }
  return [{ path, before, after: edited === "" ? undefined : mark + edited }];
}

/** Works every change out before any is made, so one file that can't be edited leaves them all alone. */
export async function planChanges(edits: readonly FileEdit[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const edit of edits) {
    try {
      changes.push(...(await planChange(edit)));
    } catch (error) {
      if (!(error instanceof ContextLedgerError)) throw error;
      throw placed(new ContextLedgerError(error.code, `${error.message}. Nothing was changed`), edit.path);
    }
  }
  return changes;
}

/** A running host never sees half a file, except where only a write in place keeps its owner or its hard links. */
async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const old = await stat(path).catch(() => undefined);
  const mayChown = old?.uid === process.getuid?.() || process.getuid?.() === 0;
  if (old?.nlink !== 1 || !mayChown) return writeFile(path, text, { flush: true });
  const target = await realpath(path);
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    await writeFile(temporary, text, { mode: old.mode, flush: true });
    await chown(temporary, old.uid, old.gid);
    await chmod(temporary, old.mode);
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** A linked file is emptied instead. Folders that this leaves empty go too, up to one of `roots`. */
async function remove(path: string, roots: readonly string[]): Promise<void> {
  const file = await lstat(path);
  if (file.isSymbolicLink() || file.nlink > 1) return write(path, path.endsWith(".json") ? "{}\n" : "");
  await rm(path);
  const isInside = (folder: string): boolean => roots.some((root) => folder.startsWith(root + sep));
  for (let folder = dirname(path); isInside(folder); folder = dirname(folder)) await rmdir(folder).catch(() => {});
}

/** Makes all of the changes, or takes back those that it made. */
export async function applyChanges(changes: readonly Change[], roots: readonly string[]): Promise<void> {
  const put = (path: string, text: string | undefined): Promise<void> =>
    text === undefined ? remove(path, roots) : write(path, text);
  const begun: Change[] = [];
  for (const change of changes) {
    try {
      begun.unshift(change);
      await put(change.path, change.after);
    } catch (error) {
      const stuck: string[] = [];
      for (const { path, before } of begun) {
        const isAsBefore = (await readText(path).catch(() => undefined)) === before;
        if (!isAsBefore) await put(path, before).catch(() => stuck.push(path));
      }
      const { code = "unknown cause" } = error as NodeJS.ErrnoException;
      const outcome = stuck.length > 0 ? `${stuck.join(" and ")} could not be put back` : "Nothing was changed";
      const message = `${change.path}: The file can't be written (${code}). ${outcome}`;
      throw new ContextLedgerError("unreadable-file", message, { cause: error });
    }
  }
}
