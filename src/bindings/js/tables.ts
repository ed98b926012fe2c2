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

  at(index: number): number {
    return this.values[index] as number;
  }

  finish(): Uint32Array {
    return this.values.slice(0, this.length);
  }
}

/** Maps texts to numbers with no limit on their count: one `Map` holds no more than 2²⁴. */
export class TextTable {
  readonly #full: Map<string, number>[] = [];
  #open = new Map<string, number>();

  /** Returns the value that the text has already. If it has none, stores this one. */
  putIfAbsent(text: string, value: number): number | undefined {
    let known = this.#open.get(text);
    for (const map of this.#full) known ??= map.get(text);
    if (known === undefined && this.#open.set(text, value).size === 1 << 23) {
      this.#full.push(this.#open);
      this.#open = new Map();
    }
    return known;
  }
}
