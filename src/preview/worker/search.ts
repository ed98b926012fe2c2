import type { Origin } from "../../ledger/origin.ts";
import type { Span } from "../../span.ts";
import { patternFor } from "../pattern.ts";
import { type Line, markOf } from "./lines.ts";
import { holdsName } from "./names.ts";

/** The answer to "did this survive?". */
export type Verdict = "in-packet" | "passed-on" | "file-name" | "lost" | "later" | "absent";

/** The lines that a query touches, each with where it first does. A phrase may run over several. */
export function findLines(lines: readonly Line[], query: string): Map<Line, number> {
  const found = new Map<Line, number>();
  const pattern = patternFor(query);
  let origin: Origin | undefined;
  let match: Span | undefined;
  function next(text: string): Span | undefined {
    const result = pattern.exec(text);
    return result ? { start: result.index, end: pattern.lastIndex } : undefined;
  }
  for (const line of lines) {
    if (line.origin !== origin) {
      origin = line.origin;
      pattern.lastIndex = 0;
      match = next(origin.text);
    }
    while (match && match.end <= line.start) match = next(origin.text);
    if (match && match.start < line.end) found.set(line, Math.max(match.start, line.start));
  }
  return found;
}

/** The packet's own text decides, since a name can outlive the line that it stood on. */
export function verdictOn(query: string, packet: string, found: readonly Line[]): Verdict {
  if (patternFor(query).test(packet)) return "in-packet";
  if (found.some(({ event }) => event?.fate === "kept" && event.packetLines.length === 0)) return "passed-on";
  if (found.length === 0) return "absent";
  if (found.every((line) => markOf(line) === "later")) return "later";
  // The packet gives paths from the working directory, and states a folder once for all its files.
  const fileName = /^\S*[\\/]([\w.-]+\.\w+)$/.exec(query.trim())?.[1];
  return fileName !== undefined && holdsName(packet, fileName) ? "file-name" : "lost";
}
