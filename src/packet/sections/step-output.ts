import { cell } from "../../ledger/scan.ts";
import { type Action, isCheck, type Output, onlyLooks } from "../../ledger/tools/action.ts";
import type { Span } from "../../span.ts";
import type { Block } from "../block.ts";
import type { Page } from "../page.ts";

const MOST_LINES = 10;
const SHORT_OUTPUT = 300;
const MOST_FAILURES = 2;

/** An output's two ends, then its best-scoring lines. */
function bestLines({ ledger: { scan } }: Page, output: Output): Span[] {
  const passage = scan.passageOf.get(output);
  if (passage === undefined) return [];
  const first = cell(scan.firstLine, passage);
  const last = cell(scan.firstLine, passage + 1) - 1;
  const rows = Array.from({ length: last + 1 - first }, (_, at) => first + at);
  const isEnd = (row: number): number => +(row === first || row === last);
  return rows
    .sort((a, b) => isEnd(b) - isEnd(a) || cell(scan.lines.score, b) - cell(scan.lines.score, a) || a - b)
    .slice(0, MOST_LINES)
    .map((row) => ({
      start: output.body.start + cell(scan.lines.start, row),
      end: output.body.start + cell(scan.lines.end, row),
    }));
}

/** What a step found: its failures, its verdict, or else its best lines. */
export function addFindings(page: Page, parent: Block, action: Action, output: Output): void {
  const { outputs, turns } = page.ledger;
  const hasFailed = action.outcome === "failed";
  const { failures, summary } = outputs.findings(action);
  if ((hasFailed || isCheck(action)) && failures.length + summary.length > 0) {
    for (const lines of failures.slice(0, MOST_FAILURES)) page.addOutput(parent, lines, "output", { unresolved: true });
    if (failures.length === 0) page.addOutput(parent, summary.slice(-1), "output");
    return;
  }
  const turn = turns.at(-1);
  // The agent asked for this, and has yet to act on it.
  const unresolved = hasFailed || (action === turn?.actions.at(-1) && !turn.reply);
  // What a look around showed has been acted on, and stray lines of it would say nothing.
  const minor = !unresolved && onlyLooks(action);
  if (minor && output.body.end - output.body.start > SHORT_OUTPUT) return;
  const ranked = bestLines(page, output).map((span, place) => ({ span, place }));
  for (const { span, place } of ranked.sort((a, b) => a.span.start - b.span.start)) {
    // A lead-in without its list would read as if the list were empty.
    if (output.origin.text[span.end - 1] === ":") continue;
    page.addOutput(parent, [outputs.line(action, output, span)], "output", { unresolved, minor, place });
  }
}
