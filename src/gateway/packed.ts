import type { Lease, MemoryPool } from "./memory.ts";
import { likelySizeOf, type Payload } from "./payload.ts";

const LEAST_ROOM_BYTES = 2 ** 16;
const GROWTH = 4;

export interface Unpacking<Result> {
  readonly payload: Payload;
  readonly mostBytes: number;
  /** Does the work, unless the body unpacks to more than `roomBytes`. */
  within(roomBytes: number): Promise<Result>;
  overflows(result: Result): boolean;
}

/** For reading a body. A packed one will ask for more, which keeps such bodies from filling the pool before they do. */
export function coverFor(lease: Lease, contentEncoding: string | undefined): Lease["cover"] {
  return contentEncoding ? (bytes) => lease.cover(bytes, true) : lease.cover;
}

/**
 * A packed body's size is known only once it is unpacked. So it is tried in the room that it likely needs, or in what is
 * free, and waits for more only where that overflows. Nothing where none was to be had.
 */
export async function unpackWithRoom<Result>(
  lease: Lease,
  memory: MemoryPool,
  { payload, mostBytes, within, overflows }: Unpacking<Result>,
): Promise<Result | undefined> {
  const packed = payload.bytes.length;
  const first = Math.min(likelySizeOf(payload), memory.freeBytes);
  for (let roomBytes = Math.max(first, 2 * packed, LEAST_ROOM_BYTES); ; roomBytes *= GROWTH) {
    const allowedBytes = Math.min(roomBytes, mostBytes);
    if (!(await lease.cover(Math.min(packed + allowedBytes, memory.mostAwaitedBytes)))) return undefined;
    const result = await within(allowedBytes);
    if (!overflows(result) || roomBytes >= mostBytes) return result;
    // Two that kept their room while they waited for more would wait for each other.
    lease.hold(packed);
  }
}
