import { linesOf, type Span } from "../../span.ts";
import { type LedgerEvent, textOf } from "../event.ts";
import type { OutputEvents } from "../state/output-events.ts";
import type { Action, Output } from "../tools/action.ts";

const RUNS_CONSIDERED = 4;
const LINES_CONSIDERED = 400;
const FIGURE = /(?<![\w.#])\d{1,12}(?:\.\d{1,6})?/g;

function figuresIn(text: string): string[] {
  // A single digit matches by chance.
  return (text.slice(0, 600).match(FIGURE) ?? []).filter((figure) => figure.length > 1);
}

/** Many decisions may cite one output, which is read once for all of them. */
const linesByFigure = new WeakMap<Output, Map<string, Span>>();

function lastLineWith(figures: ReadonlySet<string>, output: Output): Span | undefined {
  const { text } = output.origin;
  const lines =
    linesByFigure.get(output) ??
    new Map(
      linesOf(text, output.body)
        .slice(-LINES_CONSIDERED)
        .flatMap((line) => figuresIn(text.slice(line.start, line.end)).map((figure) => [figure, line] as const)),
    );
  linesByFigure.set(output, lines);
  return [...figures].flatMap((figure) => lines.get(figure) ?? []).sort((a, b) => b.start - a.start)[0];
}

/** Makes a decision depend on the recent command, and the line of its output, whose figure it cites. */
export function linkEvidence(decision: LedgerEvent, earlier: readonly Action[], outputs: OutputEvents): void {
  const cited = new Set([decision, ...decision.dependsOn].flatMap((event) => figuresIn(textOf(event))));
  if (cited.size === 0) return;
  for (const action of earlier.slice(-RUNS_CONSIDERED).reverse()) {
    const output = action.outputs.at(-1);
    if (!output || action.role !== "run" || action.reads.length > 0) continue;
    const measurement = lastLineWith(cited, output);
    if (measurement) {
      decision.dependsOn.push(action.call, outputs.line(action, output, measurement));
      return;
    }
  }
}
