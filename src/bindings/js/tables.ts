/** A growing column of unsigned integers. */
export class Column {
  values: Uint32Array = new Uint32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const grown = new Uint32Array(this.length * 2);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[this.length++] = value;
  }

  finish(): Uint32Array {
    return this.values.slice(0, this.length);
  }
}

/** A set of strings with no limit on its size: one `Set` holds no more than 2²⁴. */
export class TextSet {
  readonly #full: Set<string>[] = [];
  #open = new Set<string>();

  /** Returns whether the text was there already. */
  add(text: string): boolean {
    for (const set of this.#full) if (set.has(text)) return true;
    const size = this.#open.size;
    if (this.#open.add(text).size === size) return true;
    if (size === 1 << 23) {
      this.#full.push(this.#open);
      this.#open = new Set();
    }
    return false;
  }
}
