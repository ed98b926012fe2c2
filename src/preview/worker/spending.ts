import { countTokens } from "../../count-tokens.ts";
import type { Fate, ReceiptEvent } from "../../packet/receipt.ts";
import { CATEGORIES, type Category, type Spending } from "../categories.ts";

/** Where the tokens go, and what each line of the packet is. */
export interface Accounts {
  readonly before: Spending;
  readonly after: Spending;
  /** By line of the packet. Null for headings and lines that no single event is behind. */
  readonly packetFates: readonly (Fate | null)[];
}

function categoryOf({ kind, source }: ReceiptEvent, isCall: boolean): Category {
  if (source.speaker === "user" || source.speaker === "paste") return "user";
  if (isCall) return "calls";
  if (source.speaker === "tool") return "results";
  return source.speaker === "agent" || kind === "thinking" ? "agent" : "other";
}

function nothingSpent(): Spending {
  return { user: 0, agent: 0, calls: 0, results: 0, other: 0 };
}

/** Scales the shares to a total that was counted whole, since the counts of parts don't add up to it. */
function scaled(spending: Spending, total: number): Spending {
  const sum = CATEGORIES.reduce((tokens, category) => tokens + spending[category], 0);
  for (const category of CATEGORIES) spending[category] = sum === 0 ? 0 : (spending[category] * total) / sum;
  return spending;
}

export function accountsOf(
  events: readonly ReceiptEvent[],
  packet: string,
  totals: { readonly before: number; readonly after: number },
  isCall: (event: ReceiptEvent) => boolean,
): Accounts {
  const [before, after] = [nothingSpent(), nothingSpent()];
  const lines = packet.split("\n");
  const categories: Category[] = lines.map(() => "other");
  const packetFates: (Fate | null)[] = lines.map(() => null);
  for (const event of events) {
    const category = categoryOf(event, isCall(event));
    before[category] += event.tokens;
    if (event.fate === "kept" && event.packetLines.length === 0) after[category] += event.tokens;
    for (const at of event.packetLines) {
      categories[at] = category;
      if (packetFates[at] !== "kept") packetFates[at] = event.fate;
    }
  }
  lines.forEach((line, at) => {
    after[categories[at] ?? "other"] += countTokens(line);
  });
  return { before: scaled(before, totals.before), after: scaled(after, totals.after), packetFates };
}
