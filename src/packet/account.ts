import { withLazyFields } from "../lazy.ts";
import type { LedgerEvent } from "../ledger/event.ts";
import { allEvents } from "../ledger/events.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { filesOf, recoverabilityOf } from "../ledger/provenance.ts";
import { cell, rowHolding } from "../ledger/scan.ts";
import { maskSecrets } from "../ledger/secrets.ts";
import type { Ranking } from "../rank/ranking.ts";
import type { Choice, Selection } from "../rank/selection.ts";
import { isRequired } from "../rank/tiers.ts";
import { between, overlapping, type Span, trimmed } from "../span.ts";
import { pointerAt } from "../transcript/pointer.ts";
import type { OpaquePart, Part } from "../transcript/transcript.ts";
import type { Block, Draft } from "./block.ts";
import { type Judgement, judgeOmitted, judgeShown, type Showing } from "./fates.ts";
import type { Receipt, ReceiptEvent } from "./receipt.ts";
import type { Rendering } from "./render.ts";
import { type Scope, spansByPart } from "./setting.ts";

/** How a packet came to be. */
export interface Workings {
  readonly ledger: Ledger;
  readonly draft: Draft;
  readonly selection: Selection<Block>;
  readonly ranking: Ranking;
  readonly rendering: Rendering;
  readonly count: (text: string) => number;
  readonly maskSecrets: boolean;
}

/** The messages that stay in the request beside the packet. */
export interface KeptMessages extends Scope {
  /** The ledger of the whole request, which only the receipt needs. */
  readonly ledger: () => Ledger;
}

const STANDING: Judgement = { fate: "kept", reason: "standing material, passed on word for word" };

function pointerOf({ origin, start }: LedgerEvent): string {
  return pointerAt(origin.pointer, start);
}

/** What one entry of the receipt stands for. */
interface Listed extends Span {
  readonly event: LedgerEvent;
  /** What is left of it around the events that lie inside it, as a plan does in its call. */
  readonly own: readonly Span[];
}

/** A call that does nothing but carry the agent's words is listed only as the markup around them. */
function listedIn(ledger: Ledger, extra?: Iterable<LedgerEvent>): Listed[] {
  const events = allEvents(ledger, extra);
  const wrappers = new Set(ledger.actions.all.flatMap(({ role, call }) => (role === "ignore" ? call : [])));
  return events.flatMap((event, at) => {
    const { origin, start, end } = event;
    let next = at + 1;
    while (events[next]?.origin === origin && (events[next] as LedgerEvent).start < end) next++;
    const own = between(event, events.slice(at + 1, next));
    if (next === at + 1 || !wrappers.has(event)) return { event, start, end, own };
    const markup = own.map((span) => trimmed(origin.text, span.start, span.end));
    return markup.flatMap((span) => (span.start < span.end ? { event, ...span, own: [span] } : []));
  });
}

/** Such as a picture, which costs more than the address or the label that stands for it. */
function isMedia(part: Part): part is OpaquePart {
  return part.type === "opaque" && part.tokens > 0;
}

function entryFor(
  workings: Workings,
  ledger: Ledger,
  { event, start, end, own }: Listed,
  judgement: Judgement,
  packetLines: number[],
): ReceiptEvent {
  const { origin, kind, speaker } = event;
  const mask = (text: string): string => (workings.maskSecrets ? maskSecrets(text) : text);
  const textIn = (span: Span): string => origin.text.slice(span.start, span.end);
  const tool = ledger.actions.byOrigin.get(origin)?.tool;
  const features = workings.ranking.explain(workings.draft.showing(event));
  return {
    pointer: pointerAt(origin.pointer, start),
    kind,
    text: workings.maskSecrets ? origin.masked({ start, end }) : textIn({ start, end }),
    source: {
      speaker,
      ...origin.message.position,
      message: origin.messageIndex,
      part: origin.partIndex,
      start,
      end,
      ...(tool && { tool }),
    },
    tokens: isMedia(origin.part) ? origin.part.tokens : workings.count(own.map(textIn).join("")),
    recoverability: recoverabilityOf(ledger, event),
    mustPreserve: event.mustPreserve && !event.supersededBy,
    files: filesOf(ledger, event).map(({ path, lines }) =>
      lines ? { path: mask(path), lines } : { path: mask(path) },
    ),
    dependsOn: event.dependsOn.map(pointerOf),
    fate: judgement.fate,
    reason: judgement.reason,
    ...(judgement.supersededBy && { supersededBy: pointerOf(judgement.supersededBy) }),
    ...(features && { features }),
    packetLines,
  };
}

function showingsOf(choices: readonly Choice<Block>[]): Map<LedgerEvent, Showing[]> {
  const showings = new Map<LedgerEvent, Showing[]>();
  for (const choice of choices) {
    const block = choice.item;
    const { quotes, reports } = block;
    for (const event of [...quotes, ...reports]) {
      showings.set(event, [...(showings.get(event) ?? []), { block, choice, quoted: quotes.includes(event) }]);
    }
  }
  return showings;
}

function replacedEvents(workings: Workings, standing: ReadonlyMap<Part, readonly Span[]>): ReceiptEvent[] {
  const { ledger, rendering } = workings;
  const showings = showingsOf(workings.selection.choices);
  const lineStarts = Uint32Array.from([
    0,
    ...Array.from(rendering.text.matchAll(/\n/g), ({ index }) => index + 1),
    rendering.text.length + 1,
  ]);
  function linesOf({ block, choice }: Showing): number[] {
    const offset = cell(rendering.offsets, block.index);
    const first = rowHolding(lineStarts, offset);
    return Array.from(
      { length: rowHolding(lineStarts, offset + choice.text.length) - first + 1 },
      (_, at) => first + at,
    );
  }
  return listedIn(ledger, showings.keys()).map((listed) => {
    const { event } = listed;
    const shown = showings.get(event);
    const isStanding = overlapping(standing.get(event.origin.part) ?? [], event).length > 0;
    const judgement = isStanding ? STANDING : shown ? judgeShown(event, shown) : judgeOmitted(ledger, event);
    return entryFor(
      workings,
      ledger,
      listed,
      judgement,
      [...new Set(shown?.flatMap(linesOf))].sort((a, b) => a - b),
    );
  });
}

function listEvents(workings: Workings, kept: KeptMessages | undefined): ReceiptEvent[] {
  const replaced = replacedEvents(workings, spansByPart(kept?.standing ?? []));
  if (!kept) return replaced;
  const ledger = kept.ledger();
  const firstReplaced = workings.ledger.origins[0]?.messageIndex ?? kept.cut;
  const entries = listedIn(ledger)
    .filter(({ event: { origin } }) => origin.messageIndex < firstReplaced || origin.messageIndex >= kept.cut)
    .map((listed) => {
      const { origin, speaker } = listed.event;
      // Of a result that came as text, only the output is cut.
      const isSpared = origin.part.type === "text" && speaker === "user";
      const judgement: Judgement =
        kept.shortened?.has(origin.part) && !isSpared
          ? { fate: "shortened", reason: "part of a result that was too large to pass on whole" }
          : { fate: "kept", reason: "passed on word for word" };
      return entryFor(workings, ledger, listed, judgement, []);
    });
  return [...entries, ...replaced].sort((a, b) => a.source.message - b.source.message);
}

function losesRequired({ blocks }: Draft, { choices, chosen }: Selection<Block>): boolean {
  const missing = blocks.filter(({ tier, index }) => tier && isRequired(tier) && chosen[index]?.shortened !== false);
  if (missing.length === 0) return false;
  // Another block may show the same words.
  const shownWhole = new Set(choices.flatMap(({ item, shortened }) => (shortened ? [] : item.quotes)));
  return missing.some(({ quotes }) => quotes.length === 0 || !quotes.every((event) => shownWhole.has(event)));
}

function filesRead({ ledger, maskSecrets: masks }: Workings): string[] {
  return ledger.files.all.filter(({ reads }) => reads.length > 0).map(({ path }) => (masks ? maskSecrets(path) : path));
}

/** The receipt. Its list of events costs more than the packet itself, so it waits until someone asks. */
export function accountFor(
  workings: Workings,
  header: Pick<Receipt, "engine" | "policy" | "format" | "budget" | "warnings">,
  kept?: KeptMessages,
): Receipt {
  const { draft, selection } = workings;
  let droppedFiles: string[] | undefined;
  let events: ReceiptEvent[] | undefined;
  return withLazyFields<Receipt>({
    ...header,
    mustPreserveShortened: losesRequired(draft, selection),
    droppedFiles: () => (droppedFiles ??= filesRead(workings)),
    events: () => (events ??= listEvents(workings, kept)),
  });
}
