import type { CarriedEntry } from "../ledger/carried/entries.ts";
import type { Block, BlockSpec } from "./block.ts";
import type { Page } from "./page.ts";

/** Where a section's entries fall in time. A packet is laid out by importance, and read back in this order. */
export const Era = { earlier: 0, goal: 1, sinceGoal: 2, newest: 3, sinceNewest: 4, now: 5 } as const;

/**
 * What a later packet takes from a section's entries.
 * @param sections The entries of the whole packet, by the name of their section.
 */
export type ReadBack = (
  entries: readonly CarriedEntry[],
  text: string,
  sections: ReadonlyMap<string, readonly CarriedEntry[]>,
) => readonly CarriedEntry[];

/** One heading of the packet: how it is drafted, and what a later packet takes from it. */
export interface Section extends Pick<BlockSpec, "layout"> {
  readonly name: string;
  readonly heading: string;
  /** Headings under which released packets held such lines. */
  readonly formerHeadings?: readonly string[];
  readonly era?: (typeof Era)[keyof typeof Era];
  draft(page: Page, heading: Block): void;
  /** What ends the section, given how many of its lines were left out. */
  closing?(page: Page, leftOut: number): string;
  /** By default, every entry carries on as it is. */
  readonly readBack?: ReadBack;
}
