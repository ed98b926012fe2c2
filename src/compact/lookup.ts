import { asRecord, type JsonRecord } from "../transcript/json.ts";
import { readRole } from "../transcript/requests/content.ts";
import type { Entries, RequestFormat } from "../transcript/requests/format.ts";
import type { CachedConversation, ConversationCache, Reusable } from "./cache.ts";
import type { Outline } from "./outline.ts";
import { isSame } from "./snapshot.ts";

/** An entry's outline and its part in the replay, measured on Node 20. */
const OUTLINE_BYTES = 750;
/** Where entries hold many calls, their links take more than that. */
const OUTLINE_BYTES_PER_VALUE = 24;
/** The longest packet, its shortened results and the standing material, as strings and encoded. */
const RENDERED_BYTES = 3 * 2 ** 16;
/** These are made from the history, so a short one has less. */
const RENDERED_BYTES_PER_BYTE = 3;
/** A conversation's own objects, and those of its replay. */
const BASE_BYTES = 4096;
/** How many conversations are parsed to see whether an entry differs only in its spelling. */
const MOST_REREAD = 2;

/** Whether a conversation has, from `index` on, what the request has next. */
export type Comparison<Copy> = (copy: Copy, index: number) => boolean;

/** Follows one request through the cache, keeping the conversations that still agree with it. */
export class Lookup<Copy extends Entries> {
  /** The conversation that agreed longest. */
  closest: CachedConversation<Copy> | undefined;
  readonly #cache: ConversationCache;
  readonly #partition: string;
  /** By entry, the outlines that are not to be taken from the closest. */
  readonly #ownOutlines = new Map<number, Outline | undefined>();
  #candidates: CachedConversation<Copy>[];
  /** How many entries have been passed, and for how many the closest agreed. */
  #passed = 0;
  #shared = 0;
  #leading = 0;

  constructor(cache: ConversationCache, partition: string) {
    this.#cache = cache;
    this.#partition = partition;
    this.#candidates = cache.conversationsIn(partition) as CachedConversation<Copy>[];
  }

  /** Passes over the next `count` entries where a conversation has them as they are, and gives its copy. */
  find(agrees: Comparison<Copy>, count = 1): Copy | undefined {
    const at = this.#passed;
    const agreeing = this.#candidates.filter(({ copy }) => at + count <= copy.length && agrees(copy, at));
    const found = agreeing.at(-1);
    // Leading system messages are passed one at a time.
    const mayLead = at === this.#leading && (found?.outlines[at]?.role ?? "system") === "system";
    if (!found || (mayLead && count > 1)) return undefined;
    this.#passed += count;
    if (at === this.#leading && found.outlines[at]?.role === "system") this.#passSystemMessage(found.outlines[at]);
    else this.#narrowTo(agreeing);
    return found.copy;
  }

  /** Whether the request has parted from every conversation, so that nothing in its further entries matters here. */
  get hasParted(): boolean {
    return this.#candidates.length === 0 && this.#passed > this.#leading;
  }

  /** Takes an entry that `find` didn't know. A cache mark that moved, or a string turned block, changes nothing after it. */
  add(entry: JsonRecord): void {
    const at = this.#passed++;
    if (this.#candidates.length > 0) this.#ownOutlines.set(at, undefined);
    const readsAlike = ({ format, copy }: CachedConversation<Copy>): boolean =>
      at < copy.length && isSame(format.readMessage(asRecord(copy.at(at)), at), format.readMessage(entry, at));
    if (at === this.#leading && readRole(entry.role) === "system") this.#passSystemMessage();
    else this.#narrowTo(this.#candidates.slice(-MOST_REREAD).filter(readsAlike));
  }

  /** Work that depends on the leading system messages has that in its key, so there any of them agrees with any other. */
  #passSystemMessage(outline?: Outline): void {
    const at = this.#leading++;
    if (outline) this.#ownOutlines.set(at, outline);
    this.#candidates = this.#candidates.filter(({ outlines }) => outlines[at]?.role === "system");
  }

  #narrowTo(agreeing: CachedConversation<Copy>[]): void {
    this.#candidates = agreeing;
    if (agreeing.length === 0) return;
    this.closest = agreeing.at(-1);
    this.#shared = this.#passed;
  }

  /**
   * Puts the request into the cache, in place of the conversation that it carries on.
   * @param values The entries' JSON values, unless `copyBytes` allows for each.
   */
  finish(format: RequestFormat, copy: Copy, copyBytes: number, values = 0): CachedConversation<Copy> {
    const { closest } = this;
    const ifCovered = <Value>(work: Reusable<Value> | undefined): Reusable<Value> | undefined =>
      work && work.covers <= this.#shared ? work : undefined;
    const rendered = closest?.rendered.filter(ifCovered) ?? [];
    const replay = ifCovered(closest?.replay);
    if (closest && replay) closest.replay = undefined;
    const outlines = closest?.outlines.slice(0, this.#shared) ?? [];
    for (const [at, outline] of this.#ownOutlines) outlines[at] = outline;
    const conversation = {
      format,
      copy,
      outlines,
      survey: ifCovered(closest?.survey),
      rendered,
      replay,
    };
    // A side request differs in its last entries only. A fork that parts earlier is a conversation of its own.
    const carriesOn = closest && rendered[0] === closest.rendered[0] && this.#shared >= closest.copy.length * 0.9 - 1;
    const renderedBytes = Math.min(RENDERED_BYTES, BASE_BYTES + RENDERED_BYTES_PER_BYTE * copyBytes);
    const outlineBytes = Math.max(copy.length * OUTLINE_BYTES, values * OUTLINE_BYTES_PER_VALUE);
    const bytes = copyBytes + outlineBytes + Math.max(1, rendered.length) * renderedBytes;
    this.#cache.keep(this.#partition, conversation, bytes, carriesOn ? closest : undefined);
    return conversation;
  }
}
