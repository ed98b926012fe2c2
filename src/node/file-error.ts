import { ContextLedgerError } from "../errors.ts";

const CAUSES = new Map([
  ["ENOENT", "No such file"],
  ["ENOTDIR", "No such file"],
  ["EISDIR", "This is a directory, not a file"],
  ["EACCES", "Permission denied"],
  ["EPERM", "Permission denied"],
]);

/** A failure to read, in plain words. The caller names the file. */
export function unreadableFile(error: unknown): ContextLedgerError {
  const { code = "unknown cause" } = error as NodeJS.ErrnoException;
  return new ContextLedgerError("unreadable-file", CAUSES.get(code) ?? `The file can't be read (${code})`, {
    cause: error,
  });
}

/** The same error, with the file's name in front of its message. */
export function placed(error: unknown, file: string): unknown {
  if (!(error instanceof ContextLedgerError)) return error;
  return new ContextLedgerError(error.code, `${file}: ${error.message}`, { cause: error.cause });
}
