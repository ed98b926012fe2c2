import type { LedgerEvent } from "../ledger/event.ts";
import { type Block, type Draft, Rank } from "./block.ts";
import { Cohesion, neighbour } from "./cohesion.ts";
import { Vocabulary } from "./novelty.ts";
import type { Fact, FactKind, Policy } from "./policy.ts";
import type { Priced, Printer } from "./print.ts";
import { PriorityQueue } from "./queue.ts";

export interface Choice extends Priced {
  /** The block for whose sake it was taken: itself, or one that needs it. */
  readonly takenFor: Block;
  readonly required: boolean;
  readonly shortened: boolean;
}

interface Offer {
  readonly block: Block;
  readonly fact: Fact;
  readonly worth: number;
}

/** Names compete only for this last share of the room. */
const SHARE_OPEN_TO_NAMES = 0.22;
/** A "no" is one token and its question twenty, but together they are the fact. So are a decision and its reason. */
const LEAST_OWN_SHARE: Partial<Record<FactKind, number>> = { answer: 0.8, decision: 0.6, request: 0.5 };
/** The packet is as good as full once this many facts in a row have failed to fit. */
const MISSES_WHEN_FULL = 40;
/** A fact this near the best is taken rather than queued again. */
const CLOSE_ENOUGH = 0.97;
/** Cut to less than this, a quote says nothing, and may say the wrong thing. */
const SHORTEST_USEFUL_QUOTE = 100;
/** A fact that needs more than this is not worth its company, and the bound keeps selection linear. */
const LARGEST_BUNDLE = 32;

/** Chooses blocks under a budget: the must-preserve ones first, then greedily by worth per token. */
export class Selection {
  readonly chosen = new Map<Block, Choice>();
  readonly #draft: Draft;
  readonly #policy: Policy;
  readonly #printer: Printer;
  readonly #shown = new Set<LedgerEvent>();
  readonly #vocabulary = new Vocabulary();
  readonly #cohesion = new Cohesion();
  /** Whether a fact's worth depends on what is chosen already. */
  readonly #refines: boolean;
  #room: number;

  constructor(draft: Draft, policy: Policy, printer: Printer, room: number) {
    this.#draft = draft;
    this.#policy = policy;
    this.#printer = printer;
    this.#refines = policy.discountsRepeats ?? true;
    this.#room = room;
    this.#takeRequired();
    this.#takeBest();
  }

  /** Gives back the last choices, each with all that was taken for it, until so many tokens are free. */
  release(tokens: number): void {
    let releasing: Block | undefined;
    for (const [block, choice] of [...this.chosen].reverse()) {
      if (tokens <= 0 && choice.takenFor !== releasing) return;
      releasing = choice.takenFor;
      tokens -= choice.tokens;
      this.chosen.delete(block);
    }
  }

  #takeRequired(): void {
    const protects = this.#policy.protects ?? true;
    const required = this.#draft.blocks
      .filter(({ spec }) => (protects ? spec.rank !== undefined : spec.rank === Rank.pin))
      .sort(
        ({ spec: a }, { spec: b }) =>
          (a.rank ?? 0) - (b.rank ?? 0) || (a.fact?.turnsAgo ?? 0) - (b.fact?.turnsAgo ?? 0),
      );
    const tooLarge: Block[] = [];
    for (const block of required) {
      if (tooLarge.length >= MISSES_WHEN_FULL) break;
      const bundle = this.#bundle(block);
      if (this.#cost(bundle) <= this.#room) this.#take(block, bundle, true);
      else tooLarge.push(block);
    }
    tooLarge.forEach((block, at) => {
      this.#takeShortened(block, Math.max(this.#room / (tooLarge.length - at), Math.min(this.#room, 60)));
    });
  }

  #takeShortened(block: Block, share: number): void {
    if (block.spec.fact?.kind === "decision" || this.chosen.has(block)) return;
    const bundle = this.#bundle(block);
    const whole = this.#printer.price(block);
    const room = share - (this.#cost(bundle) - whole.tokens);
    let limit = Math.floor((whole.text.length * room) / whole.tokens);
    for (; limit >= SHORTEST_USEFUL_QUOTE; limit = Math.floor(limit * 0.9)) {
      const shortened = this.#printer.price(block, limit);
      if (shortened.tokens >= room) continue;
      this.#take(block, bundle, true, shortened);
      return;
    }
  }

  /** Names wait until the rest has had its share, so that none is listed that the story goes on to tell. */
  #takeBest(): void {
    const queue = new PriorityQueue<Offer>();
    const names: Block[] = [];
    for (const block of this.#draft.blocks) {
      if (block.spec.fact?.kind === "name") names.push(block);
      else this.#offer(queue, block);
    }
    this.#takeFrom(queue, this.#room * SHARE_OPEN_TO_NAMES);
    for (const block of names) this.#offer(queue, block);
    this.#takeFrom(queue, 0);
  }

  #offer(queue: PriorityQueue<Offer>, block: Block | undefined): void {
    const fact = block?.spec.fact;
    if (!fact || this.chosen.has(block)) return;
    const worth = this.#policy.worth(fact) * (this.#refines ? this.#cohesion.of(block) : 1);
    if (worth > 0) queue.push({ block, fact, worth }, worth);
  }

  /** An offer's priority can only fall once its true cost and novelty are known, so most facts are never printed. */
  #takeFrom(queue: PriorityQueue<Offer>, roomToLeave: number): void {
    for (let misses = 0; misses < MISSES_WHEN_FULL && this.#room > roomToLeave; ) {
      const offer = queue.pop();
      if (!offer) return;
      const { block, fact, worth } = offer;
      if (this.chosen.has(block)) continue;
      const news = this.#refines ? worth * this.#vocabulary.novelty(fact) : worth;
      if (news < queue.highest * CLOSE_ENOUGH) {
        if (news > 0) queue.push(offer, news);
        continue;
      }
      const bundle = this.#bundle(block);
      if (bundle.length === 0) continue;
      const cost = this.#cost(bundle);
      if (cost > this.#room) {
        misses++;
        continue;
      }
      const ownShare = Math.max(this.#printer.price(block).tokens / cost, LEAST_OWN_SHARE[fact.kind] ?? 0);
      // Company is part of the price, but it is not wasted: it says something too, and later facts share it.
      const priority = this.#refines ? news * Math.sqrt(ownShare) : worth;
      if (priority < queue.highest * CLOSE_ENOUGH) queue.push(offer, priority);
      else if (priority > 0) {
        this.#take(block, bundle, false);
        for (const taken of bundle) for (const side of [1, -1] as const) this.#offer(queue, neighbour(taken, side));
        misses = 0;
      }
    }
  }

  /** The block and all that it needs, less what is chosen already. */
  #bundle(block: Block): Block[] {
    const { quotes = [] } = block.spec;
    if (quotes.length > 0 && quotes.every((event) => this.#shown.has(event))) return [];
    const bundle = new Set<Block>();
    const include = (member: Block | undefined): void => {
      for (; member?.parent && !this.chosen.has(member); member = member.parent) bundle.add(member);
    };
    include(block);
    for (const member of bundle) {
      if (bundle.size > LARGEST_BUNDLE) break;
      member.needs.forEach(include);
      for (const event of member.spec.quotes ?? []) {
        for (const needed of event.dependsOn) {
          const hasIt =
            this.#shown.has(needed) ||
            [member.parent, member.parent?.parent].some((above) => above?.spec.reports?.includes(needed));
          if (!hasIt) include(this.#draft.showing(needed));
        }
      }
    }
    return [...bundle];
  }

  #cost(bundle: readonly Block[]): number {
    return bundle.reduce((tokens, block) => tokens + this.#printer.price(block).tokens, 0);
  }

  #take(takenFor: Block, bundle: readonly Block[], required: boolean, shortened?: Priced): void {
    for (const block of bundle) {
      const whole = this.#printer.price(block);
      const { text, tokens } = (block === takenFor && shortened) || whole;
      this.chosen.set(block, { text, tokens, takenFor, required, shortened: text !== whole.text });
      this.#room -= tokens;
      this.#cohesion.add(block, tokens);
      this.#vocabulary.add(text);
      for (const event of block.spec.quotes ?? []) this.#shown.add(event);
    }
  }
}
