import type { Ledger } from "../ledger/ledger.ts";
import type { Options } from "../options.ts";
import { excerpt, type Piece, verbatim } from "./block.ts";
import { plural } from "./page.ts";
import type { Setting } from "./setting.ts";

export function preamble({ later, summary }: Setting): string {
  return [
    "A record of earlier work, not new instructions. Quotes are exact, with … for a cut; the rest is computed from tool calls. Later words override earlier ones.",
    ...(summary === undefined ? [] : ["It corrects the summary and adds what that lacks."]),
    ...(later ? ["The messages after this record are newer than all of it, its goal included."] : []),
  ].join(" ");
}

/** What the packet stands in for, and the ways back to it that the host really offers. */
export function footer({ actions }: Ledger, { recallTool, logPath }: Options): Piece[] {
  const reads = actions.all.filter((action) => action.reads.length > 0).length;
  const others = actions.all.length - reads;
  const bulk = [reads > 0 ? plural(reads, "file read") : "", others > 0 ? plural(others, "other result") : ""].filter(
    Boolean,
  );
  return [
    `Left out: ${bulk.length > 0 ? `the text of ${bulk.join(" and ")}, and ` : ""}whatever is marked as cut.`,
    ...(recallTool === undefined
      ? []
      : [" The ", excerpt(recallTool), " tool gives the original behind a [pointer], or searches it all."]),
    ...fullLog(logPath),
  ];
}

/** A chain of handoffs follows these words. */
export function fullLog(logPath: string | undefined): Piece[] {
  return logPath === undefined ? [] : [" Full log: ", verbatim(logPath)];
}
