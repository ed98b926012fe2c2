import { inForce, type Standing, type StandingKind, standingMaterial } from "../harnesses/standing.ts";
import type { Carried } from "../transcript/requests/entry.ts";
import { withoutUndone } from "../transcript/requests/tool-changes.ts";
import { TEXT_OVERHEAD } from "./cost.ts";
import type { Link, Outline } from "./outline.ts";
import type { Place } from "./rereads.ts";
import type { TokenSums } from "./token-sums.ts";

/**
 * No harness says when a task is over, and losing its plan costs more than keeping it. So these go over a cut until
 * the agent has concluded this many times. After that, or where room is short, the packet has their rules.
 */
const CONCLUSIONS_SERVED: Partial<Record<StandingKind, number>> = { plan: 12, skill: 4, command: 4 };
/** No harness sends nearly as many pieces. Past this the oldest go to the packet. */
const MOST_PIECES = 256;
/** The turns that keep the roles alternating around a carried block. */
const BLOCK_OVERHEAD = 3 * TEXT_OVERHEAD;

/** Standing material, with the text that is sent. */
export interface CarriedText extends Standing, Place {
  readonly tokens: number;
}

/** Most is replaced or has served before a cut comes, so it is worded and counted only for one. */
interface Collected extends Standing, Place {
  readonly conclusionsBefore: number;
  sent?: CarriedText;
}

/** A block of the format's own. A result brings its call. */
export interface CarriedBlock extends Place {
  readonly key: Carried["key"];
  readonly call?: Place & { readonly id: string };
  readonly tokens: number;
  /** Of a call that was left running: the message that ended it. While that is kept, the call has to be. */
  endedAt?: number;
}

/** What a cut sends again, of all that stands before it. */
export interface Load {
  readonly texts: readonly CarriedText[];
  readonly blocks: readonly CarriedBlock[];
  /** Those that are sent in their own places. They may name a definition among `blocks`. */
  readonly kept?: readonly CarriedBlock[];
}

function servesTask({ kind }: Standing): boolean {
  return kind in CONCLUSIONS_SERVED;
}

export function mayGiveWay(standing: Standing): boolean {
  return standing.isNested || servesTask(standing);
}

/** @param opener Messages before the cut that are sent themselves. */
export function loadBefore({ texts, blocks }: Load, cut: number, opener: readonly number[] = []): Load {
  const isCut = (message: number): boolean => message < cut && !opener.includes(message);
  const before = blocks.filter(({ message, endedAt = cut }) => isCut(message) && endedAt >= cut);
  const kept = blocks.filter(({ message }) => !isCut(message));
  return { texts: texts.filter(({ message }) => isCut(message)), blocks: withoutUndone(before, kept), kept };
}

export function tokensOf({ texts, blocks, kept }: Load): number {
  return [...texts, ...withoutUndone(blocks, kept)].reduce((sum, { tokens }) => sum + tokens, 0);
}

/** Some material is known only by what it followed. A wrapper lets the next cut know it in a rewritten history. */
function recognisable(standing: Standing): string {
  const { kind, key, text } = standing;
  if (!servesTask(standing)) return text;
  const [found] = standingMaterial({ role: "user", parts: [{ type: "text", text }] });
  if (found && servesTask(found) && found.text.length >= text.trim().length) return text;
  if (kind === "plan") return `Implement the following plan:\n\n${text}`;
  return `<skill>\n<name>${key.slice(kind.length + 1)}</name>\n${text}\n</skill>`;
}

function carriedText(sums: TokenSums, standing: Standing & Place): CarriedText {
  const text = recognisable(standing);
  return { ...standing, text, tokens: TEXT_OVERHEAD + sums.count(text) };
}

/** A call that has ended, or a change that was undone, gives way before anything that still holds. */
function oldestSpent(blocks: readonly CarriedBlock[]): CarriedBlock | undefined {
  const holding = withoutUndone(blocks);
  return blocks.find((block, at) => block.endedAt !== undefined || block !== holding[at]);
}

/** Collects what has to outlast a cut, as the history is walked. */
export class Carry {
  #texts: Collected[] = [];
  #blocks: CarriedBlock[] = [];
  #conclusions = 0;

  noteConclusion(): void {
    this.#conclusions++;
  }

  addTexts(message: number, outline: Outline): void {
    for (const standing of outline.standing) {
      const text = { message, conclusionsBefore: this.#conclusions, ...standing };
      const outlasts = (older: Collected): boolean => older.key !== text.key || inForce([older, text]).length > 1;
      this.#texts = [...this.#texts.filter(outlasts), text].slice(-MOST_PIECES);
    }
  }

  addBlock(
    sums: TokenSums,
    message: number,
    { part, carried, loads }: Link,
    call?: CarriedBlock["call"],
  ): CarriedBlock {
    const own = sums.part({ message, part }) + sums.loaded(loads);
    const tokens = BLOCK_OVERHEAD + own + (call ? TEXT_OVERHEAD + sums.part(call) : 0);
    const block = { message, part, key: carried?.key, call, tokens };
    const left = this.#blocks.filter(({ key }) => key === undefined || key !== block.key);
    const spent = left.length < MOST_PIECES ? undefined : oldestSpent(left);
    this.#blocks = [...left.filter((each) => each !== spent), block].slice(-MOST_PIECES);
    return block;
  }

  /** Whether a change of tools has come since this cut, and names a definition that it left out. */
  missesDefinition(made: { at: number; cut: number; opener: readonly number[]; load: Load } | undefined): boolean {
    if (!made || (this.#blocks.at(-1)?.message ?? -1) < made.at) return false;
    const { blocks } = loadBefore({ texts: [], blocks: this.#blocks }, made.cut, made.opener);
    return blocks.some((block) => typeof block.key === "object" && !made.load.blocks.includes(block));
  }

  /** The newest version of each piece so far. */
  inForce(sums: TokenSums, earliestCut: number): Load {
    const isServing = ({ kind, conclusionsBefore }: Collected): boolean =>
      this.#conclusions - conclusionsBefore < (CONCLUSIONS_SERVED[kind] ?? Number.POSITIVE_INFINITY);
    this.#texts = this.#texts.filter(isServing);
    this.#blocks = this.#blocks.filter(({ endedAt = earliestCut }) => endedAt >= earliestCut);
    return { texts: this.#texts.map((text) => (text.sent ??= carriedText(sums, text))), blocks: this.#blocks };
  }
}
