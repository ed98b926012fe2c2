import TinyQueue from "tinyqueue";
import { hashWords } from "../bindings/js/words.ts";
import type { LedgerEvent } from "../ledger/event.ts";
import { keepShape } from "../shapes.ts";
import type { Candidate } from "./candidate.ts";
import { Novelty } from "./novelty.ts";
import type { Ranking } from "./ranking.ts";
import { allowanceOf, isRequired, ROUNDS, type Round, type Tier } from "./tiers.ts";

export interface Priced {
  readonly text: string;
  readonly tokens: number;
}

export interface Choice<Item> extends Priced {
  readonly item: Item;
  /** The candidate for whose sake it was taken: itself, or one that needs it. */
  readonly takenFor: Item;
  /** Whether it was owed its room, as against winning it. */
  readonly reserved: boolean;
  readonly shortened: boolean;
}

/** What there is to choose from. */
export interface Offering<Item> {
  readonly candidates: readonly Item[];
  readonly ranking: Ranking;
  /** What the reader is told anyway, such as a summary that stands beside the packet. */
  readonly known: string;
  /** Whether a note or a summary tells the story. */
  readonly isTold: boolean;
  /** What is worth less is left out, unless its tier is owed the room. */
  readonly floor: number;
  /** @param limit A bound on the length of each of its excerpts. */
  price(item: Item, limit?: number): Priced;
  /** The candidate to bring in where another depends on an event. */
  showing(event: LedgerEvent): Item | undefined;
}

interface Bid {
  /** The candidate's. */
  readonly index: number;
  /** No less than what it is worth once its company and its repeats are known. */
  readonly priority: number;
}

/** A round is as good as over once this many candidates in a row have failed to fit. */
const MISSES_WHEN_FULL = 40;
/** A bid this near the best is taken rather than queued again. */
const CLOSE_ENOUGH = 0.97;
/** Cut to less than this, a quote says nothing, and may say the wrong thing. */
const SHORTEST_USEFUL_QUOTE = 100;
const FEWEST_USEFUL_TOKENS = 60;
/** Lines priced one by one come to about this much more than they cost together. The caller recounts. */
const OVERPRICING = 0.035;
/** The bound keeps selection linear. */
const LARGEST_BUNDLE = 32;
/** With fewer new words than this, a rule is one of a run, and waits for those that aren't. */
const REPETITIVE = 0.4;
const RESTATEMENT = 0.2;

function byPriority(a: Bid, b: Bid): number {
  return b.priority - a.priority || a.index - b.index;
}

/** What nobody said keeps its order, ahead of what was said. */
function turnOf({ subject }: Candidate): number {
  return subject && "turn" in subject ? subject.turn : 0;
}

function isReportedAbove({ parent }: Candidate, event: LedgerEvent): boolean {
  return parent !== undefined && (parent.reports.includes(event) || parent.parent?.reports.includes(event) === true);
}

/** Chooses candidates under a budget: each tier's round first, then whatever is worth most per token. */
export class Selection<Item extends Candidate> {
  /** In the order in which they were made. */
  readonly choices: Choice<Item>[] = [];
  /** By candidate. */
  readonly chosen: (Choice<Item> | undefined)[];
  /** By candidate, the last bundle that it was in, so that no set is needed to tell. */
  readonly #lastBundle: Uint32Array;
  #bundles = 0;
  readonly #offering: Offering<Item>;
  readonly #shown = new Set<LedgerEvent>();
  readonly #isShown = (event: LedgerEvent): boolean => this.#shown.has(event);
  readonly #novelty = new Novelty();
  #room: number;

  constructor(offering: Offering<Item>, room: number) {
    const { candidates, ranking, known, floor, isTold } = offering;
    const { protects = true } = ranking.policy;
    this.#offering = offering;
    this.#room = room;
    this.chosen = new Array(candidates.length).fill(undefined);
    this.#lastBundle = new Uint32Array(candidates.length);
    this.#novelty.add(hashWords(known));
    const tooLarge = new Set<Item>();
    const tiered = candidates.filter(({ tier }) => tier !== undefined);
    for (const round of ROUNDS) {
      const { tiers, order } = round;
      if (!protects && !tiers.includes("pin")) continue;
      const items = tiered.filter(({ tier }) => tiers.includes(tier as Tier));
      const allowance = allowanceOf(round, room, isTold);
      if (order === "oldest") this.#takeOldest(items, allowance, tooLarge);
      else {
        this.#takeShortened(tooLarge);
        this.#takeBest(items, order, allowance);
      }
    }
    this.#takeShortened(tooLarge);
    this.#room += room * OVERPRICING;
    this.#takeBest(candidates, "worth", this.#room, floor);
  }

  /** Gives back the last choices, each with all that was taken for it, until so many tokens are free. */
  release(tokens: number): void {
    let releasing: Item | undefined;
    for (let choice = this.choices.at(-1); choice; choice = this.choices.at(-1)) {
      if (tokens <= 0 && choice.takenFor !== releasing) return;
      releasing = choice.takenFor;
      tokens -= choice.tokens;
      this.chosen[choice.item.index] = undefined;
      this.choices.pop();
    }
  }

  #takeOldest(items: readonly Item[], allowance: number, tooLarge: Set<Item>): void {
    const roomToLeave = Math.max(0, this.#room - allowance);
    const waiting = items.toSorted((a, b) => turnOf(a) - turnOf(b));
    let misses = 0;
    for (const [at, item] of waiting.entries()) {
      if (misses >= MISSES_WHEN_FULL) return;
      if (roomToLeave > 0 && at < items.length && this.#noveltyOf(item) < REPETITIVE) {
        waiting.push(item);
        continue;
      }
      const bundle = this.#bundle(item);
      const cost = this.#cost(bundle);
      if (cost <= this.#room - roomToLeave) this.#take(item, bundle, true);
      else misses++;
      if (!this.chosen[item.index] && cost > this.#room && roomToLeave === 0 && isRequired(item.tier))
        tooLarge.add(item);
    }
  }

  /** Shares what room is left among the required candidates that didn't fit whole. */
  #takeShortened(tooLarge: Set<Item>): void {
    for (const item of tooLarge) {
      const share = Math.max(this.#room / tooLarge.size, Math.min(this.#room, FEWEST_USEFUL_TOKENS));
      tooLarge.delete(item);
      // Half of a decision may be the option that lost.
      if (this.chosen[item.index] || item.quotes[0]?.kind === "decision") continue;
      const bundle = this.#bundle(item);
      const whole = this.#offering.price(item);
      const room = share - (this.#cost(bundle) - whole.tokens);
      let limit = Math.floor((whole.text.length * room) / whole.tokens);
      for (; limit >= SHORTEST_USEFUL_QUOTE && !this.chosen[item.index]; limit = Math.floor(limit * 0.9)) {
        const shortened = this.#offering.price(item, limit);
        if (shortened.tokens < room) this.#take(item, bundle, true, shortened);
      }
    }
  }

  /** A bid can only fall once its cost and its novelty are known, so most candidates are never printed. */
  #takeBest(items: readonly Item[], order: Round["order"], allowance: number, floor?: number): void {
    const roomToLeave = Math.max(0, this.#room - allowance);
    const bids: Bid[] = [];
    const { candidates, ranking } = this.#offering;
    const worths = order === "worth" ? ranking.worth : ranking.lastingWorth;
    for (const { index, subject } of items) {
      const priority = worths[index] as number;
      if (subject && priority > (floor ?? 0) && !this.chosen[index]) bids.push({ index, priority });
    }
    const queue = keepShape(new TinyQueue(bids, byPriority));
    /** Bids that their parent's price holds down. They bid again once another has paid it. */
    const heldDown = new Map<Item | undefined, Bid[]>();
    const bidAgain = (held: Bid): void => queue.push(held);
    for (let misses = 0, bid = queue.pop(); bid && misses < MISSES_WHEN_FULL; bid = queue.pop()) {
      const { index } = bid;
      const item = candidates[index] as Item;
      const worth = worths[index] as number;
      if (this.chosen[index] || (floor === undefined && this.#isRestatement(item))) continue;
      const toBeat = Math.max((queue.peek()?.priority ?? 0) * CLOSE_ENOUGH, floor ?? 0);
      let priority = worth * Math.sqrt(this.#noveltyOf(item));
      const bundle = priority < toBeat ? [] : this.#bundle(item);
      if (priority >= toBeat) {
        if (bundle.length === 0) continue;
        const cost = this.#cost(bundle);
        if (cost > this.#room - roomToLeave) {
          misses++;
          continue;
        }
        if (order === "worth") priority = Math.min(priority, this.#value(bundle) / cost);
        if (priority >= toBeat && priority > 0) {
          this.#take(item, bundle, floor === undefined);
          for (const member of bundle) heldDown.get(member)?.forEach(bidAgain);
          misses = 0;
          continue;
        }
        const held = heldDown.get(item.parent) ?? [];
        heldDown.set(item.parent, held);
        held.push({ index, priority: worth });
      }
      if (priority > (floor ?? 0)) queue.push({ index, priority });
    }
  }

  /** Only the user's words and the record are owed room where the packet has said much the same. */
  #isRestatement(item: Item): boolean {
    return item.tier !== "record" && item.quotes[0]?.speaker !== "user" && this.#noveltyOf(item) < RESTATEMENT;
  }

  #noveltyOf(item: Item): number {
    return this.#offering.ranking.noveltyOf(item, this.#novelty);
  }

  /** The candidate and all that it needs, less what is chosen already. */
  #bundle(item: Item): Item[] {
    const bundle: Item[] = [];
    if (item.quotes.length > 0 && item.quotes.every(this.#isShown)) return bundle;
    this.#bundles++;
    this.#include(item, bundle);
    for (let at = 0; at < bundle.length && bundle.length <= LARGEST_BUNDLE; at++) {
      const member = bundle[at] as Item;
      for (const needed of member.needs) this.#include(needed, bundle);
      for (const { dependsOn } of member.quotes)
        for (const needed of dependsOn)
          if (!this.#shown.has(needed) && !isReportedAbove(member, needed))
            this.#include(this.#offering.showing(needed), bundle);
    }
    return bundle;
  }

  #include(member: Item | undefined, bundle: Item[]): void {
    for (; member && !this.chosen[member.index]; member = member.parent) {
      if (this.#lastBundle[member.index] !== this.#bundles) bundle.push(member);
      this.#lastBundle[member.index] = this.#bundles;
    }
  }

  #cost(bundle: readonly Item[]): number {
    let tokens = 0;
    for (const member of bundle) tokens += this.#offering.price(member).tokens;
    return tokens;
  }

  #value(bundle: readonly Item[]): number {
    let value = 0;
    for (const member of bundle) {
      const worth = this.#offering.ranking.worth[member.index] as number;
      value += worth * Math.sqrt(this.#noveltyOf(member)) * this.#offering.price(member).tokens;
    }
    return value;
  }

  #take(takenFor: Item, bundle: readonly Item[], reserved: boolean, shortened?: Priced): void {
    for (const item of bundle) {
      const whole = this.#offering.price(item);
      const { text, tokens } = (item === takenFor && shortened) || whole;
      const choice = { item, text, tokens, takenFor, reserved, shortened: text !== whole.text };
      this.choices.push(choice);
      this.chosen[item.index] = choice;
      this.#room -= tokens;
      this.#offering.ranking.noteSaid(item, text, this.#novelty);
      for (const event of item.quotes) this.#shown.add(event);
    }
  }
}
