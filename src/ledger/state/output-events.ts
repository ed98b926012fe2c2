import type { Span } from "../../span.ts";
import { createEvent, type LedgerEvent } from "../event.ts";
import type { Origin } from "../origin.ts";
import { readOutput, suspectLines } from "../output/read-output.ts";
import { type Action, isCheck, type Output } from "../tools/action.ts";
import { type Findings, succeeded } from "./verdict.ts";

const NOTHING: Findings = { verdict: undefined, summary: [], failures: [], testimony: [] };

/** Tool output is most of a history and little of a packet, so its lines become events only when asked for. */
export class OutputEvents {
  readonly #lines = new Map<Origin, Map<number, LedgerEvent>>();
  readonly #findings = new Map<Action, Findings>();

  line(action: Action, { origin }: Output, span: Span): LedgerEvent {
    const lines = this.#lines.get(origin) ?? new Map<number, LedgerEvent>();
    this.#lines.set(origin, lines);
    let event = lines.get(span.start);
    if (!event) {
      event = createEvent(origin, span, isCheck(action) ? "validation-result" : "tool-output", "tool");
      event.dependsOn.push(action.call);
      lines.set(span.start, event);
    }
    return event;
  }

  linesIn(origin: Origin): LedgerEvent[] {
    return [...(this.#lines.get(origin)?.values() ?? [])];
  }

  findings(action: Action): Findings {
    const findings = this.#findings.get(action) ?? this.#read(action);
    this.#findings.set(action, findings);
    return findings;
  }

  #read(action: Action): Findings {
    const exitedWell = succeeded(action);
    let findings = NOTHING;
    for (const output of action.outputs) {
      const { verdict, summary, failures, testimony } = readOutput(output.text, output.body, exitedWell);
      const toEvents = (spans: readonly Span[]): LedgerEvent[] => spans.map((span) => this.line(action, output, span));
      findings = {
        verdict: findings.verdict === "failed" ? "failed" : (verdict ?? findings.verdict),
        summary: summary.length > 0 ? toEvents(summary) : findings.summary,
        failures: [...findings.failures, ...failures.map(toEvents)],
        testimony: [...findings.testimony, ...testimony],
      };
    }
    const last = action.outputs.at(-1);
    // A pass that a hook printed says nothing for the commit that then failed.
    const hasPassed = findings.verdict === "passed" && isCheck(action);
    const hasFailed = findings.verdict === "failed" || (action.outcome === "failed" && !hasPassed);
    if (!last || !hasFailed || findings.failures.length > 0) return findings;
    const suspects = suspectLines(last.text, last.body).map((span) => this.line(action, last, span));
    return { ...findings, failures: suspects.filter((line) => !findings.summary.includes(line)).map((line) => [line]) };
  }
}
