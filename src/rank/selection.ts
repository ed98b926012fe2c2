import TinyQueue from "tinyqueue";
import type { LedgerEvent } from "../ledger/event.ts";
import type { Candidate } from "./candidate.ts";
import { Novelty } from "./novelty.ts";
import type { Ranking } from "./ranking.ts";
import { allowanceOf, isRequired, ROUNDS, type Round, type Tier } from "./tiers.ts";
import { hashWords } from "./words.ts";

export interface Priced {
  readonly text: string;
  readonly tokens: number;
}

export interface Choice<Item> extends Priced {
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

interface Bid<Item> {
  readonly item: Item;
  readonly place: number;
  readonly worth: number;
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

/** What nobody said keeps its order, ahead of what was said. */
function turnOf({ subject }: Candidate): number {
  return subject && "turn" in subject ? subject.turn : 0;
}

function isReportedAbove({ parent }: Candidate, event: LedgerEvent): boolean {
  return parent !== undefined && (parent.reports.includes(event) || parent.parent?.reports.includes(event) === true);
}

/** Chooses candidates under a budget: each tier's round first, then whatever is worth most per token. */
export class Selection<Item extends Candidate> {
  readonly chosen = new Map<Item, Choice<Item>>();
  readonly #offering: Offering<Item>;
  readonly #shown = new Set<LedgerEvent>();
  readonly #novelty = new Novelty();
  #room: number;

  constructor(offering: Offering<Item>, room: number) {
    const { candidates, ranking, known, floor, isTold } = offering;
    const { protects = true } = ranking.policy;
    this.#offering = offering;
    this.#room = room;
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
    for (const [item, choice] of [...this.chosen].reverse()) {
      if (tokens <= 0 && choice.takenFor !== releasing) return;
      releasing = choice.takenFor;
      tokens -= choice.tokens;
      this.chosen.delete(item);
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
      if (!this.chosen.has(item) && cost > this.#room && roomToLeave === 0 && isRequired(item.tier)) tooLarge.add(item);
    }
  }

  /** Shares what room is left among the required candidates that didn't fit whole. */
  #takeShortened(tooLarge: Set<Item>): void {
    for (const item of tooLarge) {
      const share = Math.max(this.#room / tooLarge.size, Math.min(this.#room, FEWEST_USEFUL_TOKENS));
      tooLarge.delete(item);
      // Half of a decision may be the option that lost.
      if (this.chosen.has(item) || item.quotes[0]?.kind === "decision") continue;
      const bundle = this.#bundle(item);
      const whole = this.#offering.price(item);
      const room = share - (this.#cost(bundle) - whole.tokens);
      let limit = Math.floor((whole.text.length * room) / whole.tokens);
      for (; limit >= SHORTEST_USEFUL_QUOTE && !this.chosen.has(item); limit = Math.floor(limit * 0.9)) {
        const shortened = this.#offering.price(item, limit);
        if (shortened.tokens < room) this.#take(item, bundle, true, shortened);
      }
    }
  }

  /** A bid can only fall once its cost and its novelty are known, so most candidates are never printed. */
  #takeBest(items: readonly Item[], order: Round["order"], allowance: number, floor?: number): void {
    const roomToLeave = Math.max(0, this.#room - allowance);
    const bids: Bid<Item>[] = [];
    items.forEach((item, place) => {
      const appraisal = this.chosen.has(item) ? undefined : this.#offering.ranking.of(item.subject);
      const worth = (order === "worth" ? appraisal?.worth : appraisal?.lastingWorth) ?? 0;
      if (worth > (floor ?? 0)) bids.push({ item, place, worth, priority: worth });
    });
    const queue = new TinyQueue<Bid<Item>>(bids, (a, b) => b.priority - a.priority || a.place - b.place);
    /** Bids that their parent's price holds down. They bid again once another has paid it. */
    const heldDown = new Map<Item | undefined, Bid<Item>[]>();
    for (let misses = 0, bid = queue.pop(); bid && misses < MISSES_WHEN_FULL; bid = queue.pop()) {
      const { item, place, worth } = bid;
      if (this.chosen.has(item) || (floor === undefined && this.#isRestatement(item))) continue;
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
          for (const member of bundle) for (const held of heldDown.get(member) ?? []) queue.push(held);
          misses = 0;
          continue;
        }
        const held = heldDown.get(item.parent) ?? [];
        heldDown.set(item.parent, held);
        held.push({ item, place, worth, priority: worth });
      }
      if (priority > (floor ?? 0)) queue.push({ item, place, worth, priority });
    }
  }

  /** Only the user's words and the record are owed room where the packet has said much the same. */
  #isRestatement(item: Item): boolean {
    return item.tier !== "record" && item.quotes[0]?.speaker !== "user" && this.#noveltyOf(item) < RESTATEMENT;
  }

  #noveltyOf({ subject }: Item): number {
    const { ranking } = this.#offering;
    const words = ranking.policy.discountsRepeats === false ? undefined : ranking.of(subject)?.words;
    return words ? this.#novelty.of(words) : 1;
  }

  /** The candidate and all that it needs, less what is chosen already. */
  #bundle(item: Item): Item[] {
    if (item.quotes.length > 0 && item.quotes.every((event) => this.#shown.has(event))) return [];
    const bundle = new Set<Item>();
    const include = (member: Item | undefined): void => {
      for (; member && !this.chosen.has(member); member = member.parent) bundle.add(member);
    };
    include(item);
    for (const member of bundle) {
      if (bundle.size > LARGEST_BUNDLE) break;
      member.needs.forEach(include);
      for (const { dependsOn } of member.quotes)
        for (const needed of dependsOn)
          if (!this.#shown.has(needed) && !isReportedAbove(member, needed)) include(this.#offering.showing(needed));
    }
    return [...bundle];
  }

  #cost(bundle: readonly Item[]): number {
    return bundle.reduce((tokens, member) => tokens + this.#offering.price(member).tokens, 0);
  }

  #value(bundle: readonly Item[]): number {
    return bundle.reduce((value, member) => {
      const worth = this.#offering.ranking.of(member.subject)?.worth ?? 0;
      return value + worth * Math.sqrt(this.#noveltyOf(member)) * this.#offering.price(member).tokens;
    }, 0);
  }

  #take(takenFor: Item, bundle: readonly Item[], reserved: boolean, shortened?: Priced): void {
    for (const member of bundle) {
      const whole = this.#offering.price(member);
      const { text, tokens } = (member === takenFor && shortened) || whole;
      this.chosen.set(member, { text, tokens, takenFor, reserved, shortened: text !== whole.text });
      this.#room -= tokens;
      this.#novelty.add(this.#offering.ranking.of(member.subject)?.words ?? hashWords(text));
      for (const event of member.quotes) this.#shown.add(event);
    }
  }
}
