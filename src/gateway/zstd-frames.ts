const MAGIC = 0xfd2fb528;
/** With any last four bits. Such a frame holds metadata, as `pzstd` writes before each frame. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const HAS_CHECKSUM = 1 << 2;
/** What HTTP allows (RFC 9659). */
const USUAL_WINDOW = 8 * 2 ** 20;
/** fzstd moves its whole window after each block. This many bytes take it a second or two. */
const MOST_WORK = 2 ** 34;
const WORK_PER_FRAME = 2 ** 20;

/** Whether its last four bytes are the low half of its content's XXH64. */
export function hasChecksum(frame: Uint8Array): boolean {
  return ((frame[4] ?? 0) & HAS_CHECKSUM) !== 0;
}

/**
 * Splits a body by its headers (RFC 8878, 3.1). It gives nothing where the frames would cost too much: fzstd allocates
 * whatever window one asks for, up to 2 GB.
 */
export function zstdFrames(bytes: Uint8Array, mostBytes: number): Uint8Array[] | undefined {
  const read = (at: number, length: number): number =>
    bytes.subarray(at, at + length).reduceRight((sum, byte) => sum * 256 + byte, 0);
  const frames: Uint8Array[] = [];
  for (let at = 0, work = 0; at < bytes.length; work += WORK_PER_FRAME) {
    const start = at;
    if (read(at, 4) >>> 4 === SKIPPABLE_MAGIC >>> 4) {
      at += 8 + read(at + 4, 4);
      if (at > bytes.length) throw new Error("The frame is cut short");
      if (work > MOST_WORK) return undefined;
      continue;
    }
    if (read(at, 4) !== MAGIC) throw new Error("Not a zstd frame");
    const [flags, exponent] = [read(at + 4, 1), read(at + 5, 1)];
    const isOneSegment = (flags >> 5) & 1;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isOneSegment;
    at += 6 - isOneSegment + ((1 << (flags & 3)) >> 1) + sizeBytes;
    const window = isOneSegment
      ? read(at - sizeBytes, sizeBytes)
      : 2 ** (10 + (exponent >> 3)) * (1 + (exponent & 7) / 8);
    for (let header = 0; !(header & 1) && at < bytes.length; work += window) {
      header = read(at, 3);
      at += 3 + (((header >> 1) & 3) === 1 ? 1 : header >> 3);
    }
    if (window > Math.max(mostBytes, USUAL_WINDOW) || work > MOST_WORK) return undefined;
    if (flags & HAS_CHECKSUM) at += 4;
    frames.push(bytes.subarray(start, at));
  }
  return frames;
}
