import type { LedgerEvent } from "../ledger/event.ts";
import type { Origin } from "../ledger/origin.ts";
import type { Candidate, Subject } from "../rank/candidate.ts";
import type { Tier } from "../rank/tiers.ts";
import type { Span } from "../span.ts";

/** Words from the transcript. They are masked and made harmless when printed. */
export interface Excerpt extends Span {
  readonly text: string;
  /** Where `text` is all of a part, which knows best what is secret in it. */
  readonly origin?: Origin;
  /** Cut to this many characters. */
  readonly most?: number;
  /** Whether long paths under the root may lose that prefix to a marked cut. */
  readonly abridges?: boolean;
}

/** A plain string is our own wording. */
export type Piece = string | Excerpt;

/** How a block's chosen children follow its head. */
export type Layout = "lines" | "indented" | "quote" | "sentences" | "files" | "names";

/** Most blocks are never printed, so a head may wait to be worded. Without one, it is the event that is quoted. */
type Head = readonly Piece[] | (() => readonly Piece[]) | undefined;

export interface BlockSpec {
  readonly head?: Head;
  readonly layout?: Layout;
  readonly subject?: Subject | undefined;
  readonly tier?: Tier | undefined;
  readonly quotes?: readonly LedgerEvent[];
  readonly reports?: readonly LedgerEvent[];
  /** Whether a reader must be told that it was left out. */
  readonly leavesGap?: boolean;
  /** What follows its children, given how many of them were left out. */
  readonly closing?: ((leftOut: number) => string) | undefined;
}

/** A node of the packet's outline. */
export interface Block extends Candidate {
  readonly head: Head;
  readonly layout: Layout;
  readonly leavesGap: boolean;
  readonly closing: BlockSpec["closing"];
  readonly children: Block[];
}

const NONE: readonly LedgerEvent[] = [];

/** Everything that the packet could say, in the order in which it would say it. */
export class Draft {
  readonly headings: Block[] = [];
  readonly blocks: Block[] = [];
  readonly #showing = new Map<LedgerEvent, Block>();

  add(parent: Block | undefined, spec: BlockSpec): Block {
    const { head, layout = "lines", subject, tier, quotes = NONE, reports = NONE, leavesGap = false, closing } = spec;
    const children: Block[] = [];
    const needs: Block[] = [];
    const block: Block = {
      index: this.blocks.length,
      head,
      layout,
      subject,
      tier,
      quotes,
      reports,
      leavesGap,
      closing,
      parent,
      children,
      needs,
    };
    (parent?.children ?? this.headings).push(block);
    this.blocks.push(block);
    for (const event of quotes) if (!this.#showing.has(event)) this.#showing.set(event, block);
    return block;
  }

  /** Names the block to bring in where something depends on an event that no block quotes. */
  standFor(event: LedgerEvent, block: Block): void {
    this.#showing.set(event, block);
  }

  showing(event: LedgerEvent): Block | undefined {
    return this.#showing.get(event);
  }
}

export function piecesOf({ head, quotes }: Block): readonly Piece[] {
  return typeof head === "function" ? head() : (head ?? [excerptOf(quotes[0] as LedgerEvent)]);
}

export function excerpt(text: string, most?: number): Excerpt {
  return { text, start: 0, end: text.length, most, abridges: true };
}

/** An excerpt whose paths stay whole. */
export function verbatim(text: string): Excerpt {
  return { ...excerpt(text), abridges: false };
}

export function excerptOf({ origin, start, end, speaker }: LedgerEvent, most?: number): Excerpt {
  return { text: origin.text, origin, start, end, most, abridges: speaker !== "user" };
}
