import { allocateFilled } from "./arena";

export const ABSENT: u32 = u32.MAX_VALUE;

// A slot:  | hash: u64, zero when free | value: u32 |
const SLOT_BYTES: u32 = 12;
const VALUE = 8;

/** Maps hashes to numbers, by open addressing. It is never more than half full. */
@unmanaged
export class Table {
  private slots: usize;
  private mask: u32;
  private size: u32;

  open(expected: u32): void {
    const capacity: u32 = 2 << (32 - clz(expected | 15));
    this.slots = allocateFilled(<u64>capacity * SLOT_BYTES, 0);
    this.mask = capacity - 1;
    this.size = 0;
  }


  @inline get(hash: u64): u32 {
    const slot = this.slotFor(hash);
    return load<u64>(slot) ? load<u32>(slot, VALUE) : ABSENT;
  }

  /** Returns the value that the hash has already. If it has none, stores this one and returns `ABSENT`. */
  @inline putIfAbsent(hash: u64, value: u32): u32 {
    const slot = this.slotFor(hash);
    if (load<u64>(slot)) return load<u32>(slot, VALUE);
    store<u64>(slot, hash);
    store<u32>(slot, value, VALUE);
    if (++this.size > this.mask >> 1) this.grow();
    return ABSENT;
  }


  @inline private slotFor(hash: u64): usize {
    let index = <u32>(hash >> 32);
    let slot: usize, found: u64;
    do {
      slot = this.slots + (index++ & this.mask) * SLOT_BYTES;
      found = load<u64>(slot);
    } while (found != hash && found != 0);
    return slot;
  }

  private grow(): void {
    const size = this.size;
    const start = this.slots;
    const end = start + (this.mask + 1) * SLOT_BYTES;
    this.open(this.mask);
    this.size = size;
    for (let old = start; old < end; old += SLOT_BYTES) {
      const hash = load<u64>(old);
      if (!hash) continue;
      const slot = this.slotFor(hash);
      store<u64>(slot, hash);
      store<u32>(slot, load<u32>(old, VALUE), VALUE);
    }
  }
}

export const TABLE_BYTES = <i32>offsetof<Table>();
