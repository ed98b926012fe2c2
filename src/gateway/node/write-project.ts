import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";

/** Writes nothing at all if any of the files is there already. */
export function writeProject(directory: string, files: ReadonlyMap<string, string>): void {
  const targets = Array.from(files, ([name, text]) => ({ path: join(directory, name), text }));
  try {
    const taken = targets.find(({ path }) => lstatSync(path, { throwIfNoEntry: false }));
    if (taken) throw new ContextLedgerError("invalid-option", `${taken.path} exists already. Name another folder`);
    for (const { path } of targets) mkdirSync(dirname(path), { recursive: true });
    for (const { path, text } of targets) writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if (error instanceof ContextLedgerError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    throw new ContextLedgerError("unreadable-file", `${directory} can't be written to (${code})`, { cause: error });
  }
}
