import type { Ledger } from "../ledger/ledger.ts";
import type { Span } from "../span.ts";
import type { Message, Part } from "../transcript/transcript.ts";

/** The part of a request that a packet replaces. The leading system messages and all from `cut` on stay. */
export interface Scope {
  readonly cut: number;
  /** The kept results that had to be shortened. */
  readonly shortened?: ReadonlySet<Part>;
  /** Text from before the cut that goes over it word for word, which the packet doesn't say again. */
  readonly standing?: readonly (Span & { readonly part: Part })[];
  /** How many messages there were when the cut moved here. A note in any later one is for the next packet. */
  readonly movedAt?: number;
  /** The directory that the leading system messages state. The packet depends on nothing else in them. */
  readonly promptDirectory?: string | undefined;
  /** The ledger reads no more prose than this. */
  readonly mostStatements?: number;
  /** Which messages have standing material, where that is known already. */
  readonly holdsStanding?: (message: number) => boolean;
}

/** What stands around a packet, as its sections need to know it. */
export interface Setting {
  /** Text that goes over the cut word for word, or that a newer version has replaced. */
  readonly unquoted: NonNullable<Scope["standing"]>;
  readonly pins: readonly string[];
  /** The messages that follow the packet word for word, where it is part of a request. */
  readonly later: readonly Message[] | undefined;
  /** Where those held a note when the cut moved, the ledger of all that there was then. */
  readonly withLaterNote: Ledger | undefined;
  /** A summary that stands beside the packet, which then only corrects it and adds what it lacks. */
  readonly summary: string | undefined;
}

/** Each part's spans, in order. */
export function spansByPart(spans: Setting["unquoted"]): Map<Part, Span[]> {
  const byPart = new Map<Part, Span[]>();
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (!byPart.has(span.part)) byPart.set(span.part, []);
    byPart.get(span.part)?.push(span);
  }
  return byPart;
}
