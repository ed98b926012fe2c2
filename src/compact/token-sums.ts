import { asArray, asRecord } from "../transcript/json.ts";
import { toJson } from "../transcript/requests/content.ts";
import { type Counter, type MessageCost, messageCost, TEXT_OVERHEAD } from "./cost.ts";
import type { History } from "./history.ts";
import { NOTE_REQUEST } from "./note.ts";
import { findRereads, type Place, type Reread } from "./rereads.ts";

/** An engine or a tokenizer. Its number stands in for it, so that a cache doesn't keep it alive. */
interface KnownCounter {
  readonly number: number;
  noteRequestTokens?: number;
}

const counters = new WeakMap<object, KnownCounter>();
let countersSeen = 0;
/** By the list of tools that was parsed here, and so that nobody changes. */
const toolCosts = new WeakMap<object, { counter: number; tokens: number }>();

/**
 * The cost of any stretch of a history, in constant time. Messages are counted from the newest backwards and only as
 * far as a question needs, so making a request fit never counts what is about to be cut.
 */
export class TokenSums {
  readonly count: Counter;
  readonly counter: number;
  readonly rereads: ReadonlyMap<number, readonly Reread[]>;
  readonly #history: History;
  readonly #known: KnownCounter;
  readonly #deferred = new Map<unknown, unknown>();
  readonly #deferredCosts = new Map<unknown, number>();
  /** Sums from each message to the end, filled in from `#counted` on. */
  readonly #lean: Float64Array;
  readonly #thinking: Float64Array;
  #counted: number;

  /** @param owner The engine or the tokenizer behind `count`. */
  constructor(history: History, count: Counter, owner: object) {
    this.count = count;
    this.#known = counters.get(owner) ?? { number: ++countersSeen };
    counters.set(owner, this.#known);
    this.counter = this.#known.number;
    this.rereads = findRereads(history);
    this.#history = history;
    this.#counted = history.length;
    this.#lean = new Float64Array(history.length + 1);
    this.#thinking = new Float64Array(history.length + 1);
    for (const tool of asArray(history.fields.tools).map(asRecord))
      if (history.format.isDeferred?.(tool)) this.#deferred.set(tool.name ?? tool, tool);
  }

  /** What no cut can save: the leading system messages, the tools that aren't deferred, and a schema for the answer. */
  preamble(): number {
    const { fields, leading } = this.#history;
    let tokens = fields.tools ? this.#toolTokens(fields.tools) : 0;
    for (const value of fields.declared ?? []) if (value) tokens += this.count(toJson(value));
    for (let index = 0; index < leading; index++) tokens += this.cost(index).lean;
    return tokens;
  }

  #toolTokens(tools: unknown): number {
    const known = toolCosts.get(tools as object);
    if (known?.counter === this.counter) return known.tokens;
    const deferred = new Set(this.#deferred.values());
    const tokens = this.count(toJson(Array.isArray(tools) ? tools.filter((tool) => !deferred.has(tool)) : tools));
    if (this.#history.ownsFields && Array.isArray(tools)) toolCosts.set(tools, { counter: this.counter, tokens });
    return tokens;
  }

  noteRequest(): number {
    this.#known.noteRequestTokens ??= TEXT_OVERHEAD + this.count(NOTE_REQUEST);
    return this.#known.noteRequestTokens;
  }

  cost(index: number): MessageCost {
    const outline = this.#history.outline(index);
    if (outline.cost?.counter !== this.counter)
      outline.cost = messageCost(this.#history.message(index), this.count, this.counter);
    return outline.cost;
  }

  part({ message, part }: Place): number {
    return this.cost(message).parts[part] ?? 0;
  }

  /** The deferred tools that a result puts into the prompt. */
  loaded(names: readonly string[] | undefined): number {
    let tokens = 0;
    for (const name of names ?? []) {
      const tool = this.#deferred.get(name);
      if (tool && !this.#deferredCosts.has(name)) this.#deferredCosts.set(name, this.count(toJson(tool)));
      tokens += this.#deferredCosts.get(name) ?? 0;
    }
    return tokens;
  }

  /** The tokens in `[start, end)`, less the bound thinking before `thinkingFrom`. Any sum over `limit` may be infinite. */
  between(start: number, end: number, thinkingFrom = start, limit = Number.POSITIVE_INFINITY): number {
    while (this.#counted > start) {
      if (this.#counted < end && difference(this.#lean, this.#counted, end) > limit) return Number.POSITIVE_INFINITY;
      const index = --this.#counted;
      let { lean, boundThinking } = this.cost(index);
      if (this.#deferred.size > 0)
        for (const { loads } of this.#history.outline(index).links) lean += this.loaded(loads);
      this.#lean[index] = lean + (this.#lean[index + 1] ?? 0);
      this.#thinking[index] = boundThinking + (this.#thinking[index + 1] ?? 0);
    }
    return difference(this.#lean, start, end) + difference(this.#thinking, Math.max(start, thinkingFrom), end);
  }

  /** What it adds to `[start, end)` to put back the reads that `cut` would leave pointing at nothing. */
  restored(cut: number, start: number, end: number): number {
    let tokens = 0;
    for (let message = start; this.rereads.size > 0 && message < end; message++)
      for (const reread of this.rereads.get(message) ?? [])
        if (reread.previous < cut) tokens += Math.max(0, this.part(reread.original) - this.part(reread));
    return tokens;
  }
}

function difference(sums: Float64Array, start: number, end: number): number {
  return (sums[start] ?? 0) - (sums[end] ?? 0);
}
