import type { Block } from "./block.ts";

/** By how many of its two sides a statement joins what is shown. A passage reads better than as many scattered lines. */
const BY_SIDES_JOINED = [0.8, 1.15, 1.5] as const;
/** Headings and lead-ins come with their items, so a neighbour may lie behind a few. */
const REACH = 3;
/** With this many tokens of an old reply shown, the rest of it is worth half. */
const ENOUGH_OF_OLD_REPLY = 600;

/** The next statement on one side of a quoted one. */
export function neighbour({ parent, position }: Block, side: 1 | -1): Block | undefined {
  if (parent?.spec.layout !== "quote") return undefined;
  for (let distance = 1; distance < REACH; distance++) {
    const sibling = parent.children[position + distance * side];
    if (!sibling || sibling.spec.fact) return sibling;
  }
  return parent.children[position + REACH * side];
}

/** Favours whole passages, but not so far that one old reply crowds out the others. */
export class Cohesion {
  readonly #shown = new Set<Block>();
  readonly #tokensUnder = new Map<Block | undefined, number>();

  add(block: Block, tokens: number): void {
    this.#shown.add(block);
    this.#tokensUnder.set(block.parent, (this.#tokensUnder.get(block.parent) ?? 0) + tokens);
  }

  /** A factor for a block's worth, given what is shown so far. */
  of(block: Block): number {
    const {
      parent,
      spec: { fact },
    } = block;
    if (parent?.spec.layout !== "quote" || (fact?.speaker !== "agent" && fact?.speaker !== "user")) return 1;
    const before = neighbour(block, -1);
    const after = neighbour(block, 1);
    const joinsBefore = before === undefined || this.#shown.has(before);
    const joinsAfter = after === undefined ? joinsBefore : this.#shown.has(after);
    const joined = BY_SIDES_JOINED[joinsBefore && joinsAfter ? 2 : joinsBefore || joinsAfter ? 1 : 0];
    const isOldReply = fact.speaker === "agent" && fact.kind !== "plan" && fact.turnsAgo > 1;
    return isOldReply ? joined / (1 + (this.#tokensUnder.get(parent) ?? 0) / ENOUGH_OF_OLD_REPLY) : joined;
  }
}
