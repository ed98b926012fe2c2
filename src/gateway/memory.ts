const LONGEST_WAIT_MS = 10_000;
/** A Worker can't wake one request from another, so those that wait look again. */
const POLL_MS = 20;
/** A Worker drops a request without a word when its client leaves, and the lease would be held for ever. */
const LONGEST_LEASE_MS = 15 * 60_000;

export interface Lease {
  /** Waits until this request may hold so many bytes. False where it waited too long. */
  cover(bytes: number): Promise<boolean>;
  /** Says what the request holds now, whether there is room or not. */
  hold(bytes: number): void;
  release(): void;
}

/** Bounds the bytes that the requests under way hold together. One that is alone always has room. */
export class MemoryPool {
  readonly #mostBytes: number;
  readonly #leases = new Map<Lease, { bytes: number; since: number }>();

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  get heldBytes(): number {
    let held = 0;
    for (const [lease, { bytes, since }] of this.#leases) {
      if (Date.now() - since > LONGEST_LEASE_MS) this.#leases.delete(lease);
      else held += bytes;
    }
    return held;
  }

  lease(signal?: AbortSignal): Lease {
    const hasRoom = (bytes: number): boolean => {
      const own = this.#leases.get(lease)?.bytes ?? 0;
      const others = bytes > own ? this.heldBytes - own : 0;
      return others <= 0 || others + bytes <= this.#mostBytes;
    };
    const lease: Lease = {
      async cover(bytes) {
        for (let waited = 0; !hasRoom(bytes); waited += POLL_MS) {
          if (waited >= LONGEST_WAIT_MS || signal?.aborted) return false;
          await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        }
        lease.hold(bytes);
        return true;
      },
      hold: (bytes) => void this.#leases.set(lease, { bytes, since: Date.now() }),
      release: () => void this.#leases.delete(lease),
    };
    return lease;
  }
}
