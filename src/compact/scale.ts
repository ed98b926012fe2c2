import { type Counter, type MessageCost, messageCost } from "./cost.ts";
import type { History } from "./history.ts";

/**
 * Weighs stretches of a history in constant time. Messages are counted from the newest backwards and only as far
 * as a question needs, so making a request fit never counts what is about to be cut.
 */
export class Scale {
  readonly #history: History;
  readonly #count: Counter;
  readonly #costs: (MessageCost | undefined)[];
  /** Sums from each message to the end, filled in from `#counted` on. */
  readonly #lean: Float64Array;
  readonly #thinking: Float64Array;
  #counted: number;

  /** `costs` holds those already known, from the first message after the leading ones, and receives the rest. */
  constructor(history: History, count: Counter, costs: (MessageCost | undefined)[] = []) {
    this.#history = history;
    this.#count = count;
    this.#costs = costs;
    this.#counted = history.messages.length;
    costs.length = this.#counted - history.leading;
    this.#lean = new Float64Array(this.#counted + 1);
    this.#thinking = new Float64Array(this.#counted + 1);
  }

  cost(index: number): MessageCost {
    const { messages, leading } = this.#history;
    const cost = this.#costs[index - leading] ?? messageCost(messages[index] as (typeof messages)[number], this.#count);
    this.#costs[index - leading] = cost;
    return cost;
  }

  /** The tokens in `[start, end)`, less the bound thinking before `thinkingFrom`. Any sum over `limit` may be infinite. */
  weigh(start: number, end: number, thinkingFrom = start, limit = Number.POSITIVE_INFINITY): number {
    while (this.#counted > start) {
      if (this.#counted < end && between(this.#lean, this.#counted, end) > limit) return Number.POSITIVE_INFINITY;
      const index = --this.#counted;
      const { lean, boundThinking } = this.cost(index);
      this.#lean[index] = lean + (this.#lean[index + 1] ?? 0);
      this.#thinking[index] = boundThinking + (this.#thinking[index + 1] ?? 0);
    }
    return between(this.#lean, start, end) + between(this.#thinking, Math.max(start, thinkingFrom), end);
  }
}

function between(sums: Float64Array, start: number, end: number): number {
  return (sums[start] ?? 0) - (sums[end] ?? 0);
}
