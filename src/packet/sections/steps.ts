import type { LedgerEvent } from "../../ledger/event.ts";
import { verdictOf } from "../../ledger/state/checks.ts";
import { cell } from "../../ledger/survey.ts";
import { type Action, isCheck, type Output, onlyLooks, type Write } from "../../ledger/tools/action.ts";
import { linesOf, type Span, wholeOf } from "../../span.ts";
import type { Block } from "../block.ts";
import { actionPieces } from "./describe.ts";
import type { Page } from "./page.ts";

/** Only this many of the newest steps may show what they wrote or found. */
const DETAILED_AGE = 12;
const MOST_DETAIL_LINES = 10;
const LONGEST_IN_HAND = 1400;
const MOST_GISTS = 3;
const LONGEST_GIST = 160;
const SHORTEST_GIST = 12;
const PREAMBLE = /^(?:import |from |package |use |using |#!|#include)/;
/** A line that declares or explains tells more of an edit than one that computes. */
const TELLING =
  /^(?:export |pub |public |private |async |def |func |fn |class |type |interface |struct |it\(|test\(|\/\/|#|- )/;

/** The lines of one text that the other lacks, less those too short to tell anything. */
function linesOnlyIn(text: string, other: string): { span: Span; words: string }[] {
  const shared = new Set(linesOf(other, wholeOf(other)).map(({ start, end }) => other.slice(start, end)));
  return linesOf(text, wholeOf(text))
    .map((span) => ({ span, words: text.slice(span.start, span.end) }))
    .filter(({ words }) => words.length >= SHORTEST_GIST && !shared.has(words));
}

function addGist(page: Page, parent: Block, action: Action, { added, removed }: Write): void {
  const fresh = linesOnlyIn(added, removed);
  const gone = linesOnlyIn(removed, added);
  function addLines(sign: string, text: string, lines: typeof fresh, prominence: number): void {
    const telling = lines.filter(
      ({ words }, at) => lines.length <= 4 || (at === 0 && !PREAMBLE.test(words)) || TELLING.test(words),
    );
    telling.slice(0, MOST_DETAIL_LINES).forEach(({ span, words }, at) => {
      const fact = page.computed("tool-call", action, words, prominence / (1 + at * 0.6));
      page.draft.add(parent, { head: [`${sign} "`, { text, ...span, most: LONGEST_GIST }, '"'], fact });
    });
  }
  // What went matters where the edit is mostly a removal.
  addLines("-", removed, gone, gone.length > fresh.length ? 1.1 : 0.45);
  addLines("+", added, fresh, 1.1);
}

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
    .slice(0, MOST_DETAIL_LINES)
    .map(spanOf);
}

function addFindings(page: Page, parent: Block, action: Action, output: Output): void {
  const { outputs } = page.ledger;
  const judged = action.outcome === "failed" || isCheck(action);
  const { failures, summary } = outputs.findings(action);
  if (judged && failures.length + summary.length > 0) {
    for (const lines of failures.slice(0, 2)) page.addOutput(parent, lines, "tool-output", 2);
    if (failures.length === 0) page.addOutput(parent, summary.slice(-1), "tool-output", 1);
    return;
  }
  const { text } = output.origin;
  const isInHand = action === page.ledger.actions.all.at(-1) && !page.ledger.turns.at(-1)?.reply;
  if (isInHand && output.body.end - output.body.start <= LONGEST_IN_HAND) {
    // The agent asked for this and has yet to act on it, and scattered lines would be no use.
    const lines = linesOf(text, output.body).map((span) => outputs.line(action, output, span));
    page.addOutput(parent, lines, "tool-output", 1.5);
    return;
  }
  // What was read can be read again.
  const weight = action.outcome === "failed" ? 2 : action.reads.length > 0 ? 0.3 : 1.3;
  const ranked = bestLines(page, output).map((span, at) => ({ span, prominence: weight / (1 + at * 0.25) }));
  for (const { span, prominence } of ranked.sort((a, b) => a.span.start - b.span.start)) {
    page.addOutput(parent, [outputs.line(action, output, span)], "tool-output", prominence);
  }
}

function prominenceOf(action: Action): number {
  if (action.outcome === "refused") return 2;
  if (action.role === "todo" || action.role === "ignore" || action.role === "poll") return 0;
  if (!onlyLooks(action)) return 1;
  // Reading a file on the way to editing it is no news.
  return action.call.supersededBy ? 0 : 0.7;
}

/** Whether two actions in a row are edits of one file, which read better as one step. */
export function continuesEdit(first: Action, second: Action): boolean {
  const edits = ({ role, outcome, writes }: Action): boolean =>
    role === "edit" && outcome === "ok" && writes.length === 1;
  return edits(first) && edits(second) && first.writes[0]?.path === second.writes[0]?.path;
}

/**
 * One line of the timeline.
 * @param run One action, or several edits of one file.
 * @param evidence The lines of its output that some decision rests on.
 */
export function addStep(
  page: Page,
  parent: Block,
  run: readonly Action[],
  evidence: readonly LedgerEvent[],
  isLatest: boolean,
): void {
  const { ledger, draft } = page;
  const action = run.at(-1) as Action;
  const prominence = prominenceOf(action);
  const fact = page.computed("tool-call", action, action.target.slice(0, 200), prominence);
  const ended = action.outcome === "ok" || action.outcome === "failed";
  const verdict = ended && isCheck(action) ? verdictOf(action, ledger.outputs.findings(action)) : undefined;
  const block = draft.add(parent, {
    head: actionPieces(page, action, verdict, run.length),
    layout: "indented",
    reports: run.map(({ call }) => call),
    fact: prominence > 0 ? fact : undefined,
    leavesGap: isLatest && prominence > 0,
  });
  draft.standFor(action.call, block);
  for (const line of evidence) page.addOutput(block, [line], "tool-output", 0);
  if (fact.age > DETAILED_AGE || prominence === 0 || !ended || action.call.supersededBy) return;

  const output = action.outputs.findLast(({ body }) => body.start < body.end);
  const isReceipt = action.call.kind === "effect" && action.outcome === "ok";
  if (action.outcome === "ok" && action.writes.some(({ added, removed }) => added + removed !== "")) {
    for (const edit of run.slice(-MOST_GISTS)) {
      for (const write of edit.writes.slice(0, MOST_GISTS)) addGist(page, block, edit, write);
    }
  } else if (output && ledger.survey.passageOf.has(output) && !isReceipt) addFindings(page, block, action, output);
}
