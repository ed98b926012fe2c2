import { IS_WORKERD } from "../runtime.ts";

const LONGEST_WAIT_MS = 10_000;
/** Each holds a connection and its buffers, and no more than these could be served in the time that they wait. */
const MOST_WAITING = 512;
/** A Worker can't wake one request from another, so those that wait look again. */
const POLL_MS = 20;
/** One that was denied so lately counts as waiting. A count of them would keep those that a Worker dropped. */
const WAITING_MS = 500;
/** So long a new request leaves its room to one that has waited longer, or a large one would never get in. */
const DEFERENCE_MS = LONGEST_WAIT_MS / 2;
/** Holding back one that takes no more of the pool would help nobody. */
const SLIGHT_SHARE = 1 / 64;
/** The requests of one burst are equals. */
const HEAD_START_MS = 1000;
/** One that said so lately is still stalled. */
const STALLED_MS = 1500;
/** A client that has read nothing of its answer for so long is in no hurry for a round of recall. */
const UNREAD_MS = 5000;
/** A Worker drops a request without a word when its client leaves. Its timers stop too, so a live one renews its lease. */
const RENEWAL_MS = 1000;
/** For a host that neither reads an answer nor cancels it. */
const LONGEST_LEASE_MS = 15 * 60_000;
const EXPIRY_MS = IS_WORKERD ? 5 * RENEWAL_MS : LONGEST_LEASE_MS;
/**
 * Bodies of unknown length could fill the pool with their beginnings, and none would end. Past this share of it, they
 * go on one at a time.
 */
const GROWING_SHARE = 1 / 2;

export interface Lease {
  /**
   * Waits until this request may hold so many bytes. False where it has waited too long in all.
   * @param mayGrow Whether it will ask for more.
   */
  cover(bytes: number, mayGrow?: boolean): Promise<boolean>;
  hasWaited(): boolean;
  /** Says what the request holds now, whether there is room or not. */
  hold(bytes: number): void;
  /** For an upload that has stalled, once a second: whether a request waits that the room of all such would let in. */
  isInTheWay(): boolean;
  /** Until the client reads on. If that takes seconds and another request needs the room, the lease ends with `letGo`. */
  awaitReader(letGo: (() => void) | undefined): void;
  /** For good: a round that is still under way when its client leaves takes nothing again. */
  release(): void;
}

interface Claim {
  readonly bytes: number;
  /** Within the share, or as the one that goes on past it. */
  readonly grows?: "within" | "past";
}

interface Denial {
  readonly at: number;
  readonly waited: number;
  /** By how many bytes. */
  readonly shortfall: number;
}

/** Bounds the bytes that the requests under way hold together. One that is alone always has room. */
export class MemoryPool {
  readonly #mostBytes: number;
  readonly #claims = new Map<Lease, Claim & { readonly since: number }>();
  readonly #denials = new Map<Lease, Denial>();
  /** When each last said that it had stalled. */
  readonly #stalls = new WeakMap<Lease, number>();
  readonly #unread = new WeakMap<Lease, { readonly since: number; readonly letGo: () => void }>();

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  get heldBytes(): number {
    return this.#heldBeside(undefined).all;
  }

  get freeBytes(): number {
    return this.#mostBytes - this.heldBytes;
  }

  /** What one can wait for while it holds some already, since the others that grow leave as much. */
  get mostAwaitedBytes(): number {
    return this.#mostBytes * (1 - GROWING_SHARE);
  }

  /** @param signal Ends it. */
  lease(signal?: AbortSignal): Lease {
    let waited = 0;
    let isReleased = false;
    const take = (claim: Claim | undefined): void => {
      if (claim && !isReleased) this.#claims.set(lease, { bytes: claim.bytes, grows: claim.grows, since: Date.now() });
    };
    const end = Date.now() + LONGEST_LEASE_MS;
    const renew = (): void => (Date.now() < end ? take(this.#claims.get(lease)) : lease.release());
    const renewal = IS_WORKERD ? setInterval(renew, RENEWAL_MS) : undefined;
    const lease: Lease = {
      cover: async (bytes, mayGrow = false) => {
        for (; ; waited += POLL_MS) {
          const defers = this.#defers(lease, bytes, waited);
          const claim = defers ? undefined : this.#grant(lease, bytes, mayGrow);
          take(claim);
          this.#denials.delete(lease);
          if (claim) return true;
          const isCrowded = waited === 0 && this.#waitingCount() >= MOST_WAITING;
          if (isCrowded || waited >= LONGEST_WAIT_MS || signal?.aborted) return false;
          if (!defers) this.#deny(lease, bytes, waited);
          await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        }
      },
      hasWaited: () => waited > 0,
      hold: (bytes) => take({ bytes }),
      isInTheWay: () => this.#isInTheWay(lease),
      awaitReader: (letGo) =>
        letGo ? this.#unread.set(lease, { since: Date.now(), letGo }) : this.#unread.delete(lease),
      release: () => {
        isReleased = true;
        clearInterval(renewal);
        signal?.removeEventListener("abort", lease.release);
        this.#claims.delete(lease);
      },
    };
    if (signal?.aborted) lease.release();
    else signal?.addEventListener("abort", lease.release);
    return lease;
  }

  #waitingCount(): number {
    this.#forgetDropped();
    return this.#denials.size;
  }

  #defers(lease: Lease, bytes: number, waited: number): boolean {
    if (bytes <= this.#mostBytes * SLIGHT_SHARE || waited >= DEFERENCE_MS || this.#claims.has(lease)) return false;
    this.#forgetDropped();
    return [...this.#denials.values()].some((other) => other.shortfall > 0 && other.waited > waited + HEAD_START_MS);
  }

  #deny(lease: Lease, bytes: number, waited: number): void {
    this.#forgetDropped();
    const { all } = this.#heldBeside(lease);
    const shortfall = Math.min(all, all + bytes - this.#mostBytes);
    this.#denials.set(lease, { at: Date.now(), waited, shortfall });
    this.#reclaimUnread(shortfall);
  }

  /** Takes nothing unless that lets the request in. */
  #reclaimUnread(shortfall: number): void {
    const taken: Lease[] = [];
    let missing = shortfall;
    for (const [lease, { bytes }] of this.#claims) {
      const since = this.#unread.get(lease)?.since;
      if (missing <= 0 || since === undefined || Date.now() - since < UNREAD_MS) continue;
      taken.push(lease);
      missing -= bytes;
    }
    if (missing > 0) return;
    for (const lease of taken) {
      this.#unread.get(lease)?.letGo();
      lease.release();
    }
  }

  /** The oldest denial comes first. */
  #forgetDropped(): void {
    for (const [lease, { at }] of this.#denials) {
      if (Date.now() - at < WAITING_MS) return;
      this.#denials.delete(lease);
    }
  }

  #isInTheWay(stalled: Lease): boolean {
    const now = Date.now();
    this.#stalls.set(stalled, now);
    let idleBytes = 0;
    for (const [lease, { bytes }] of this.#claims)
      if (now - (this.#stalls.get(lease) ?? 0) < STALLED_MS) idleBytes += bytes;
    this.#forgetDropped();
    // With bytes to spare, a request waits only for its turn among those that grow.
    const grows = this.#claims.get(stalled)?.grows !== undefined;
    return [...this.#denials.values()].some(({ shortfall }) => (shortfall > 0 ? shortfall <= idleBytes : grows));
  }

  /** Nothing where there is no room. */
  #grant(lease: Lease, bytes: number, mayGrow: boolean): Claim | undefined {
    const { all, growing, isOnePast } = this.#heldBeside(lease);
    if (all > 0 && all + bytes > this.#mostBytes) return undefined;
    if (!mayGrow) return { bytes };
    if (growing + bytes <= this.#mostBytes * GROWING_SHARE) return { bytes, grows: "within" };
    return isOnePast ? undefined : { bytes, grows: "past" };
  }

  #heldBeside(asking: Lease | undefined): { all: number; growing: number; isOnePast: boolean } {
    const held = { all: 0, growing: 0, isOnePast: false };
    const expired = Date.now() - EXPIRY_MS;
    for (const [lease, { bytes, grows, since }] of this.#claims) {
      if (lease === asking) continue;
      if (since < expired) this.#claims.delete(lease);
      else {
        held.all += bytes;
        if (grows === "within") held.growing += bytes;
        held.isOnePast ||= grows === "past";
      }
    }
    return held;
  }
}
