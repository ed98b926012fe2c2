import * as z from "zod/mini";
import { parseWith } from "../options.ts";
import type { Entries, RequestFormat } from "../transcript/requests/format.ts";
import type { Outline, Survey } from "./outline.ts";
import type { Rendered } from "./rendered.ts";

/** A quarter of a Worker's memory. */
const DEFAULT_MAX_BYTES = 32 * 2 ** 20;
/** Each is compared with a new request's first entries. */
const MOST_CONVERSATIONS = 1024;

/** Work that holds for as long as the first `covers` entries do, under the settings in `key`. */
export interface Reusable<Value> {
  readonly key: string;
  readonly covers: number;
  readonly value: Value;
}

/** A request's entries in a copy of the cache's own, and what was worked out from them. */
export interface CachedConversation<Copy extends Entries = Entries> {
  readonly format: RequestFormat;
  readonly copy: Copy;
  readonly outlines: (Outline | undefined)[];
  survey?: Reusable<Survey>;
  /** What the latest cuts gave, the newest first. Forks with other settings take turns with their parent. */
  rendered: readonly Reusable<Rendered>[];
  /** The state of replay.ts. It changes as it goes on, so only one conversation has it. */
  replay?: Reusable<unknown>;
}

/**
 * Spares the next request of a conversation from reading and counting its history, and from writing its packet again.
 * A conversation is recognised by comparing all of its content, never by a hash, so a hit changes no result.
 */
export class ConversationCache {
  #maxBytes: number;
  #bytes = 0;
  /** Least recently used first. */
  readonly #held = new Map<CachedConversation, { readonly partition: string; readonly bytes: number }>();

  constructor(maxBytes = DEFAULT_MAX_BYTES) {
    this.#maxBytes = maxBytes;
  }

  get maxBytes(): number {
    return this.#maxBytes;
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
    this.#evict();
  }

  /** @internal */
  resize(maxBytes: number): void {
    this.#maxBytes = maxBytes;
    this.#evict();
  }

  /** Where only their number is too great, the small go first: a flood of one-off requests spares the long ones. */
  #evict(): void {
    for (const [conversation, { bytes }] of this.#held) {
      const isFull = this.#bytes > this.#maxBytes;
      if (!isFull && this.#held.size <= MOST_CONVERSATIONS) return;
      if (isFull || bytes <= this.#bytes / this.#held.size) this.#drop(conversation);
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
