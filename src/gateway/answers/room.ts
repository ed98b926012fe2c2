import type { Lease, MemoryPool } from "../memory.ts";

/** Only pictures and sound make an answer, or one event of it, longer. */
export const ORDINARY_BYTES = 2 ** 20;

/** Room for the part of an answer that has to be held whole. It has a pool of its own, so no request is in its way. */
export class AnswerRoom {
  readonly #pool: MemoryPool;
  readonly #signal: AbortSignal;
  #lease: Lease | undefined;

  constructor(pool: MemoryPool, signal: AbortSignal) {
    this.#pool = pool;
    this.#signal = signal;
  }

  get isTaken(): boolean {
    return this.#lease !== undefined;
  }

  async cover(bytes: number, mayGrow: boolean): Promise<boolean> {
    if (bytes <= ORDINARY_BYTES) return true;
    this.#lease ??= this.#pool.lease(this.#signal);
    return this.#lease.cover(Math.min(bytes, this.#pool.mostAwaitedBytes), mayGrow);
  }

  release(): void {
    this.#lease?.release();
    this.#lease = undefined;
  }
}
