import { directoryInNotice } from "../../harnesses/opencode-moves.ts";
import type { Span } from "../../span.ts";
import type { Origin } from "../origin.ts";
import { directoryAt } from "../tools/directory.ts";

/** A path with spaces can't be told from a user's clause by its shape, but the harness goes on to state it. */
export function moveNoticeTest(origins: readonly Origin[]): (text: string, span: Span) => boolean {
  let stated: ReadonlySet<string | undefined> | undefined;
  return (text, { start, end }) => {
    const directory = directoryInNotice(text.slice(start, end));
    if (directory === undefined) return false;
    stated ??= new Set(origins.map(directoryAt));
    return stated.has(directory);
  };
}
