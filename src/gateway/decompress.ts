import type { Bytes } from "../http/message.ts";
import { ByteCollector } from "./body.ts";
import { adler32, crc32 } from "./checksums.ts";

/** Deflate expands at most 1,032 times, so one slice can overshoot the limit by 4 MB. */
const SLICE_BYTES = 4096;
/** Twice the largest block. What gives no output, such as bytes after the stream's end, is copied again with each slice. */
const MOST_BARREN_BYTES = 2 ** 18;
const ZSTD_MAGIC = 0xfd2fb528;
/** What HTTP allows (RFC 9659). */
const USUAL_ZSTD_WINDOW = 8 * 2 ** 20;
/** fzstd moves its whole window after each block. This many bytes take it a second or two. */
const MOST_ZSTD_WORK = 2 ** 34;

type Decoder = new (
  onData: (chunk: Uint8Array) => void,
) => {
  push(chunk: Uint8Array, final: boolean): unknown;
  /** Told where each further member of a gzip file starts. */
  onmember?: (offset: number) => void;
};

// Few clients compress, and the libraries build their tables as they load.
const DECODERS = new Map<string, () => Promise<Decoder>>([
  ["gzip", async () => (await import("fflate")).Gunzip],
  ["x-gzip", async () => (await import("fflate")).Gunzip],
  ["deflate", async () => (await import("fflate")).Unzlib],
  ["zstd", async () => (await import("fzstd")).Decompress],
]);

export type DecompressFailure = "unsupported-encoding" | "malformed-encoding" | "too-large";

/** fzstd allocates whatever window a frame asks for, up to 2 GB, so the headers are read first (RFC 8878, 3.1). */
function isAffordableZstd(bytes: Bytes, mostBytes: number): boolean {
  const read = (at: number, length: number): number =>
    bytes.subarray(at, at + length).reduceRight((sum, byte) => sum * 256 + byte, 0);
  let work = 0;
  for (let at = 0; at < bytes.length; ) {
    if (read(at, 4) !== ZSTD_MAGIC) throw new Error("Not a zstd frame");
    const [flags, exponent] = [read(at + 4, 1), read(at + 5, 1)];
    const isOneSegment = (flags >> 5) & 1;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isOneSegment;
    at += 6 - isOneSegment + ((1 << (flags & 3)) >> 1) + sizeBytes;
    const window = isOneSegment
      ? read(at - sizeBytes, sizeBytes)
      : 2 ** (10 + (exponent >> 3)) * (1 + (exponent & 7) / 8);
    if (window > Math.max(mostBytes, USUAL_ZSTD_WINDOW)) return false;
    for (let header = 0; !(header & 1) && at < bytes.length; work += window) {
      header = read(at, 3);
      at += 3 + (((header >> 1) & 3) === 1 ? 1 : header >> 3);
    }
    at += flags & 4;
  }
  return work <= MOST_ZSTD_WORK;
}

/** fflate skips the checksum that ends a stream. Gzip has the length after it. Zstd's is optional, and goes unchecked. */
function checkTrailer(encoding: string, { buffer, byteOffset }: Bytes, end: number, plain: Bytes): void {
  const trailer = new DataView(buffer, byteOffset, end);
  const isIntact =
    encoding === "deflate"
      ? trailer.getInt32(end - 4) === adler32(plain)
      : trailer.getInt32(end - 8, true) === crc32(plain);
  if (!isIntact) throw new Error("The checksum differs");
}

/**
 * Undoes a `content-encoding`. The limit is checked as the output comes, which `DecompressionStream` doesn't allow:
 * how far it runs ahead of its reader is up to the runtime.
 */
export async function decompress(
  bytes: Bytes,
  contentEncoding: string | undefined,
  mostBytes: number,
): Promise<Bytes | DecompressFailure> {
  const encoding = contentEncoding?.toLowerCase() || "identity";
  if (encoding === "identity") return bytes;
  const Decoder = await DECODERS.get(encoding)?.();
  if (Decoder === undefined) return "unsupported-encoding";

  const plain = new ByteCollector(bytes.length);
  const decoder = new Decoder((chunk) => {
    plain.add(chunk);
    if (plain.length > mostBytes) throw new RangeError("Over the limit");
  });
  let checked = 0;
  decoder.onmember = (end) => {
    checkTrailer(encoding, bytes, end, plain.bytes.subarray(checked));
    checked = plain.length;
  };
  try {
    if (encoding === "zstd" && !isAffordableZstd(bytes, mostBytes)) return "too-large";
    for (let start = 0, barren = 0; start < bytes.length; start += SLICE_BYTES) {
      const { length } = plain;
      decoder.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
      barren = plain.length > length ? 0 : barren + SLICE_BYTES;
      if (barren > MOST_BARREN_BYTES) return "malformed-encoding";
    }
    if (encoding !== "zstd") decoder.onmember(bytes.length);
    return plain.bytes;
  } catch {
    return plain.length > mostBytes ? "too-large" : "malformed-encoding";
  }
}
