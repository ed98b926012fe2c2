import { type Origin, originsOf } from "../../ledger/origin.ts";
import { maskSpans } from "../../ledger/secrets.ts";
import type { Fate, ReceiptEvent } from "../../packet/receipt.ts";
import { linesOf, type Span, wholeOf } from "../../span.ts";
import type { Message } from "../../transcript/transcript.ts";

/** A fate, or `later` for what comes after the cut and so has none yet. */
export type Mark = Fate | "later";

/** A place in the conversation. Unlike a row's index, it holds when the settings change. */
export interface Place {
  readonly message: number;
  readonly part: number;
  readonly offset: number;
}

/** A line of the conversation or, where a line holds several events, the stretch of it that is one. */
export interface Line extends Span {
  readonly origin: Origin;
  readonly event: ReceiptEvent | undefined;
}

export function markOf({ event }: Line): Mark {
  return event?.fate ?? "later";
}

export function placeOf({ origin, start }: Line): Place {
  return { message: origin.messageIndex, part: origin.partIndex, offset: start };
}

/** Events can nest, as a plan does in its call. The inner one has the say, unless the outer is kept whole. */
function stretchesOf(origin: Origin, events: readonly ReceiptEvent[]): Line[] {
  const stretches: Line[] = [];
  const open: ReceiptEvent[] = [];
  let cursor = 0;
  function advanceTo(offset: number): void {
    for (let event = open.at(-1); event; event = open.at(-1)) {
      const end = Math.min(event.source.end, offset);
      if (cursor < end) stretches.push({ origin, event, start: cursor, end });
      cursor = Math.max(cursor, end);
      if (event.source.end > offset) break;
      open.pop();
    }
    cursor = offset;
  }
  for (const event of events.toSorted(({ source: a }, { source: b }) => a.start - b.start || b.end - a.end)) {
    advanceTo(event.source.start);
    const outer = open.at(-1);
    const isCovered = outer?.fate === "kept" && event.fate !== "kept" && event.source.end <= outer.source.end;
    if (!isCovered) open.push(event);
  }
  advanceTo(origin.text.length);
  return stretches;
}

/** A conversation's text, ready to be laid out for one receipt after another. */
export class Script {
  readonly #origins: readonly Origin[];

  constructor(messages: readonly Message[]) {
    this.#origins = originsOf(messages);
  }

  /** Every line that isn't blank, in order. */
  lines(events: readonly ReceiptEvent[], cut: number): Line[] {
    const byPart = new Map<string, ReceiptEvent[]>();
    for (const event of events) {
      const key = `${event.source.message}.${event.source.part}`;
      const siblings = byPart.get(key) ?? [];
      siblings.push(event);
      byPart.set(key, siblings);
    }
    return this.#origins.flatMap((origin) => {
      const stretches =
        origin.messageIndex < cut
          ? stretchesOf(origin, byPart.get(`${origin.messageIndex}.${origin.partIndex}`) ?? [])
          : [{ origin, event: undefined, ...wholeOf(origin.text) }];
      const lines = stretches.flatMap(({ event, ...span }) =>
        linesOf(origin.text, span).map(({ start, end }) => ({ origin, event, start, end })),
      );
      // A call's first line is its tool's name, which the heading gives.
      return origin.part.type === "call" && lines.length > 1 ? lines.slice(1) : lines;
    });
  }

  text(origin: Origin, span: Span, masks: boolean): string {
    return masks ? maskSpans(origin.text, span, origin.secrets) : origin.text.slice(span.start, span.end);
  }
}
