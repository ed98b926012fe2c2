const LONGEST_WAIT_MS = 10_000;
/** A Worker can't wake one request from another, so those that wait look again. */
const POLL_MS = 20;
/** A Worker drops a request without a word when its client leaves, and the lease would be held for ever. */
const LONGEST_LEASE_MS = 15 * 60_000;
/**
 * Bodies of unknown length could fill the pool with their beginnings, and none would end. Past this share of it, one
 * goes on only with room for all that it may come to.
 */
const GROWING_SHARE = 1 / 4;

export interface Lease {
  /**
   * Waits until this request may hold so many bytes. False where it has waited too long in all.
   * @param atMost What it may yet grow to.
   */
  cover(bytes: number, atMost?: number): Promise<boolean>;
  /** Says what the request holds now, whether there is room or not. */
  hold(bytes: number): void;
  /** For good: a round that is still under way when its client leaves takes nothing again. */
  release(): void;
}

interface Claim {
  readonly bytes: number;
  readonly isGrowing?: boolean;
}

/** Bounds the bytes that the requests under way hold together. One that is alone always has room. */
export class MemoryPool {
  readonly #mostBytes: number;
  readonly #claims = new Map<Lease, Claim & { readonly since: number }>();

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  get heldBytes(): number {
    return this.#heldBeside(undefined).all;
  }

  lease(signal?: AbortSignal): Lease {
    let waited = 0;
    let isReleased = false;
    const take = ({ bytes, isGrowing }: Claim): void => {
      if (!isReleased) this.#claims.set(lease, { bytes, isGrowing, since: Date.now() });
    };
    const lease: Lease = {
      cover: async (bytes, atMost = bytes) => {
        for (; ; waited += POLL_MS) {
          const claim = this.#grant(lease, bytes, atMost);
          if (claim) take(claim);
          if (claim || waited >= LONGEST_WAIT_MS || signal?.aborted) return claim !== undefined;
          await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        }
      },
      hold: (bytes) => take({ bytes }),
      release: () => {
        isReleased = true;
        this.#claims.delete(lease);
      },
    };
    return lease;
  }

  /** Nothing where there is no room. */
  #grant(lease: Lease, bytes: number, atMost: number): Claim | undefined {
    const own = this.#claims.get(lease);
    if (own && own.bytes >= bytes) return own;
    const { all, growing } = this.#heldBeside(lease);
    const share = this.#mostBytes * GROWING_SHARE;
    const isGrowing = bytes < atMost && growing + bytes <= share;
    const needed = isGrowing ? bytes : Math.max(bytes, Math.min(atMost, this.#mostBytes - share));
    return all === 0 || all + needed <= this.#mostBytes ? { bytes: needed, isGrowing } : undefined;
  }

  #heldBeside(asking: Lease | undefined): { all: number; growing: number } {
    const held = { all: 0, growing: 0 };
    const expired = Date.now() - LONGEST_LEASE_MS;
    for (const [lease, { bytes, isGrowing, since }] of this.#claims) {
      if (since < expired) this.#claims.delete(lease);
      else if (lease !== asking) {
        held.all += bytes;
        if (isGrowing) held.growing += bytes;
      }
    }
    return held;
  }
}
