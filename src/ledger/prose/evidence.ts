import { linesOf } from "../../span.ts";
import { type LedgerEvent, textOf } from "../event.ts";
import type { OutputEvents } from "../state/output-events.ts";
import type { Action } from "../tools/action.ts";

const RUNS_CONSIDERED = 4;
const LINES_CONSIDERED = 400;
const FIGURE = /(?<![\w.#])\d{1,12}(?:\.\d{1,6})?/g;

function figuresIn(text: string): string[] {
  // A single digit matches by chance.
  return (text.slice(0, 600).match(FIGURE) ?? []).filter((figure) => figure.length > 1);
}

/** Makes a decision depend on the recent command, and the line of its output, whose figure it cites. */
export function linkEvidence(decision: LedgerEvent, earlier: readonly Action[], outputs: OutputEvents): void {
  const cited = new Set([decision, ...decision.dependsOn].flatMap((event) => figuresIn(textOf(event))));
  if (cited.size === 0) return;
  for (const action of earlier.slice(-RUNS_CONSIDERED).reverse()) {
    const output = action.outputs.at(-1);
    if (!output || action.role !== "run" || action.reads.length > 0) continue;
    const { text } = output.origin;
    const measurement = linesOf(text, output.body)
      .slice(-LINES_CONSIDERED)
      .findLast(({ start, end }) => figuresIn(text.slice(start, end)).some((figure) => cited.has(figure)));
    if (measurement) {
      decision.dependsOn.push(action.call, outputs.line(action, output, measurement));
      return;
    }
  }
}
