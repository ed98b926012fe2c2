/** A binary max-heap. Of equal priorities, the item that was pushed last comes first. */
export class PriorityQueue<Item> {
  readonly #heap: { item: Item; priority: number; arrival: number }[] = [];
  #arrivals = 0;

  get highest(): number {
    return this.#heap[0]?.priority ?? 0;
  }

  push(item: Item, priority: number): void {
    let at = this.#heap.push({ item, priority, arrival: this.#arrivals++ }) - 1;
    while (at > 0 && this.#promote(at, (at - 1) >> 1)) at = (at - 1) >> 1;
  }

  pop(): Item | undefined {
    const top = this.#heap[0];
    const last = this.#heap.pop();
    if (last && last !== top) {
      this.#heap[0] = last;
      for (let at = 0; ; ) {
        const child = this.#precedes(at * 2 + 2, at * 2 + 1) ? at * 2 + 2 : at * 2 + 1;
        if (!this.#promote(child, at)) break;
        at = child;
      }
    }
    return top?.item;
  }

  #precedes(a: number, b: number): boolean {
    const first = this.#heap[a];
    const second = this.#heap[b];
    if (!first || !second) return false;
    return first.priority === second.priority ? first.arrival > second.arrival : first.priority > second.priority;
  }

  #promote(child: number, parent: number): boolean {
    const lower = this.#heap[child];
    const upper = this.#heap[parent];
    if (!lower || !upper || !this.#precedes(child, parent)) return false;
    this.#heap[child] = upper;
    this.#heap[parent] = lower;
    return true;
  }
}
