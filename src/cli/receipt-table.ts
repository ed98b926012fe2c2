import type { Fate, Packet, ReceiptEvent } from "../packet/receipt.ts";
import { FATES } from "./receipt-filter.ts";
import { type Column, table } from "./table.ts";
import { figure } from "./terminal.ts";

interface Total {
  readonly fate: Fate;
  readonly reason: string;
  events: number;
  tokens: number;
}

const MOST_FEATURES = 3;

/** The features that weighed most, with their points. */
function decidingFeatures({ features = {} }: ReceiptEvent): string {
  const telling = Object.entries(features).slice(0, MOST_FEATURES);
  return telling.map(([name, points]) => `${name}${points > 0 ? "+" : ""}${points}`).join(" ");
}

const EVENT_COLUMNS: readonly Column<ReceiptEvent>[] = [
  { title: "AT", cell: ({ source }) => (source.line === undefined ? `#${source.index ?? "-"}` : `L${source.line}`) },
  { title: "POINTER", cell: ({ pointer }) => pointer },
  { title: "KIND", cell: ({ kind }) => kind },
  { title: "TOKENS", cell: ({ tokens }) => figure(tokens), alignRight: true },
  { title: "FATE", cell: ({ fate }) => fate },
  { title: "REASON", cell: ({ reason }) => reason, share: 0.22 },
  { title: "FEATURES", cell: decidingFeatures, share: 0.2 },
  { title: "TEXT", cell: ({ text }) => text },
];

/** A narrow terminal gives up these columns, so that the text has room. */
const WIDE_ONLY = new Set(["AT", "KIND", "FEATURES"]);
const WIDE = 120;

const TOTAL_COLUMNS: readonly Column<Total>[] = [
  { title: "FATE", cell: ({ fate }) => fate },
  { title: "EVENTS", cell: ({ events }) => figure(events), alignRight: true },
  { title: "TOKENS", cell: ({ tokens }) => figure(tokens), alignRight: true },
  { title: "REASON", cell: ({ reason }) => reason },
];

export function eventTable(events: readonly ReceiptEvent[], width: number): string {
  const columns = EVENT_COLUMNS.filter(({ title }) => width >= WIDE || !WIDE_ONLY.has(title));
  return table(columns, events, width);
}

/** A fate's total, then its share by reason, largest first. */
function totalsFor(fate: Fate, events: readonly ReceiptEvent[]): Total[] {
  const whole: Total = { fate, reason: "(all)", events: 0, tokens: 0 };
  const byReason = new Map<string, Total>();
  for (const { reason, tokens } of events.filter((event) => event.fate === fate)) {
    const share = byReason.get(reason) ?? { fate, reason, events: 0, tokens: 0 };
    byReason.set(reason, share);
    for (const total of [whole, share]) {
      total.events++;
      total.tokens += tokens;
    }
  }
  const shares = [...byReason.values()].sort((a, b) => b.tokens - a.tokens);
  return shares.length > 1 ? [whole, ...shares] : shares;
}

export function totalsTable(events: readonly ReceiptEvent[], width: number): string {
  const totals = FATES.flatMap((fate) => totalsFor(fate, events));
  return table(TOTAL_COLUMNS, totals, width);
}

export function overview({ tokens, receipt }: Packet, shown: number): string {
  const { events, budget, format, policy, engine } = receipt;
  const before = events.reduce((sum, event) => sum + event.tokens, 0);
  return [
    `${figure(events.length)} events of ${figure(before)} tokens became a packet of ${figure(tokens)} tokens.`,
    `Budget ${figure(budget)}, format ${format}, policy ${policy}, engine ${engine}.`,
    ...(receipt.mustPreserveShortened ? ["The budget was too small to show every must-preserve event whole."] : []),
    ...(shown < events.length ? [`The filters match ${figure(shown)} of the events.`] : []),
  ].join("\n");
}
