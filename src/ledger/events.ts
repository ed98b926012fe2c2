import { linesOf, type Span, trimmed, wholeOf } from "../span.ts";
import { createEvent, type EventKind, type LedgerEvent, type Speaker } from "./event.ts";
import type { Ledger } from "./ledger.ts";
import type { Origin } from "./origin.ts";
import { holdsOutput, isCheck } from "./tools/action.ts";

/** Output of up to this many lines is an event a line. In longer output, the runs between notable lines are one each. */
const SHORT_OUTPUT = 12;

function remainderOf(ledger: Ledger, origin: Origin): [EventKind, Speaker] {
  const { part, message } = origin;
  if (part.type === "thinking") return ["thinking", "agent"];
  if (part.type === "opaque") return ["attachment", message.role === "assistant" ? "agent" : "paste"];
  const action = ledger.actions.byOrigin.get(origin);
  if (holdsOutput(origin, action)) return [action?.role === "read" ? "file-reference" : "tool-output", "tool"];
  if (message.role === "system") return ["injected", "system"];
  return message.role === "assistant" ? ["narration", "agent"] : ["injected", "injected"];
}

/** Makes events of whatever the given ones leave uncovered: markup, wrappers, thinking and the bulk of tool output. */
function fillGaps(ledger: Ledger, origin: Origin, known: readonly LedgerEvent[]): LedgerEvent[] {
  const { text } = origin;
  const [kind, speaker] = remainderOf(ledger, origin);
  const byLine = speaker === "tool" && text.length < 4000 && linesOf(text, wholeOf(text)).length <= SHORT_OUTPUT;
  const events: LedgerEvent[] = [];
  function fill(gap: Span): void {
    for (const span of byLine ? linesOf(text, gap) : [gap]) {
      if (span.start < span.end) events.push({ ...createEvent(origin, span, kind, speaker), standsAlone: false });
    }
  }
  let covered = 0;
  for (const event of known.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (covered < event.start) fill(trimmed(text, covered, event.start));
    events.push(event);
    covered = Math.max(covered, event.end);
  }
  fill(trimmed(text, covered, text.length));
  return events;
}

/**
 * Every event in order, so that each line of the history belongs to one.
 * @param extra Events made for this packet, such as a pinned result.
 */
export function allEvents(ledger: Ledger, extra: Iterable<LedgerEvent> = []): LedgerEvent[] {
  const known = new Map<Origin, Set<LedgerEvent>>(ledger.origins.map((origin) => [origin, new Set()]));
  const note = (event: LedgerEvent): unknown => known.get(event.origin)?.add(event);
  for (const { statements } of ledger.utterances) statements.forEach(note);
  for (const event of extra) note(event);
  for (const action of ledger.actions.all) {
    note(action.call);
    if (isCheck(action) || action.outcome === "failed") ledger.outputs.findings(action);
    for (const { origin } of action.outputs) ledger.outputs.linesIn(origin).forEach(note);
  }
  return [...known].flatMap(([origin, events]) => fillGaps(ledger, origin, [...events]));
}
