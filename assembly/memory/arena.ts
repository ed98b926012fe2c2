// Linear memory, from low addresses to high:
//
//   | static data | kept: vocabulary, ranks, text buffer | scratch of the current call | free
//   0             __heap_base                            floor                         top
//
// Nothing is freed on its own. Each call starts by giving back all that lies above the floor.

const PAGE_BITS = 16;

let mostPages: i32 = 0xffff;
let floor: usize = (__heap_base + 15) & ~15;
let top: usize = floor;
/** The highest that `top` has been. Above it, memory is still zero. */
let highest: usize = floor;

export function limitMemory(bytes: u32): void {
  mostPages = bytes >> PAGE_BITS;
}

/** Aligned to 16 bytes, with 16 to spare so that a vector may be loaded from its last byte. Not zeroed. */
export function allocate(bytes: u64): usize {
  const start = top;
  const end = (<u64>start + bytes + 31) & ~15;
  const pages = (end >> PAGE_BITS) + 1;
  if (pages > <u64>memory.size() && (pages > <u64>mostPages || !grow(<i32>pages - memory.size())))
    abort("out of memory");
  top = <usize>end;
  highest = max(highest, top);
  return start;
}

/** Each growth costs the host a new buffer, so it comes in steps of a quarter where it can. */
function grow(pages: i32): bool {
  const step = min(memory.size() >> 2, mostPages - memory.size());
  return memory.grow(max(pages, step)) >= 0 || memory.grow(pages) >= 0;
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
