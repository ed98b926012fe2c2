import * as z from "zod/mini";
import { parseWith } from "../options.ts";
import type { JsonRecord } from "../transcript/json.ts";
import { readRole } from "../transcript/requests/content.ts";
import type { RequestFormat } from "../transcript/requests/format.ts";
import type { Outline } from "./outline.ts";
import type { Rendered } from "./rendered.ts";
import { isSame } from "./snapshot.ts";

/** A quarter of a Worker's memory. */
const DEFAULT_MAX_BYTES = 32 * 2 ** 20;
/** Each is compared with a new request's first entries. */
const MOST_CONVERSATIONS = 1024;
/** A slot and its outline, measured on Node 20. */
const SLOT_BYTES = 850;
/** The longest packet, its shortened results and the standing material, as strings. */
const RENDERED_BYTES = 2 ** 17;
/** How many conversations are parsed to see whether an entry differs only in its spelling. */
const MOST_REREAD = 2;

/** One entry as it came, in a copy of the cache's own, and what was worked out from it. */
interface Slot<Stored = unknown> {
  readonly stored: Stored;
  readonly bytes: number;
  outline?: Outline;
}

export interface CachedConversation<Stored = unknown> {
  readonly format: RequestFormat;
  readonly slots: readonly Slot<Stored>[];
  /** What the newest cut gave. It holds while the first `covers` entries do, under the settings in `key`. */
  rendered?: { readonly key: string; readonly covers: number; readonly value: Rendered };
  /** The body's other fields, for the path that parses them. */
  fields?: ReadonlyMap<string, { readonly stored: Stored; readonly value: unknown }>;
}

/**
 * Spares the next request of a conversation from reading and counting its history, and from writing its packet again.
 * A conversation is recognised by comparing all of its content, never by a hash, so a hit changes no result.
 */
export class ConversationCache {
  readonly maxBytes: number;
  #bytes = 0;
  /** Least recently used first. */
  readonly #held = new Map<CachedConversation, { readonly partition: string; readonly bytes: number }>();

  constructor(maxBytes = DEFAULT_MAX_BYTES) {
    this.maxBytes = maxBytes;
  }

  /** About how much memory is held. */
  get bytes(): number {
    return this.#bytes;
  }

  /** @internal */
  conversationsIn(partition: string): CachedConversation[] {
    const found: CachedConversation[] = [];
    for (const [conversation, held] of this.#held) if (held.partition === partition) found.push(conversation);
    return found;
  }

  /** @internal */
  keep(partition: string, conversation: CachedConversation, bytes: number, replaced?: CachedConversation): void {
    if (replaced) this.#drop(replaced);
    if (bytes > this.maxBytes) return;
    this.#held.set(conversation, { partition, bytes });
    this.#bytes += bytes;
    for (const oldest of this.#held.keys()) {
      if (this.#bytes <= this.maxBytes && this.#held.size <= MOST_CONVERSATIONS) break;
      this.#drop(oldest);
    }
  }

  #drop(conversation: CachedConversation): void {
    this.#bytes -= this.#held.get(conversation)?.bytes ?? 0;
    this.#held.delete(conversation);
  }
}

const cacheSchema = z.strictObject({ maxBytes: z.optional(z.int().check(z.nonnegative())) });

/** A cache for `compactBytes`, in place of the one that the process shares. It holds 32 MiB unless told otherwise. */
export function createCache(options?: { readonly maxBytes?: number }): ConversationCache {
  return new ConversationCache(parseWith(cacheSchema, options).maxBytes);
}

export const sharedCache: ConversationCache = new ConversationCache();

/** Follows one request through the cache, an entry at a time, keeping the conversations that still agree with it. */
export class Lookup<Stored> {
  readonly slots: Slot<Stored>[] = [];
  readonly #cache: ConversationCache;
  readonly #partition: string;
  readonly #revive: (stored: Stored) => JsonRecord;
  #candidates: CachedConversation<Stored>[];
  /** The conversation that agreed longest, and for how many entries. */
  closest: CachedConversation<Stored> | undefined;
  #shared = 0;
  #leading = 0;

  constructor(cache: ConversationCache, partition: string, revive: (stored: Stored) => JsonRecord) {
    this.#cache = cache;
    this.#partition = partition;
    this.#revive = revive;
    this.#candidates = cache.conversationsIn(partition) as CachedConversation<Stored>[];
  }

  /** The next entry's slot, where a conversation has that entry as it is. */
  find(matches: (stored: Stored) => boolean): Slot<Stored> | undefined {
    const at = this.slots.length;
    // Past the first few entries one conversation is left, and this runs for each of the thousands that follow.
    const only = this.#candidates.length === 1 && at > this.#leading ? this.closest?.slots[at] : undefined;
    if (only) {
      if (!matches(only.stored)) return undefined;
      this.#shared = this.slots.push(only);
      return only;
    }
    const agreeing = this.#candidates.filter(({ slots }) => slots[at] !== undefined && matches(slots[at].stored));
    const slot = agreeing.at(-1)?.slots[at];
    if (slot) this.#advance(slot, slot.outline?.role === "system", agreeing);
    return slot;
  }

  /** Takes an entry that `find` didn't know. A cache mark that moved, or a string turned block, changes nothing after it. */
  add(stored: Stored, bytes: number, entry: JsonRecord): void {
    const at = this.slots.length;
    const readsAlike = ({ format, slots }: CachedConversation<Stored>): boolean =>
      slots[at] !== undefined &&
      isSame(format.readMessage(this.#revive(slots[at].stored), at), format.readMessage(entry, at));
    const isSystem = readRole(entry.role) === "system";
    const isLeading = isSystem && at === this.#leading;
    this.#advance(
      { stored, bytes },
      isSystem,
      isLeading ? [] : this.#candidates.slice(-MOST_REREAD).filter(readsAlike),
    );
  }

  /** Nothing depends on what the leading system messages say, so there any of them agrees with any other. */
  #advance(slot: Slot<Stored>, isSystem: boolean, agreeing: CachedConversation<Stored>[]): void {
    const at = this.slots.push(slot) - 1;
    const isLeading = isSystem && at === this.#leading;
    if (isLeading) this.#leading++;
    this.#candidates = isLeading
      ? this.#candidates.filter(({ slots }) => slots[at]?.outline?.role === "system")
      : agreeing;
    if (isLeading || agreeing.length === 0) return;
    this.closest = agreeing.at(-1);
    this.#shared = at + 1;
  }

  /** Puts the request into the cache, in place of the conversation that it carries on. */
  finish(format: RequestFormat, otherBytes = 0): CachedConversation<Stored> {
    const { closest, slots } = this;
    const rendered = closest?.rendered && closest.rendered.covers <= this.#shared ? closest.rendered : undefined;
    const conversation = { format, slots, rendered };
    // A side request differs in its last entries only. A fork that parts earlier is a conversation of its own.
    const carriesOn = closest && rendered === closest.rendered && this.#shared >= closest.slots.length * 0.9 - 1;
    const bytes = slots.reduce((sum, slot) => sum + SLOT_BYTES + slot.bytes, RENDERED_BYTES + otherBytes);
    this.#cache.keep(this.#partition, conversation, bytes, carriesOn ? closest : undefined);
    return conversation;
  }
}
