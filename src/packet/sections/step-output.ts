import { cell } from "../../ledger/survey.ts";
import { type Action, isCheck, type Output } from "../../ledger/tools/action.ts";
import { afterLineNumber, characterBoundary, linesOf, type Span } from "../../span.ts";
import { type Block, excerptOf } from "../block.ts";
import type { Page } from "./page.ts";

const MOST_LINES = 10;
const LONGEST_IN_HAND = 4000;

/** The best-scoring lines of an output, with a bonus for its two ends. */
function bestLines({ ledger: { survey } }: Page, output: Output): Span[] {
  const passage = survey.passageOf.get(output);
  if (passage === undefined) return [];
  const first = cell(survey.firstLine, passage);
  const rows = Array.from({ length: cell(survey.firstLine, passage + 1) - first }, (_, at) => first + at);
  const merit = (row: number): number =>
    cell(survey.lines.score, row) + (row < first + 2 || row >= first + rows.length - 2 ? 30 : 0);
  const spanOf = (row: number): Span => ({
    start: output.body.start + cell(survey.lines.start, row),
    end: output.body.start + cell(survey.lines.end, row),
  });
  return rows
    .sort((a, b) => merit(b) - merit(a) || a - b)
    .slice(0, MOST_LINES)
    .map(spanOf);
}

/** The agent asked for this and has yet to act on it. Scattered lines would be no use, so it gets the opening whole. */
function addInHand(page: Page, parent: Block, action: Action, output: Output): void {
  const { origin, body } = output;
  const lines = linesOf(origin.text, { start: body.start, end: Math.min(body.end, body.start + LONGEST_IN_HAND) });
  const quote = page.draft.add(parent, { head: ["result"], layout: "quote" });
  let previous: Block | undefined;
  for (const span of body.end - body.start > LONGEST_IN_HAND && lines.length > 1 ? lines.slice(0, -1) : lines) {
    const start = afterLineNumber(origin.text, span);
    if (start === span.end) continue;
    const line = page.ledger.outputs.line(action, output, {
      start,
      end: characterBoundary(origin.text, span.end),
    });
    const fact = {
      ...page.factOf(line, 0),
      kind: "tool-call" as const,
      prominence: 0.75 / (1 + quote.children.length / 60),
    };
    const block = page.draft.add(quote, { head: [excerptOf(line)], quotes: [line], fact });
    if (previous) block.needs.push(previous);
    previous = block;
  }
  // An empty last child makes the quote end in a cut mark.
  if (body.end - body.start > LONGEST_IN_HAND) page.draft.add(quote, { head: [] });
}

/** What a step found: its failures, its verdict, or else its best lines. */
export function addFindings(page: Page, parent: Block, action: Action, output: Output): void {
  const { outputs } = page.ledger;
  const judged = action.outcome === "failed" || isCheck(action);
  const { failures, summary } = outputs.findings(action);
  if (judged && failures.length + summary.length > 0) {
    for (const lines of failures.slice(0, 2)) page.addOutput(parent, lines, "tool-output", 2);
    if (failures.length === 0) page.addOutput(parent, summary.slice(-1), "tool-output", 1);
    return;
  }
  const turn = page.ledger.turns.at(-1);
  if (action === turn?.actions.at(-1) && !turn.reply && action.outcome === "ok") {
    addInHand(page, parent, action, output);
    return;
  }
  // What was read can be read again.
  const weight = action.outcome === "failed" ? 2 : action.reads.length > 0 ? 0.3 : 1.3;
  const ranked = bestLines(page, output).map((span, at) => ({ span, prominence: weight / (1 + at * 0.25) }));
  for (const { span, prominence } of ranked.sort((a, b) => a.span.start - b.span.start)) {
    page.addOutput(parent, [outputs.line(action, output, span)], "tool-output", prominence);
  }
}
