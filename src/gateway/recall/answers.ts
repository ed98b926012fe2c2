const ENTRY_BYTES = 128;

function bytesOf(key: string, text: string): number {
  return ENTRY_BYTES + 2 * (key.length + text.length);
}

/** Answers that were worked out before. A marked conversation needs all of its own for every request. */
export class Answers {
  /** Least recently used first. */
  readonly #texts = new Map<string, string>();
  #bytes = 0;
  #maxBytes = 0;

  get(key: string, workOut: () => string): string {
    const known = this.#texts.get(key);
    // A slice would keep the whole history alive.
    const text = known ?? structuredClone(workOut());
    this.#texts.delete(key);
    this.#texts.set(key, text);
    if (known === undefined) this.#bytes += bytesOf(key, text);
    this.#evict();
    return text;
  }

  resize(maxBytes: number): void {
    this.#maxBytes = maxBytes;
    this.#evict();
  }

  #evict(): void {
    for (const [key, text] of this.#texts) {
      if (this.#bytes <= this.#maxBytes) return;
      this.#texts.delete(key);
      this.#bytes -= bytesOf(key, text);
    }
  }
}
