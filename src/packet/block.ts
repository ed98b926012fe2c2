import type { LedgerEvent } from "../ledger/event.ts";
import type { Origin } from "../ledger/origin.ts";
import type { Span } from "../span.ts";
import type { Fact } from "./policy.ts";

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

/** The order in which must-preserve blocks get their room. What comes last is shortened first. */
export const Rank = { rule: 0, pin: 1, goal: 2, plot: 3 } as const;

export interface BlockSpec {
  readonly head: readonly Piece[];
  readonly layout?: Layout;
  /** Without a fact, a block appears only above its children, or where another block needs it. */
  readonly fact?: Fact | undefined;
  readonly rank?: (typeof Rank)[keyof typeof Rank] | undefined;
  /** The events that it shows word for word. */
  readonly quotes?: readonly LedgerEvent[];
  /** The events that it tells of in short. */
  readonly reports?: readonly LedgerEvent[];
  /** Whether a reader must be told that it was left out. */
  readonly leavesGap?: boolean;
}

/** A node of the packet's outline. Choosing one chooses its parent and all that it needs. */
export interface Block {
  readonly spec: BlockSpec;
  readonly parent: Block | undefined;
  /** Its place among its parent's children. */
  readonly position: number;
  readonly children: Block[];
  readonly needs: Block[];
}

/** Everything that the packet could say, in the order in which it would say it. */
export class Draft {
  readonly root: Block = { spec: { head: [] }, parent: undefined, position: 0, children: [], needs: [] };
  readonly blocks: Block[] = [];
  readonly #showing = new Map<LedgerEvent, Block>();

  add(parent: Block, spec: BlockSpec): Block {
    const block: Block = { spec, parent, position: parent.children.length, children: [], needs: [] };
    parent.children.push(block);
    this.blocks.push(block);
    for (const event of spec.quotes ?? []) if (!this.#showing.has(event)) this.#showing.set(event, block);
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

export function excerpt(text: string, most?: number): Excerpt {
  return { text, start: 0, end: text.length, most, abridges: true };
}

export function excerptOf({ origin, start, end, speaker }: LedgerEvent, most?: number): Excerpt {
  return { text: origin.text, origin, start, end, most, abridges: speaker !== "user" };
}
