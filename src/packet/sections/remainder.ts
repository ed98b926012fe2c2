import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import { type Page, plural } from "../page.ts";
import { CUT } from "../print.ts";

const REMAINDER = /^… and (?:up to )?(\d+) more \w+$/;

/** The lines that an earlier packet listed in a section, without the count of those that it left out. */
export function listedBefore(page: Page, section: string): LedgerEvent[] {
  return page.carried(section).filter((line) => !REMAINDER.test(textOf(line)));
}

/** Ends a list that was cut. One that an earlier packet only counted may have come up again, and be listed now. */
export function remainder(page: Page, section: string, leftOut: number, noun: string): string {
  const unlisted = page.carried(section).reduce((sum, line) => sum + Number(REMAINDER.exec(textOf(line))?.[1] ?? 0), 0);
  const count = leftOut + unlisted;
  return count === 0 ? "" : `\n${CUT} and ${unlisted > 0 ? "up to " : ""}${plural(count, `more ${noun}`)}`;
}
