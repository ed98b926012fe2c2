import { createHash } from "node:crypto";
import { accessSync, appendFileSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { placed } from "../../node/file-error.ts";
import { parseJson } from "../../transcript/json.ts";
import { resultSchema, type TrialResult } from "./results.ts";

const RESULTS = "results.jsonl";

export function parseResults(text: string): TrialResult[] {
  return text.split("\n").flatMap((line, at) => {
    if (line.trim() === "") return [];
    const { data } = resultSchema.safeParse(parseJson(line.trim()));
    if (data) return [data];
    throw new ContextLedgerError("malformed-input", `Line ${at + 1} is not the result of a task trial`);
  });
}

/** The folder that a trial fills as it goes, and that a later call resumes from. */
export class Store {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = resolve(folder);
    try {
      mkdirSync(this.folder, { recursive: true });
      accessSync(this.folder, constants.W_OK);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new ContextLedgerError("unreadable-file", `${folder}: This is no folder that can be written to (${code})`);
    }
  }

  read(name: string): string | undefined {
    const path = join(this.folder, name);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }

  write(name: string, text: string): void {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** Runs under other conditions mustn't share a table. Only a hash is kept, since a command may hold a key. */
  requireSame(name: string, subject: string, value: unknown): void {
    const hash = createHash("sha256").update(JSON.stringify(value)).digest("hex");
    const earlier = this.read(name);
    if (earlier === undefined) this.write(name, hash);
    else if (earlier !== hash)
      throw new ContextLedgerError("invalid-option", `${this.folder} has runs with ${subject}. Choose another --out`);
  }

  results(): TrialResult[] {
    try {
      return parseResults(this.read(RESULTS) ?? "");
    } catch (error) {
      throw placed(error, join(this.folder, RESULTS));
    }
  }

  add(result: TrialResult): void {
    // An editor may have dropped the last line break.
    const separator = /[^\n]$/.test(this.read(RESULTS) ?? "") ? "\n" : "";
    appendFileSync(join(this.folder, RESULTS), `${separator}${JSON.stringify(result)}\n`);
  }
}
