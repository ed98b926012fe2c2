// Linear memory, from low addresses to high:
//
//   | static data | kept: vocabulary, ranks, text buffer | scratch of the current call | free
//   0             __heap_base                            floor                         top
//
// Nothing is freed on its own. Each call starts by giving back all that lies above the floor.

const PAGE_BITS = 16;
const LIMIT: u64 = 0xffff0000;

let floor: usize = (__heap_base + 15) & ~15;
let top: usize = floor;
/** The highest that `top` has been. Above it, memory is still zero. */
let highest: usize = floor;

/** Aligned to 16 bytes, with 16 to spare so that a vector may be loaded from its last byte. Not zeroed. */
export function allocate(bytes: u64): usize {
  const start = top;
  const end = (<u64>start + bytes + 31) & ~15;
  const missingPages = <i32>(end >> PAGE_BITS) + 1 - memory.size();
  if (end > LIMIT || (missingPages > 0 && !grow(missingPages))) abort("out of memory");
  top = <usize>end;
  highest = max(highest, top);
  return start;
}

/** Each growth costs the host a new buffer, so it comes in steps of a quarter where it can. */
function grow(pages: i32): bool {
  return memory.grow(max(pages, memory.size() >> 2)) >= 0 || memory.grow(pages) >= 0;
}

export function allocateFilled(bytes: u64, value: u8): usize {
  const start = allocate(bytes);
  memory.fill(start, value, <usize>bytes);
  return start;
}

/** Leaves new pages untouched, so that they cost nothing until they are used. */
export function allocateZeroed(bytes: u64): usize {
  return top == highest ? allocate(bytes) : allocateFilled(bytes, 0);
}

export function releaseScratch(): void {
  top = floor;
}

/** Makes all that is allocated so far last as long as the instance. */
export function keep(): void {
  floor = top;
}

export function scratchMark(): usize {
  return top;
}

export function releaseTo(mark: usize): void {
  top = mark;
}
