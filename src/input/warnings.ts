import type { Warning, WarningCode } from "../errors.ts";
import type { Position } from "../transcript/transcript.ts";

const MOST_LISTED = 20;

/** Collects a reader's warnings. Past the first few it only counts, so a ruined file can't fill the memory. */
export class Warnings {
  readonly #listed: Warning[] = [];
  #unlisted = 0;
  #lastCode: WarningCode = "malformed-record";

  /** `trouble` completes a sentence whose subject is the place: "Line 7", "Item 3". */
  add(code: WarningCode, { line, index = 0 }: Position, trouble: string): void {
    this.#lastCode = code;
    if (this.#listed.length === MOST_LISTED) this.#unlisted++;
    else if (line === undefined) this.#listed.push({ code, message: `Item ${index} ${trouble}` });
    else this.#listed.push({ code, message: `Line ${line} ${trouble}`, line });
  }

  unknownRecord(position: Position): void {
    this.add("unknown-record", position, "is a record of an unknown kind, and was skipped");
  }

  missingBase(position: Position): void {
    this.add("hidden-history", position, "of the log goes on from another file, so its earlier turns are missing");
  }

  list(): Warning[] {
    const listed = this.#listed.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
    if (this.#unlisted === 0) return listed;
    return [...listed, { code: this.#lastCode, message: `${this.#unlisted} more records had the same kinds of fault` }];
  }
}
