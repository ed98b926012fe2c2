import type { Bytes } from "../http/message.ts";
import { ByteCollector } from "./body.ts";
import { adler32, crc32, xxh64 } from "./checksums.ts";
import { hasChecksum, zstdFrames } from "./zstd-frames.ts";

/** Deflate expands at most 1,032 times, so one slice can overshoot the limit by 4 MB. */
const SLICE_BYTES = 4096;
/** Twice the largest block. What gives no output, such as bytes after the stream's end, is copied again with each slice. */
const MOST_BARREN_BYTES = 2 ** 18;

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

/** Neither library looks at the checksum that ends a stream. Gzip has the length after it. */
function isIntact(encoding: string, packed: Uint8Array, plain: Bytes): boolean {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (encoding === "zstd") return !hasChecksum(packed) || view.getInt32(packed.length - 4, true) === xxh64(plain);
  if (encoding === "deflate") return view.getInt32(packed.length - 4) === adler32(plain);
  return view.getInt32(packed.length - 8, true) === crc32(plain);
}

/** Adds one stream's content to `plain`, and throws where it is damaged or takes that past the limit. */
function unpack(encoding: string, Decoder: Decoder, packed: Uint8Array, plain: ByteCollector, mostBytes: number): void {
  const decoder = new Decoder((chunk) => {
    plain.add(chunk);
    if (plain.length > mostBytes) throw new RangeError("Over the limit");
  });
  let checked = plain.length;
  decoder.onmember = (end) => {
    if (!isIntact(encoding, packed.subarray(0, end), plain.bytes.subarray(checked)))
      throw new Error("The checksum differs");
    checked = plain.length;
  };
  for (let start = 0, barren = 0; start < packed.length; start += SLICE_BYTES) {
    const { length } = plain;
    decoder.push(packed.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= packed.length);
    barren = plain.length > length ? 0 : barren + SLICE_BYTES;
    if (barren > MOST_BARREN_BYTES) throw new Error("The stream gives nothing");
  }
  decoder.onmember(packed.length);
}

/**
 * Undoes a `content-encoding`. The limit is checked as the output comes, which `DecompressionStream` doesn't allow:
 * how far it runs ahead of its reader is up to the runtime.
 * @param roomBytes Past this it is too large for now, though zstd's window may still be of `mostBytes`.
 */
export async function decompress(
  bytes: Bytes,
  contentEncoding: string | undefined,
  mostBytes: number,
  roomBytes: number = mostBytes,
): Promise<Bytes | DecompressFailure> {
  const encoding = contentEncoding?.toLowerCase() || "identity";
  if (encoding === "identity") return bytes;
  const Decoder = await DECODERS.get(encoding)?.();
  if (Decoder === undefined) return "unsupported-encoding";

  const plain = new ByteCollector(bytes.length);
  try {
    const streams = encoding === "zstd" ? zstdFrames(bytes, mostBytes) : [bytes];
    if (!streams) return "unsupported-encoding";
    for (const packed of streams) unpack(encoding, Decoder, packed, plain, roomBytes);
    return plain.bytes;
  } catch {
    return plain.length > roomBytes ? "too-large" : "malformed-encoding";
  }
}
